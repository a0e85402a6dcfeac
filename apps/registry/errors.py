class BadInput(ValueError):
    """A request that the control API refuses with 400."""


class HasEnded(Exception):
    """The episode, or its rollout, takes no more."""


class AtCapacity(Exception):
    """This node can't take an episode just now."""
