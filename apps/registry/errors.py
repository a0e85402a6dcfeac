class BadInput(ValueError):
    """A request that the control API refuses with 400."""
