"""Meetings, rooms and invitations."""
