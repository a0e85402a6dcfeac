"""Logging a message to a record, which shows it to everyone who can see that record."""

from collections import defaultdict
from collections.abc import Sequence

from django.core.exceptions import ValidationError

from apps.inbox import extensions
from apps.inbox.models import LoggedMail, Message
from apps.workplace import access
from apps.workplace.models import Record, Staff
from apps.workplace.transactions import service


@service
def log(user: Staff, message: Message, *, record: Record) -> LoggedMail:
    access.require(user, "read", message)
    access.require(user, "read", record)
    if message.state != Message.State.SENT:
        raise ValidationError("Only a message that has been sent can be logged.")
    return message.logs.get_or_create(model=record._meta.label, record_id=record.pk, defaults={"by": user})[0]


@service
def unlog(user: Staff, logged: LoggedMail) -> None:
    access.require(user, "delete", logged)
    logged.delete()


def logs_of(user: Staff, messages: Sequence[Message]) -> dict[int, list[tuple[LoggedMail, Record]]]:
    """By message, where it is logged, as far as the user can see."""
    logs = list(LoggedMail.objects.filter(message__in=messages))
    found = defaultdict(list)
    for model in extensions.log_targets:
        of_model = [each for each in logs if each.model == model._meta.label]
        records = access.visible(user, model).in_bulk([each.record_id for each in of_model])
        for each in of_model:
            if each.record_id in records:
                found[each.message_id].append((each, records[each.record_id]))
    return found
