"""The servers that a gym spreads its episodes over. They share one registry."""

import asyncio
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from deskgym.client.api import Api
from deskgym.client.leases import Leases
from deskgym.errors import AtCapacity, BadInput, ServerError
from deskgym.spec.control import EpisodeInfo, Health, NewEpisode

_REST_SECONDS = 10
"""How long a node that failed is tried last."""
_PAUSE_SECONDS = 0.5


def urls_in(given: str | Sequence[str]) -> list[str]:
    each = given.split(",") if isinstance(given, str) else given
    return list(dict.fromkeys(url.strip() for url in each if url.strip()))


@dataclass(eq=False)
class Node:
    api: Api
    leases: Leases = field(init=False)
    starting: int = 0
    failed_at: float = -_REST_SECONDS

    def __post_init__(self) -> None:
        self.leases = Leases(self.api)

    async def close(self) -> None:
        self.leases.close()
        await self.api.close()


async def start(nodes: Sequence[Node], request: NewEpisode, wait: float) -> tuple[Node, EpisodeInfo]:
    """On the node that has the fewest of our episodes. While one is merely full, wait for it."""
    deadline = time.monotonic() + wait
    while True:
        refusals: list[ServerError] = []
        resting = time.monotonic() - _REST_SECONDS
        for node in sorted(
            nodes, key=lambda each: (each.failed_at > resting, len(each.leases) + each.starting)
        ):
            node.starting += 1
            try:
                return node, await node.api.post("episodes", request, EpisodeInfo, builds=True)
            except ServerError as refusal:
                node.failed_at = time.monotonic()
                refusals.append(refusal)
            finally:
                node.starting -= 1
        full = [each for each in refusals if isinstance(each, AtCapacity)]
        if not full or time.monotonic() >= deadline:
            raise (full or refusals)[0]
        await asyncio.sleep(_PAUSE_SECONDS * (0.5 + random.random()))


async def answering_first(apis: Sequence[Api]) -> list[Api]:
    """Nodes that are down now are kept, since they may come back."""
    if not apis[1:]:
        return list(apis)
    healths = await asyncio.gather(*(api.get("health", Health) for api in apis), return_exceptions=True)
    marks = {api: each.registry for api, each in zip(apis, healths, strict=True) if isinstance(each, Health)}
    if len(set(marks.values())) > 1:
        raise BadInput("These servers don't share a registry. Give each the same DESKGYM_DATABASE_URL.")
    return sorted(apis, key=lambda api: api not in marks)
