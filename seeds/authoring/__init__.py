"""What a task family is written with."""

from graders.judging.rubrics import rubric
from seeds.authoring.checks import (
    AllOf,
    Answer,
    AnyOf,
    Before,
    Changed,
    Created,
    Deadline,
    Deleted,
    Each,
    Happening,
    MayChange,
    MayCreate,
    MayDelete,
    State,
    Visited,
    fact,
)
from seeds.authoring.family import STRAY, NearMiss, Task, family, finish
from seeds.authoring.mail import MaySend, Sent, Withheld
from seeds.authoring.meetings import Booked, Moved, Recurs
from seeds.authoring.people import Learned, Once
from seeds.authoring.ranking import unbeaten
from seeds.authoring.workday import workday
from seeds.authoring.world import World

__all__ = [
    "STRAY",
    "AllOf",
    "Answer",
    "AnyOf",
    "Before",
    "Booked",
    "Changed",
    "Created",
    "Deadline",
    "Deleted",
    "Each",
    "Happening",
    "Learned",
    "MayChange",
    "MayCreate",
    "MayDelete",
    "MaySend",
    "Moved",
    "NearMiss",
    "Once",
    "Recurs",
    "Sent",
    "State",
    "Task",
    "Visited",
    "Withheld",
    "World",
    "fact",
    "family",
    "finish",
    "rubric",
    "unbeaten",
    "workday",
]
