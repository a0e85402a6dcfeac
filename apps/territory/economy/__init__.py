"""The rules of the business, as plain functions on plain data. Money is in whole cents."""
