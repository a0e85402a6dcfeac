"""The calendar as routes and tools."""
