"""Importing CSV files into any declared object."""
