"""Services for pricing, quoting, approving, billing and campaigns."""
