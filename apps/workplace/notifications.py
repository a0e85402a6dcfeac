"""Telling people what happened, under the bell."""

import re

from django.utils.text import Truncator

from apps.workplace import access
from apps.workplace.models import Notification, Row, Staff
from apps.workplace.transactions import service


@service
def notify(staff: Staff, text: str, url: str) -> None:
    Notification.objects.create(owner=staff, text=Truncator(text).chars(300), url=url)


@service
def notify_mentioned(user: Staff, record: Row, url: str, text: str, earlier: str = "") -> None:
    """Tell each person who is newly named as `@Full Name`, if they may see the record."""
    for staff in Staff.objects.filter(active=True).exclude(pk=user.pk) if "@" in text else ():
        mention = re.compile(rf"@{re.escape(staff.name)}(?![\w-])", re.IGNORECASE)
        if mention.search(text) and not mention.search(earlier) and access.may(staff, "read", record):
            notify(staff, f"{user} mentioned you in {record}.", url)


@service
def mark_read(user: Staff, notification: Notification | None = None) -> None:
    """One of the user's notifications, or all of them."""
    unread = access.visible(user, Notification).filter(read=False)
    (unread.filter(pk=notification.pk) if notification else unread).update(read=True)
