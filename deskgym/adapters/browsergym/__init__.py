"""Every family as a BrowserGym task: `register()`, then `gymnasium.make("browsergym/deskgym.FAMILY")`."""

import os

import deskgym
from deskgym.adapters import needs_extra

# It pins an old Playwright that it doesn't need, so no extra can name it.
with needs_extra("browsergym", then="pip install --no-deps 'browsergym-core>=0.14,<0.15'"):
    import gymnasium

    from deskgym.adapters.browsergym.environment import Server

__all__ = ["register"]

_ENTRY_POINT = "deskgym.adapters.browsergym.environment:DeskEnv"


def register(gym: "deskgym.Gym | None" = None) -> list[str]:
    """Register the server's tasks with Gymnasium, and give their ids there.

    With no `gym`, it is the server at `DESKGYM_URL`, or else one that lives as long as this process.
    """
    server = Server(gym or (deskgym.connect() if os.environ.get("DESKGYM_URL") else deskgym.launch()))
    ids = []
    for task in server.gym.tasks():
        ids.append(f"browsergym/deskgym.{task.id}")
        gymnasium.registry.pop(ids[-1], None)
        gymnasium.register(
            ids[-1], _ENTRY_POINT, nondeterministic=True, kwargs={"server": server, "family": task.id}
        )
    return ids
