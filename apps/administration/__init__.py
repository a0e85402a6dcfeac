"""The company's own Admin pages, locked by privilege."""
