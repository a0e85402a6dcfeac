"""Reports and dashboards over any declared object."""
