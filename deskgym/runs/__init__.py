"""Plays many episodes with one agent, and reports on them."""
