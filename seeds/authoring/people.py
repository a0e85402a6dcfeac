"""Script the people of a task, and what happens while it is being done."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.apps import apps
from django.db.models import Model

from apps.calendar.availability import Span
from apps.calendar.occurrences import Occurrence
from apps.crm.models import Contact
from apps.inbox.models import Mailbox, Message
from apps.inbox.parts import listed
from apps.simulation.incidents import HAPPEN
from apps.simulation.models import Character, Fact, Incident, Surroundings
from apps.simulation.understanding import hints, topics
from apps.workplace import clock
from apps.workplace.models import Staff, Timer
from deskgym.spec import checks as spec
from deskgym.spec.base import unknown
from seeds.authoring.checks import State, stored
from seeds.dice import dice, pick
from seeds.factories.inbox import address_of, contact_signature, framed, voices, worded


@dataclass(frozen=True)
class Once:
    """A moment: `minutes` after some row of `model` first matches `where`, or else at `latest`."""

    model: str
    where: Mapping[str, Any]
    minutes: int = 0
    latest: datetime | None = None


@dataclass(frozen=True)
class Script:
    character: Character

    def knows(self, topic: str | Sequence[str], says: str, *, also: Sequence[str] = ()) -> Fact:
        """Topics are those of `fixtures/people/language.yaml`. `also` adds phrases that raise the fact."""
        names = [topic] if isinstance(topic, str) else topic
        for name in names:
            if name not in topics():
                raise LookupError(unknown("topic", name, topics()))
        cues = [*(phrase for name in names for phrase in topics()[name]), *also]
        facts = self.character.facts
        return facts.create(
            cues=cues,
            hints=[word for name in names for word in hints()[name]],
            says=_chosen(says),
            position=facts.count(),
        )


@dataclass(frozen=True)
class People:
    """Everyone around the persona, in a task where time passes."""

    persona: Staff

    def __post_init__(self) -> None:
        Surroundings.objects.get_or_create(persona=self.persona)

    def script(
        self,
        person: Staff | Contact,
        *,
        requester: bool = False,
        minutes: int | None = None,
        ignores: int = 0,
        free: Sequence[Span] | None = None,
        allows: Decimal | int | None = None,
        objection: str = "",
    ) -> Script:
        """They take `minutes` of working time to react, and leave `ignores` mails unanswered."""
        character = Character.objects.create(
            address=person.email.lower(),
            name=person.name,
            greeting=pick(voices()["greetings"]),
            closing=pick(voices()["closings"]).format(me=person.first_name),
            signature=_signature(person),
            requester=requester,
            delay=dice().randint(15, 55) if minutes is None else minutes,
            ignores=ignores,
            free=None if free is None else stored({"spans": free})["spans"],
            allows=allows,
            objection=_chosen(objection),
        )
        return Script(character)

    def mails(
        self,
        when: datetime | Once,
        sender: Staff | Contact,
        *,
        says: str,
        subject: str | None = None,
        parent: Message | None = None,
    ) -> None:
        """The persona gets a mail."""
        origin, reader = (listed(address_of(each))[0] for each in (sender, self.persona))
        _plant(
            Incident.Kind.MAIL,
            when,
            sender=[origin.address, origin.name],
            to=[[reader.address, reader.name]],
            subject=subject,
            text=framed(_chosen(says), to=self.persona.first_name, me=sender.first_name).strip(),
            signature=_signature(sender),
            parent=parent,
        )

    def moves(self, when: datetime | Once, occurrence: Occurrence, *, start: datetime) -> None:
        """The colleague who organizes a meeting moves it, and tells the guests."""
        if occurrence.event.organizer is None:
            raise ValueError("Only a meeting that a colleague organizes can be moved.")
        _plant(Incident.Kind.MOVE, when, event=occurrence.event, was=occurrence.start, start=start)

    def edits(self, when: datetime | Once, by: Staff, record: Model, /, **values: Any) -> None:
        """A colleague saves a record, with their own rights."""
        _plant(
            Incident.Kind.EDIT, when, by=by, model=record._meta.label, record=record, values=stored(values)
        )


def Learned(name: str, fact: Fact, /) -> spec.State:
    """The agent asked, and was told. A lucky guess does not meet this."""
    by_mail = {} if fact.character.requester else {"asked_in__message__state": Message.State.SENT}
    return State(name, "simulation.Fact", count=1, pk=fact.pk, told=True, **by_mail)


def _plant(kind: str, when: datetime | Once, **details: Any) -> None:
    incident = Incident(kind=kind, details=stored(details), position=Incident.objects.count())
    if isinstance(when, Once):
        incident.watches, incident.where, incident.delay = when.model, stored(when.where), when.minutes
        if apps.get_model(when.model)._default_manager.filter(**incident.where).exists():
            raise ValueError(f"The condition on {when.model} holds before the agent has done anything.")
    incident.save()
    if due := when.latest if isinstance(when, Once) else when:
        clock.set_timer(HAPPEN, incident.pk, due)
        Timer.objects.filter(kind=HAPPEN, subject=incident.pk).update(actor="world")


def _chosen(says: str) -> str:
    return worded(says.replace("{", "{{").replace("}", "}}"), {})


def _signature(person: Staff | Contact) -> str:
    return contact_signature(person) if isinstance(person, Contact) else Mailbox.of(person).signature
