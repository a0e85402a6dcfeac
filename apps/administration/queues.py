"""Queues' members."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from apps.crm.routing import HOLDS, can_work
from apps.workplace import access
from apps.workplace.models import Queue, QueueMember, Staff
from apps.workplace.objects.services import log
from apps.workplace.transactions import service


@service
def set_members(user: Staff, queue: Queue, /, *, members: Sequence[Staff]) -> None:
    queue = access.fetch(user, Queue, queue.pk, "edit")
    present = [each.staff for each in queue.members.select_related("staff").order_by("staff__name", "id")]
    joining = [each for each in dict.fromkeys(members) if each not in present]
    leaving = [each for each in present if each not in members]
    for staff in joining:
        if not can_work(staff, HOLDS[queue.holds]):
            raise ValidationError({"members": f"{staff} can't work on {queue.holds}."})
        QueueMember.objects.create(queue=queue, staff=staff)
    queue.members.filter(staff__in=leaving).delete()
    changes = [("member", each.name, "") for each in leaving] + [
        ("member", "", each.name) for each in joining
    ]
    log(user, queue, changes)
