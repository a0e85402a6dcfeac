"""An agent that does its task, but stops before the last action until a gate is open."""

import asyncio
import json
import os
from pathlib import Path


async def act(prompt, episode):
    folder = Path(os.environ["GATE_LINK"]).resolve()
    *first, last = json.loads((folder / "actions.json").read_text())
    for action in first:
        await episode.step(action)
    (folder / f"held-{os.getpid()}-{id(episode)}").touch()
    while not (folder / "open").exists():
        await asyncio.sleep(0.05)
    await episode.step(last)
