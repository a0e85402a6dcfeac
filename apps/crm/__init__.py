"""Customers, and the work of selling to them and serving them."""
