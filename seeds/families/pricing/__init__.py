"""Families about quotes, approvals, renewals and invoices."""
