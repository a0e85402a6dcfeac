"""The company as a family sees it while it sets the scene."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from random import Random
from typing import Any

from django.utils import timezone

from apps.calendar.availability import holidays
from apps.inbox.models import Message
from apps.workplace import clock
from apps.workplace.models import Staff
from apps.workplace.skins import SKINS
from seeds.authoring.people import People
from seeds.dice import dice, office_moment, pick
from seeds.factories.inbox import MessageFactory, worded
from seeds.policies import redraw


@dataclass(frozen=True)
class World:
    """The episode's database is bound, so factories, services and queries work too."""

    seed: int
    skin: str
    persona: Staff | None = None
    """In a workday, the one person whom each part gets when it first asks for someone who fits."""
    handed_out: list[Staff] = field(default_factory=list)
    drawn: dict[str, Any] = field(default_factory=dict)

    @property
    def dice(self) -> Random:
        return dice()

    @property
    def now(self) -> datetime:
        return timezone.localtime(clock.now())

    @property
    def today(self) -> date:
        return clock.today()

    def someone(self, role: str | None = None, *, besides: Sequence[Staff] = (), **where: Any) -> Staff:
        staff = Staff.objects.filter(active=True, **where).exclude(pk__in=[other.pk for other in besides])
        fitting = list(staff.filter(role=role) if role else staff)
        first = self.persona is not None and self.persona in fitting and not self.handed_out
        self.handed_out.append(self.persona if first and self.persona else pick(fitting))
        return self.handed_out[-1]

    def ago(self, newest: int, oldest: int) -> datetime:
        """A moment in office hours, between so many days ago."""
        return office_moment(timezone.get_current_timezone_name(), newest=newest, oldest=oldest)

    def workday(self, soonest: int, latest: int) -> date:
        """A weekday that is no holiday, between so many days ahead."""
        days = [self.today + timedelta(days=ahead) for ahead in range(soonest, latest + 1)]
        closed = holidays(days[0], days[-1])
        return pick([day for day in days if day.weekday() < 5 and day not in closed])

    def mail(self, sender: Any, *, to: Any, says: str, **details: Any) -> Message:
        """Deliver a mail from a colleague, a contact or "Name <address>", in the company's usual dress.

        `says` may hold choices, as in "[Hi|Hello]". `details`: subject, parent, cc, reply_to, files, at.
        """
        return MessageFactory.create(
            sender=sender, to=to, says=worded(says.replace("{", "{{").replace("}", "}}"), {}), **details
        )

    def people(self, persona: Staff) -> People:
        """Let time pass in this task: others answer the persona, and the top bar has a Wait menu."""
        return People(persona)

    def policy(self, slug: str, **fixed: Any) -> Any:
        """Redraw a policy's numbers and names. They are the result's attributes, beside its `page`."""
        if slug not in self.drawn or fixed:
            self.drawn[slug] = redraw(slug, **fixed)
        return self.drawn[slug]

    def wording(self, options: Sequence[str], /, **values: Any) -> str:
        """One of several ways to say a thing, filled in, and in the vocabulary of the episode's skin."""
        return self.words(pick(options)).format(**{self.words(name): value for name, value in values.items()})

    def words(self, label: str) -> str:
        return SKINS[self.skin].words(label)
