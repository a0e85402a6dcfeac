"""One case, from the customer's report to where it stands now, with its notes and its mail."""

from datetime import datetime, timedelta
from typing import Any

from apps.crm.cases import TAG, draw_number
from apps.crm.models import Account, Case, CaseMail, CaseNote
from apps.crm.models.cases import Priority
from apps.inbox.models import Message
from apps.workplace.rights import Role
from seeds.company.clientele import Client, invoice_values
from seeds.company.mailroom import Mailroom
from seeds.company.office import a_while_after, in_office, minutes_after
from seeds.dice import chance, pick
from seeds.factories.business import with_own
from seeds.factories.cases import CaseFactory, a_story
from seeds.factories.inbox import worded
from seeds.factories.leads import status_line
from seeds.factories.memory import claim, staff_in
from seeds.stock import stock

Status = Case.Status
GIVEN_UP = timedelta(days=15)
"""Longer than any silence that the policy on working cases allows."""


class CaseStory:
    def __init__(self, room: Mailroom, client: Client, opened: datetime) -> None:
        self.room, self.client, self.opened = room, client, opened
        self.agent = pick(staff_in(Role.SUPPORT_AGENT))
        self.us, self.them = room.support(self.agent), room.customer(client.contact)
        self.invoice = client.invoice_before(opened)
        billed = invoice_values(self.invoice) if self.invoice else {}
        self.values = room.values(opened, client.values() | billed)

    def mailed(self, status: str) -> Case:
        """One that the customer opened by writing to the support address."""
        script = pick(with_own("mail/accounts", "support"))
        moments = self.room.moments(script, self.us, self.them, self.opened)
        if minutes_after(moments[0]) + timedelta(minutes=20) >= self.room.now:
            return self.reported(status)
        turns = {"new": 1, "waiting": 2, "working": 3}.get(status, len(moments))
        past = [at for at in moments[:turns] if at < self.room.now - timedelta(minutes=20)]
        messages = self.room.play(
            script, self.us, self.them, past, self.values, boss=self.room.boss(self.agent)
        )
        first, last = messages[0], messages[-1]
        changed = minutes_after(last.sent_at)
        if len(messages) == 1:
            status, changed = Status.NEW, first.sent_at
        elif status == Status.CLOSED and len(messages) == len(moments):
            changed = min(in_office(changed, self.agent.zone), self.room.now)
        else:
            status = Status.WAITING if last.sent_as_id else Status.WORKING
        given = {
            "subject": first.subject,
            "description": first.body_text,
            "origin": "email",
            "created_by": None,
        }
        case = self._open(script["case"], status, first.sent_at, changed, **given)
        self._file(case, messages, 0)
        return case

    def reported(self, status: str) -> Case:
        """One that came by phone or through the web."""
        texts, zone = stock("company/cases"), self.agent.zone
        story = a_story(invoiced=self.invoice is not None)
        while (
            status == Status.CLOSED
            and story["resolution"] == "no_response"
            and self.opened > self.room.now - 2 * GIVEN_UP
        ):
            story = a_story()
        self.values["city"] = self.values["home"]
        looked = a_while_after(self.opened, zone)
        if status == Status.NEW or looked >= self.room.now - timedelta(hours=1):
            return self._open(story, Status.NEW, self.opened, self.opened)
        turns: list[dict[str, Any]] = [{"us": story["reply"]}]
        if status == Status.WORKING:
            turns = [{"us": pick(texts["holding"])}] if story["priority"] != "low" or chance(0.5) else []
        elif status == Status.CLOSED and story["resolution"] == "no_response":
            turns.append({"us": pick(texts["reminders"]), "days": 2})
        elif status == Status.CLOSED and story["resolution"] in ("fixed", "answered") and chance(0.35):
            turns.append({"them": pick(texts["thanks"][story["resolution"]])})
        moments = self.room.moments({"turns": turns}, self.us, self.them, minutes_after(looked))
        changed = in_office(minutes_after(moments[-1]), zone) if moments else looked
        if status == Status.CLOSED and story["resolution"] == "no_response":
            changed = in_office(changed + GIVEN_UP, zone)
        if changed >= self.room.now:
            status, moments, changed = Status.WORKING, [], looked
        case = self._open(story, status, self.opened, changed)
        notes = [
            text for text, share in ((story["note"], 0.75), (pick(texts["asides"]), 0.15)) if chance(share)
        ]
        for position, text in enumerate(notes):
            body = worded(text, self.values)
            self.room.rows.add(
                CaseNote(case=case, author=self.agent, body=body, at=looked, position=position)
            )
        if moments:
            script = {"subject": "{subject}", "turns": turns}
            values = self.values | {
                "subject": f"{case.subject} {TAG.format(case.number)}",
                "case": case.number,
            }
            self._file(case, self.room.play(script, self.us, self.them, moments, values), len(notes))
        return case

    def _open(
        self, story: dict[str, str], status: str, opened: datetime, changed: datetime, **given: Any
    ) -> Case:
        ladder, platinum = Priority.values, self.client.account.tier == Account.Tier.PLATINUM
        priority = ladder[min(ladder.index(story["priority"]) + platinum, len(ladder) - 1)]
        while not claim(Case, "number", number := draw_number()):
            pass
        case: Case = CaseFactory.build(
            number=number,
            contact=self.client.contact,
            owner=self.agent,
            story=story,
            values=self.values,
            status=status,
            priority=Priority.NORMAL if status == Status.NEW and given else priority,
            escalated=status != Status.NEW and priority in ("high", "urgent") and chance(0.3),
            created_at=opened,
            modified_at=changed,
            **given,
        )
        self.room.rows.add(case)
        if status != Status.NEW:
            self.room.rows.add(status_line(case))
        return case

    def _file(self, case: Case, messages: list[Message], first_position: int) -> None:
        for position, message in enumerate(messages, first_position):
            self.room.rows.add(CaseMail(case=case, message=message, position=position))
        case.replied_at = next((each.sent_at for each in messages if each.sent_as_id), None)
