"""Families about leads, deals and campaigns."""
