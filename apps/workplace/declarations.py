"""The home tab, and the staff directory."""

from django.db.models import Q

from apps.workplace.extensions import Tab, register
from apps.workplace.models import Staff
from apps.workplace.objects.catalog import declare
from apps.workplace.objects.declaration import ObjectType, Related, Section

register(Tab("Home", "/", "house", order=0))

declare(
    ObjectType(
        model=Staff,
        slug="people",
        icon="user",
        tone="teal",
        order=95,
        sections=(
            Section("About", ("name", "title", "role", "department", "manager", "active")),
            Section("Reaching them", ("email", "phone", "zone", "day_starts", "day_ends"), fixed=True),
        ),
        columns=("name", "title", "role", "manager", "email", "active"),
        highlights=("title", "manager", "email", "phone"),
        detail=("title", "email"),
        related=(Related("manager", ("name", "title", "email"), title="Direct reports"),),
        offered=Q(active=True),
        timeline=False,
        read_only=True,
    )
)
