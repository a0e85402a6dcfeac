"""Families about the quality of records, and moving them in and out."""
