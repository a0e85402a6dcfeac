"""Customers and colleagues who act as the clock moves, and things that happen in mid-episode."""
