"""Reaches a server: starts one, calls its control API, and keeps episodes' leases."""
