from apps.workplace.models.base import Row
from apps.workplace.models.people import Organization, Queue, QueueMember, Staff
from apps.workplace.models.picklists import PicklistValue
from apps.workplace.models.records import Blob, FieldChange, Notification, Record
from apps.workplace.models.system import Attempt, Export, State, Timer
from apps.workplace.models.views import PinnedView, SavedView

__all__ = [
    "Attempt",
    "Blob",
    "Export",
    "FieldChange",
    "Notification",
    "Organization",
    "PicklistValue",
    "PinnedView",
    "Queue",
    "QueueMember",
    "Record",
    "Row",
    "SavedView",
    "Staff",
    "State",
    "Timer",
]
