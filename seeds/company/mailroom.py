"""Turns a script from `fixtures/mail` into a thread between two people."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from apps.crm.models import Contact
from apps.inbox.models import Mailbox, Message
from apps.inbox.parts import File
from apps.workplace import clock
from apps.workplace.models import Staff
from seeds.company.inbox_post import Post, Turn, Writer
from seeds.company.office import a_while_after, in_office
from seeds.company.plan import Plan
from seeds.company.rows import Rows
from seeds.dice import chance, pick
from seeds.factories.inbox import (
    address_of,
    contact_signature,
    framed,
    small_talk,
    stock_file,
    voices,
    worded,
)

Script = Mapping[str, Any]
Values = Mapping[str, object]


class Mailroom:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.zone, self.now, self.rows = plan, ZoneInfo(plan.zone), clock.now(), Rows()
        self.post = Post(self.zone, self.rows)
        self.staff = list(Staff.objects.all())
        self.writers = {
            box.owner.pk: Writer(
                box.identity, box.owner.first_name, box.signature, box, box.owner.pk, box.owner.zone
            )
            for box in Mailbox.objects.select_related("owner")
            if box.owner
        }
        self._support = Mailbox.objects.get(team="support")

    def customer(self, contact: Contact) -> Writer:
        return Writer(address_of(contact), contact.first_name, contact_signature(contact), zone=contact.zone)

    def support(self, agent: Staff) -> Writer:
        box = self._support
        return Writer(box.identity, agent.first_name, box.signature, box, agent.pk, agent.zone)

    def boss(self, staff: Staff) -> Writer | None:
        return self.writers[staff.manager_id] if staff.manager_id else None

    def moments(self, script: Script, us: Writer, them: Writer, start: datetime) -> list[datetime]:
        """When each turn is written, in its writer's office hours. Some may be in the future."""
        found: list[datetime] = []
        for line in script["turns"]:
            zone = (us if "us" in line else them).zone
            wait = timedelta(days=line.get("days", 0))
            found.append(a_while_after(found[-1] + wait, zone) if found else in_office(start, zone))
        return found

    def values(self, at: datetime, given: Values) -> dict[str, object]:
        return {**small_talk(at.astimezone(self.zone)), "company": self.plan.name, **given}

    def play(
        self,
        script: Script,
        us: Writer,
        them: Writer,
        moments: Sequence[datetime],
        given: Values,
        *,
        boss: Writer | None = None,
        cc: Sequence[Writer] = (),
        paper: File | None = None,
        may_be_away: bool = False,
    ) -> list[Message]:
        """Write the turns whose moments have come. `paper` is the file of a turn that attaches "paper"."""
        values = self.values(moments[0], {"manager": boss.first_name if boss else "my manager", **given})
        turns: list[Turn] = []
        for line, at in zip(script["turns"], moments, strict=False):
            if at >= self.now:
                break
            sender, reader = (us, them) if "us" in line else (them, us)
            cc = [*cc, boss] if boss and "cc" in line else cc
            text = worded(line.get("us") or line["them"], values)
            if len(turns) < 2 or chance(0.6):
                shared = reader.mailbox and not reader.mailbox.owner_id and not turns
                text = framed(text, to="Support" if shared else reader.first_name, me=sender.first_name)
            key = line.get("attach")
            file = paper if key == "paper" else stock_file(key, values) if key else None
            turns.append(Turn(sender, [reader], text, at, cc, file))
            if may_be_away and reader.mailbox is None and chance(0.07):
                away = worded(pick(voices()["away"]), values)
                turns.append(Turn(reader, [sender], away, at + timedelta(seconds=4), automatic=True))
                break
        if not turns:
            return []
        label = script.get("label", "Customers" if them.mailbox is None and chance(0.35) else "")
        return self.post.thread(worded(script["subject"], values), turns, label=label)
