"""Tasks in which acting may be wrong."""
