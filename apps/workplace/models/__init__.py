from apps.workplace.models.base import Row
from apps.workplace.models.people import Organization, Queue, QueueMember, Staff
from apps.workplace.models.records import Blob, FieldChange, Notification, Record
from apps.workplace.models.system import Attempt, Export, State, Timer

__all__ = [
    "Attempt",
    "Blob",
    "Export",
    "FieldChange",
    "Notification",
    "Organization",
    "Queue",
    "QueueMember",
    "Record",
    "Row",
    "Staff",
    "State",
    "Timer",
]
