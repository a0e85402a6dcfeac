"""Families that answer questions from the data, or save a way of looking at it."""
