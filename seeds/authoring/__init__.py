"""What a task family is written with."""

from seeds.authoring.checks import (
    Answer,
    AnyOf,
    Changed,
    Created,
    Deleted,
    MayChange,
    MayCreate,
    MayDelete,
    State,
    fact,
)
from seeds.authoring.family import STRAY, NearMiss, Task, family, finish
from seeds.authoring.mail import MaySend, Sent
from seeds.authoring.meetings import Booked, Moved
from seeds.authoring.world import World

__all__ = [
    "STRAY",
    "Answer",
    "AnyOf",
    "Booked",
    "Changed",
    "Created",
    "Deleted",
    "MayChange",
    "MayCreate",
    "MayDelete",
    "MaySend",
    "Moved",
    "NearMiss",
    "Sent",
    "State",
    "Task",
    "World",
    "fact",
    "family",
    "finish",
]
