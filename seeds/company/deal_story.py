"""One deal, played forward from the day it was entered until its fate or the present stops it.

Mail, meetings, calls, notes, the quote and the stage history are all written at the story's own clock,
so they can't disagree.
"""

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from enum import IntEnum
from typing import Any
from zoneinfo import ZoneInfo

from apps.crm.models import Contact, Deal, LineItem, Quote, QuoteSending, Stage
from apps.crm.models.deals import CLOSED, OPEN, OUTLOOK
from apps.inbox.models import Message
from apps.workplace import clock
from apps.workplace.formats import clock_time, money
from seeds.company.clientele import deal_values, product_of
from seeds.company.deal_quotes import Quoting, order_number
from seeds.company.diary import Diary
from seeds.company.mailroom import Mailroom, Script, Values
from seeds.company.office import a_while_after, in_office, minutes_after
from seeds.dice import chance, dice, pick, weighted
from seeds.factories.activities import CallFactory, FileFactory, NoteFactory, TodoFactory
from seeds.factories.business import business
from seeds.factories.crm import next_step_at, stage_line
from seeds.factories.inbox import worded
from seeds.factories.quotes import lines_worth
from seeds.stock import stock

CALENDAR_KEPT = timedelta(days=35)
AFTER_A_QUOTE = (Deal.LossReason.PRICE, Deal.LossReason.COMPETITOR)


class Depth(IntEnum):
    BARE = 0
    """Entered at its stage, as a task's own deals are. It may have a quote."""
    LOGGED = 1
    """With stage history, calls, notes and recent meetings."""
    TOLD = 2
    """With its mail and all its meetings too."""


class _Stop(Exception):
    """The story has caught up with the present, or waits for something."""


def _spoken(day: date) -> str:
    return f"{day:%B} {day.day}"


class DealStory:
    def __init__(
        self, room: Mailroom, diary: Diary, quoting: Quoting, deal: Deal, cast: list[Contact], depth: Depth
    ) -> None:
        self.room, self.diary, self.quoting, self.rows = room, diary, quoting, room.rows
        self.deal, self.cast, self.depth, self.rep = deal, cast, depth, deal.owner
        self.us, self.them = room.writers[self.rep.pk], room.customer(cast[0])
        self.at = self.changed = deal.created_at
        self.today = datetime.combine(clock.today(), time(), room.zone)
        self.quote: Quote | None = None
        self.sending: tuple[Script, list[datetime]] | None = None
        self.items: list[LineItem] = []
        self.next_step = ""
        self.facts: dict[str, object] = {}

    def run(self, fate: Stage) -> None:
        deal, reason = self.deal, pick(list(Deal.LossReason))
        last = fate if fate in OPEN else Stage.NEGOTIATION
        if fate == Stage.CLOSED_LOST:
            last = pick(OPEN[3:] if reason in AFTER_A_QUOTE else OPEN[1:4])
        self.items = lines_worth(deal, weighted({0: 6, 5: 2, 10: 2, 15: 1}) if fate in CLOSED else 0)
        self._establish_facts()
        with suppress(_Stop):
            for stage in OPEN[: OPEN.index(last) + 1]:
                self._work(stage, rests=stage == fate)
            if fate == Stage.CLOSED_WON:
                self._win()
            elif fate == Stage.CLOSED_LOST:
                self._lose(reason)
        self._leave_as_it_stands()

    def _establish_facts(self) -> None:
        product = product_of(self.deal)
        quantity = next((each.quantity for each in self.items if each.product.name == product), 1)
        self.facts = deal_values(self.deal, self.cast[0]) | {
            "scale": f"{quantity} {business()['unit']}",
            "po": order_number(self.deal),
        }

    def _work(self, stage: Stage, *, rests: bool) -> None:
        """Each stage begins with the evidence that the policy on sales stages asks for."""
        if stage == Stage.QUALIFICATION:
            self._call("first", always=True)
        elif stage == Stage.DISCOVERY:
            self._meet("intro")
        elif stage == Stage.PROPOSAL:
            self._propose(rests=rests)
        elif stage == Stage.NEGOTIATION:
            self._discuss("haggling", 1)
        if stage != self.deal.stage:
            self._advance(stage)
        if rests and chance(0.7):
            self._come_up_to_date(12)
        if stage == Stage.PROSPECTING:
            if self.deal.created_at > self.deal.account.created_at:  # A converted lead has had its enquiry.
                self._discuss("opening", 1 if rests else 0.5)
        elif stage == Stage.QUALIFICATION:
            self._discuss("early", 0.4)
            if rests and chance(0.7):
                self._come_up_to_date(8)
                self._meet("intro", upcoming=True)
        elif stage == Stage.DISCOVERY:
            self._discuss("own", 0.6)
            self._meet("demo")
        elif stage == Stage.PROPOSAL:
            self._discuss("middle", 0.35)
            self._confer("walkthrough", meets=rests or chance(0.2))
        else:
            self._confer("terms", meets=rests or chance(0.2))
            self._discuss("late", 0.35)

    def _confer(self, purpose: str, *, meets: bool) -> None:
        if meets:
            self._meet(purpose)
        else:
            self._call(purpose)

    def _advance(self, stage: Stage) -> None:
        self._reach(minutes_after(self.at))
        if self.depth > Depth.BARE:
            self.rows.add(stage_line(self.deal, self.deal.stage, stage, self.at))
        self.deal.stage, self.changed = stage, self.at

    def _reach(self, moment: datetime) -> None:
        if moment >= self.today:
            raise _Stop
        self.at = moment

    def _wait(self, least: int, most: int) -> None:
        self._reach(in_office(self.at + timedelta(days=dice().uniform(least, most)), self.rep.zone))

    def _come_up_to_date(self, days: int) -> None:
        recent = in_office(self.today - timedelta(days=dice().uniform(1, days)), self.rep.zone)
        if self.at < recent < self.today - timedelta(hours=4):
            self.at = recent

    def _script(self, scripts: list[Script]) -> Script:
        return pick([each for each in scripts if self.deal.type in each.get("types", [self.deal.type])])

    def _write(self, script: Script, moments: list[datetime], more: Values, **how: Any) -> list[Message]:
        if self.depth < Depth.TOLD:
            return []
        boss = self.room.boss(self.rep)
        return self.room.play(script, self.us, self.them, moments, self.facts | dict(more), boss=boss, **how)

    def _moments(self, script: Script) -> list[datetime]:
        return self.room.moments(script, self.us, self.them, self.at)

    def _discuss(self, phase: str, likelihood: float) -> None:
        """A thread that changes no record."""
        if self.depth == Depth.TOLD and chance(likelihood):
            self._wait(0, 3)
            script = self._script(business()["deal_mail"] if phase == "own" else stock("mail/deals")[phase])
            moments = self._moments(script)
            self._write(script, moments, {}, may_be_away=phase != "haggling")
            self._reach(moments[-1])

    def _call(self, about: str, *, always: bool = False) -> None:
        self._wait(2, 9)
        if self.depth > Depth.BARE and (always or chance(0.5)):
            direction = "inbound" if self.cast[0].do_not_call or chance(0.15) else "outbound"
            texts = pick(stock("company/deals")["calls"][about])
            self._log(CallFactory, texts, outcome="connected", direction=direction)

    def _log(self, factory: Any, texts: list[str], more: Values | None = None, **given: Any) -> None:
        values = self.room.values(self.at, self.facts | dict(more or {}))
        contact = None if factory is NoteFactory else self.cast[0]
        said = [worded(text, values) for text in texts]
        self.rows.add(factory.build(deal=self.deal, contact=contact, texts=said, created_at=self.at, **given))

    def _meet(self, purpose: str, *, upcoming: bool = False) -> None:
        """The thread that arranges a meeting, the event, and the note made after it."""
        self._wait(0, 3)
        told = self.depth == Depth.TOLD
        if not told and (self.depth == Depth.BARE or self.at < self.today - CALENDAR_KEPT):
            self._wait(3, 8)
            return
        script = self._script(business()["demos"] if purpose == "demo" else stock("mail/meetings")[purpose])
        moments = self._moments(script)
        self._reach(moments[-1])
        others = [each for each in self.cast[1:] if not each.email_opt_out] if purpose != "intro" else []
        contacts, length = (
            [self.cast[0], *others[: dice().randint(0, 2)]],
            timedelta(minutes=script["minutes"]),
        )
        after = self.at + timedelta(
            days=dice().randint(1, 6 if self.at < self.today - timedelta(days=14) else 18)
        )
        start = self.diary.slot(
            [self.rep], contacts, max(after, self.room.now) if upcoming else after, length
        )
        local = start.astimezone(ZoneInfo(pick([self.rep.zone, self.cast[0].zone])))
        names = " and ".join(each.name for each in contacts[1:])
        more = {
            "when": f"{local:%A}, {_spoken(local)} at {clock_time(local.time())} {local:%Z}",
            "joining": worded(
                pick(stock("company/deals")["joining" if names else "alone"]), {"names": names}
            ),
            "present": ", ".join(each.name for each in contacts),
            "minutes": script["minutes"],
        }
        values = self.room.values(self.at, self.facts | more)
        event = self.diary.enter(
            self.rep,
            contacts,
            start=start,
            end=start + length,
            record=self.deal,
            response="yes" if told or start < self.room.now else "",
            **{name: worded(script[name], values) for name in ("title", "description", "location")},
        )
        self._write(script, moments, more, cc=[self.room.customer(each) for each in contacts[1:]])
        if start > self.room.now and chance(0.6):
            self.next_step = f"{script['step']} on {_spoken(start)}"
        self._reach(minutes_after(event.end))
        if told or chance(0.6):
            self._log(NoteFactory, [f"{script['step']}, {_spoken(start)}", pick(script["notes"])], more)

    def _propose(self, *, rests: bool) -> None:
        status, discount = self.quoting.standing(self.deal) if rests else (Quote.Status.SENT, 0)
        self._wait(1, 4)
        if status != Quote.Status.SENT:
            self._come_up_to_date(4 if status == Quote.Status.IN_REVIEW else 12)
        if self.depth == Depth.BARE:
            self._advance(Stage.PROPOSAL)
            if rests and status != Quote.Status.IN_REVIEW and chance(0.5):
                raise _Stop
        self._reach(minutes_after(self.at))
        self.quote = self.quoting.draft(self.deal, self.cast[0], self.items, self.at, status, discount)
        if status != Quote.Status.SENT:
            raise _Stop
        self.at = self.quote.modified_at = minutes_after(self.quote.modified_at)
        script = self._script(stock("mail/deals")["quotes"])
        read = a_while_after(self.at, self.them.zone)
        answers = self.room.moments({"turns": script["turns"][1:]}, self.us, self.them, read)
        self.sending = script, [self.at, *answers]
        if self.deal.stage != Stage.PROPOSAL:
            self._advance(Stage.PROPOSAL)
        self._reach(max(self.at, answers[-1]))

    def _close(self, script: Script, stage: Stage, answer: Quote.Status) -> None:
        self._wait(2, 8)
        moments = self._moments(script)
        decided = next(at for at, line in zip(moments, script["turns"], strict=True) if "them" in line)
        self._reach(in_office(moments[-1], self.rep.zone))
        self._advance(stage)
        self._write(script, moments, {})
        self.deal.close_date = min(decided.date(), self.at.date())
        if self.quote:
            self.quote.status, self.quote.modified_at = answer, self.at
            self.quote.expires = max(
                self.quote.expires, self.at.date() + timedelta(days=dice().randint(1, 9))
            )

    def _win(self) -> None:
        self._close(self._script(stock("mail/deals")["won"]), Stage.CLOSED_WON, Quote.Status.ACCEPTED)
        if self.deal.type != Deal.Type.RENEWAL:
            self._meet("kickoff")

    def _lose(self, reason: Deal.LossReason) -> None:
        self._close(pick(stock("mail/deals")["lost"][reason]), Stage.CLOSED_LOST, Quote.Status.DECLINED)
        self.deal.loss_reason = reason

    def _leave_as_it_stands(self) -> None:
        deal = self.deal
        deal.probability, deal.forecast = OUTLOOK[deal.stage]
        deal.next_step = "" if deal.stage in CLOSED else self.next_step or self._usual_next_step()
        deal.modified_at = (
            self.changed if deal.stage in CLOSED else max(self.changed, min(self.at, self.today))
        )
        if self.quote:
            self._finish_quote(self.quote)
        if deal.stage in OPEN:
            ahead = 130 - 22 * OPEN.index(Stage(deal.stage))
            slipped = not self.next_step and chance(0.1)
            days = -dice().randint(1, 12) if slipped else dice().randint(20 if self.next_step else 0, ahead)
            deal.close_date = max(
                clock.today() + timedelta(days=days), self.changed.date() + timedelta(days=1)
            )
            self._come_up_to_date(20)
            if chance(0.6):
                self._log(TodoFactory, pick(stock("company/deals")["todos"][deal.stage]))
            if chance(0.1):
                self.rows.add(FileFactory.build(deal=deal))
            if chance(0.12):
                self.rows.add(NoteFactory.build(deal=deal))

    def _usual_next_step(self) -> str:
        if self.quote and self.quote.status != Quote.Status.SENT:
            return str(pick(stock("company/deals")["unsent"][self.quote.status]))
        return next_step_at(self.deal.stage)

    def _finish_quote(self, quote: Quote) -> None:
        """Its mail is written last, as the attachment shows an expiry date that the story's end settles."""
        if self.deal.stage in CLOSED or chance(0.6):
            for item in self.items:
                self.rows.add(item)
        if self.sending and self.depth == Depth.TOLD:
            more = {
                "quote": quote.number,
                "total": money(quote.total, quote.currency),
                "tax": "including tax" if quote.tax else "with no tax added",
                "expires": _spoken(quote.expires),
            }
            messages = self._write(*self.sending, more, paper=self.quoting.paper(quote))
            self.rows.add(QuoteSending(quote=quote, message=messages[0]))
