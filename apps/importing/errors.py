class Refused(ValueError):
    """An import that can't go ahead. Nothing has changed."""
