"""The server's Django apps. Not a public package."""
