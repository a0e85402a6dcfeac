"""Mail as routes and tools."""
