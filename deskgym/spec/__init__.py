"""The documents that the SDK, the server and stored files share."""

from deskgym.spec.actions import Action, Observation, parse_action
from deskgym.spec.checks import Allowed, Check
from deskgym.spec.control import EpisodeInfo, Progress, Trace
from deskgym.spec.journal import Entry
from deskgym.spec.task import NearMiss, Solution, Task, TaskSummary
from deskgym.spec.verdict import CheckResult, Verdict

__all__ = [
    "Action",
    "Allowed",
    "Check",
    "CheckResult",
    "Entry",
    "EpisodeInfo",
    "NearMiss",
    "Observation",
    "Progress",
    "Solution",
    "Task",
    "TaskSummary",
    "Trace",
    "Verdict",
    "parse_action",
]
