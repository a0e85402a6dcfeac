from apps.workplace.models.base import Row
from apps.workplace.models.people import Organization, Queue, QueueMember, Staff
from apps.workplace.models.picklists import PicklistValue
from apps.workplace.models.records import Blob, FieldChange, Notification, Record
from apps.workplace.models.reports import Chart, Dashboard, DashboardChart, Report
from apps.workplace.models.system import Attempt, Export, State, Timer
from apps.workplace.models.upkeep import Merge, Upload
from apps.workplace.models.views import PinnedView, SavedView

__all__ = [
    "Attempt",
    "Blob",
    "Chart",
    "Dashboard",
    "DashboardChart",
    "Export",
    "FieldChange",
    "Merge",
    "Notification",
    "Organization",
    "PicklistValue",
    "PinnedView",
    "Queue",
    "QueueMember",
    "Record",
    "Report",
    "Row",
    "SavedView",
    "Staff",
    "State",
    "Timer",
    "Upload",
]
