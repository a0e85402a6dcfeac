"""Reads `--seeds`, `--mode` and `--shard`, and checks output files before any episode is played."""

import os
import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from deskgym.errors import BadInput

MAX_EPISODES = 100_000


class Mode(StrEnum):
    browser = "browser"
    tools = "tools"


class Observe(StrEnum):
    tree = "tree"
    screenshot = "screenshot"
    both = "both"
    marks = "marks"


class Partition(StrEnum):
    train = "train"
    parked = "parked"
    regression = "regression"
    held_out = "held-out"


Company = Annotated[
    str | None, Option(help="In place of the seed's, such as halcyon-x10 or an imported one.")
]
Lineage = Annotated[str, Option(help="The name of a line of training, which has a curriculum of its own.")]
OnlyLineage = Annotated[str | None, Option(help="Only this lineage's.")]
OnlyCheckpoint = Annotated[str | None, Option(help="Only this checkpoint's.")]
ByMode = Annotated[Mode, Option(help="How the agent reaches the workplace: by its pages, or by its API.")]
Shown = Annotated[Observe | None, Option(help="What the agent is shown of each page.")]
Voice = Annotated[
    str | None, Option(envvar="DESKGYM_VOICE", help="openai:MODEL words simulated people's replies.")
]
Judge = Annotated[
    str | None, Option(envvar="DESKGYM_JUDGE", help="openai:MODEL, local, surrogate:NAME or none.")
]
Policy = Annotated[str, Option(help="The release of the model under test, which calibrations belong to.")]

Concurrency = Annotated[int, Option(min=1, max=512, help="Episodes at once, in each process.")]
MinPassRate = Annotated[float | None, Option(help="Exit with 1 below this, from 0 to 1.")]
Junit = Annotated[Path | None, Option(help="Write JUnit XML here.")]
Report = Annotated[Path | None, Option(help="Write an HTML report here.")]


def seeds(given: str) -> list[int]:
    """`3`, `0-4` or `0-4,9`."""
    chosen: list[int] = []
    for part in given.split(","):
        span = re.fullmatch(r"\s*([0-9]{1,10})(?:-([0-9]{1,10}))?\s*", part)
        if not span or not int(span[1]) <= int(span[2] or span[1]) < 2**31:
            raise BadInput(f"--seeds takes numbers below 2^31 and ranges, such as 0-4,9, not {part[:40]!r}.")
        numbers = range(int(span[1]), int(span[2] or span[1]) + 1)
        if len(chosen) + len(numbers) > MAX_EPISODES:
            raise BadInput(f"--seeds takes at most {MAX_EPISODES:,} seeds.")
        chosen += numbers
    return list(dict.fromkeys(chosen))


def reward(given: str) -> str | dict[str, float]:
    """`sparse`, `dense` or `outcome=3,efficiency=1`."""
    if given in ("sparse", "dense"):
        return given
    try:
        return {
            name.strip(): float(weight) for name, weight in (part.split("=") for part in given.split(","))
        }
    except ValueError:
        raise BadInput(
            f"--reward takes sparse, dense or weights such as outcome=3,efficiency=1, not {given[:40]!r}."
        ) from None


def shard(given: str) -> slice:
    """`2/4` is every fourth episode, from the second."""
    parts = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", given)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise BadInput(f"--shard counts from 1, such as 1/4 to 4/4, not {given[:40]!r}.")
    return slice(int(parts[1]) - 1, None, int(parts[2]))


def require_seconds(timeout: float) -> None:
    if not 0 < timeout < 1e7:
        raise BadInput("--timeout takes a number of seconds above 0 and below 10,000,000.")


def require_writable(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{path} can't be written: {error.strerror}.") from None
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise BadInput(f"{path} can't be written: it is a folder, or not yours.")
