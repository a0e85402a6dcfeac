"""The CRM's pages that no declaration derives."""
