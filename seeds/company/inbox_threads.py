"""Who writes to whom, about what and when."""

from collections.abc import Mapping, Sequence
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from apps.crm.models import Account, Contact, ContactRole, Deal, Stage
from apps.inbox.models import Folder, Mailbox
from apps.inbox.parts import listed
from apps.workplace import clock, formats
from apps.workplace.models import Staff
from apps.workplace.rights import ADMIN, FINANCE, SUPPORT, Role, Roles
from seeds.company.inbox_post import Post, Turn, Writer
from seeds.company.plan import Plan
from seeds.dice import chance, dice, pick
from seeds.factories.inbox import (
    address_of,
    contact_signature,
    framed,
    small_talk,
    stock_file,
    voices,
    worded,
)
from seeds.stock import stock

HISTORY = timedelta(days=120)
PHASES: dict[str, tuple[str, ...]] = {
    Stage.PROSPECTING: ("early",),
    Stage.QUALIFICATION: ("early",),
    Stage.DISCOVERY: ("early",),
    Stage.PROPOSAL: ("early", "middle"),
    Stage.NEGOTIATION: ("middle", "late"),
    Stage.CLOSED_WON: ("late", "won"),
    Stage.CLOSED_LOST: ("middle", "lost"),
}
Script = Mapping[str, Any]


class Correspondence:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.zone, self.now = plan, ZoneInfo(plan.zone), clock.now()
        self.post = Post(self.zone)
        self.staff = list(Staff.objects.all())
        self.writers = {
            box.owner.pk: Writer(box.identity, box.owner.first_name, box.signature, box, box.owner.pk)
            for box in Mailbox.objects.select_related("owner")
            if box.owner
        }
        roles = ContactRole.objects.filter(primary=True, contact__email_opt_out=False)
        self.deals = list(roles.select_related("deal__account", "deal__owner", "contact__account"))

    def about_deals(self) -> None:
        for role in self.deals:
            deal, phases = role.deal, PHASES[role.deal.stage]
            closed = datetime.combine(deal.close_date, time(9), self.zone)
            since = max(deal.created_at, role.contact.created_at, self.now - HISTORY)
            until = closed - timedelta(days=4) if phases[-1] in ("won", "lost") else self.now
            for phase in phases:
                ended = phase in ("won", "lost")
                start = closed if ended else self._between(since, until, recent=phase == phases[-1])
                if since <= start and (ended or start < until) and chance(0.92):
                    script = pick([each for each in stock("mail/deals") if each["phase"] == phase])
                    self._with_customer(script, deal.owner, role.contact, start, _deal_values(deal))
                    since = start + timedelta(days=3)

    def about_accounts(self) -> None:
        contacts = Contact.objects.filter(account__type=Account.Type.CUSTOMER, email_opt_out=False)
        customers = list(contacts.select_related("account", "owner"))
        support = Mailbox.objects.get(team="support")
        for desk, count in (("sales", 80), ("support", 140), ("finance", 50)):
            scripts = [each for each in stock("mail/accounts") if each["desk"] == desk]
            for contact in dice().sample(customers, count * self.plan.size):
                ours = (
                    contact.owner
                    if desk == "sales"
                    else self._someone(SUPPORT if desk == "support" else FINANCE)
                )
                shared = support if desk == "support" and chance(0.35) else None
                start = self._between(max(contact.created_at, self.now - HISTORY), self.now)
                self._with_customer(pick(scripts), ours, contact, start, {}, shared)

    def between_colleagues(self) -> None:
        for script in stock("mail/colleagues"):
            if script["with"] == "everyone":
                self._announce(script)
                continue
            live = [role for role in self.deals if PHASES[role.deal.stage][-1] in ("middle", "late")]
            askers: list[tuple[Staff, ContactRole | None]]
            if "about" in script:
                askers = [(role.deal.owner, role) for role in dice().sample(live, 16)]
            else:
                askers = [(person, None) for person in dice().sample(self.staff, 12)]
            for ours, role in askers:
                if other := self._colleague(ours, script["with"]):
                    values = {**_deal_values(role.deal), "contact": role.contact.name} if role else {}
                    since = max(role.deal.created_at, self.now - HISTORY / 3) if role else self.now - HISTORY
                    us, them = self.writers[ours.pk], self.writers[other.pk]
                    self._play(script, us, them, self._between(since, self.now), values)

    def from_machines(self) -> None:
        bulk = stock("mail/bulk")
        for reader in self.writers.values():
            for paper in dice().sample(bulk["newsletters"], 2):
                for headline in dice().sample(list(paper["stories"]), 3):
                    others = dice().sample([each for each in paper["stories"] if each != headline], 2)
                    stories = [f"{title.upper()}\n{paper['stories'][title]}" for title in others]
                    text = "\n\n".join([paper["stories"][headline], *stories, paper["footer"]])
                    issue = {"sender": paper["sender"], "subject": headline, "text": text, "label": "Reading"}
                    self._one_way(issue, reader, Folder.TRASH if chance(0.25) else None)
            for notice in dice().sample(bulk["notices"], 3):
                self._one_way(notice, reader, None)
            for junk in dice().sample(bulk["spam"], dice().randint(2, 4)):
                self._one_way(junk, reader, Folder.SPAM)

    def _with_customer(
        self,
        script: Script,
        ours: Staff,
        contact: Contact,
        start: datetime,
        values: Mapping[str, object],
        shared: Mailbox | None = None,
    ) -> None:
        us = self.writers[ours.pk]
        if shared:
            us = Writer(shared.identity, ours.first_name, shared.signature, shared, ours.pk)
        them = Writer(address_of(contact), contact.first_name, contact_signature(contact))
        boss = self.writers[ours.manager_id] if ours.manager_id else None
        if boss is None and any("cc" in turn for turn in script["turns"]):
            return
        names = {
            "account": str(contact.account),
            "contact": contact.name,
            "manager": boss and boss.first_name,
        }
        label = {"label": "Customers"} if chance(0.35) else {}
        self._play({**label, **script}, us, them, start, {**values, **names}, boss)

    def _play(
        self,
        script: Script,
        us: Writer,
        them: Writer,
        at: datetime,
        given: Mapping[str, object],
        boss: Writer | None = None,
    ) -> None:
        values = self._values(at, given)
        cc: list[Writer] = []
        turns: list[Turn] = []
        for line in script["turns"]:
            if at >= self.now:
                break
            sender, reader = (us, them) if "us" in line else (them, us)
            cc = [boss] if boss and "cc" in line else cc
            text = worded(line.get("us") or line["them"], values)
            if len(turns) < 2 or chance(0.4):
                shared = reader.mailbox and not reader.mailbox.owner_id and not turns
                text = framed(text, to="Support" if shared else reader.first_name, me=sender.first_name)
            file = stock_file(line["attach"], values) if "attach" in line else None
            turns.append(Turn(sender, [reader], text, at, cc, file))
            if reader.mailbox is None and chance(0.04):
                away = worded(pick(voices()["away"]), values)
                turns.append(Turn(reader, [sender], away, at + timedelta(seconds=4), automatic=True))
                break
            at = self._in_office(at + timedelta(seconds=int(300 + dice().lognormvariate(8.8, 1.1))))
        if turns:
            self.post.thread(worded(script["subject"], values), turns, label=script.get("label", ""))

    def _announce(self, script: Script) -> None:
        for _ in range(2):
            sender = self.writers[self._someone(ADMIN).pk]
            at = self._between(self.now - HISTORY, self.now - timedelta(days=4), recent=False)
            values = self._values(at, {})
            text = framed(worded(script["turns"][0]["us"], values), to="all", me=sender.first_name)
            turn = Turn(sender, [each for each in self.writers.values() if each is not sender], text, at)
            self.post.thread(worded(script["subject"], values), [turn], label=script.get("label", ""))

    def _one_way(self, script: Script, reader: Writer, folder: Folder | None) -> None:
        at = self.now - timedelta(seconds=int(600 + 45 * 86400 * dice().random() ** 1.5))
        values = self._values(at, {})
        turn = Turn(Writer(listed(script["sender"])[0]), [reader], worded(script["text"], values), at)
        self.post.thread(
            worded(script["subject"], values), [turn], label=script.get("label", ""), folder=folder
        )

    def _values(self, at: datetime, given: Mapping[str, object]) -> dict[str, object]:
        return {**small_talk(at.astimezone(self.zone)), "company": self.plan.name, **given}

    def _someone(self, roles: Roles) -> Staff:
        return pick([each for each in self.staff if each.role in roles])

    def _colleague(self, ours: Staff, relation: str) -> Staff | None:
        teams = {"finance": FINANCE, "support": frozenset({Role.SUPPORT_AGENT}), "admin": ADMIN}
        fitting: Sequence[Staff]
        if relation == "manager":
            fitting = [each for each in self.staff if each.pk == ours.manager_id]
        elif relation == "peer":
            fitting = [each for each in self.staff if each.role == ours.role and each != ours]
        else:
            fitting = [each for each in self.staff if each.role in teams[relation] and each.role != ours.role]
        return pick(fitting) if fitting else None

    def _between(self, since: datetime, until: datetime, *, recent: bool = True) -> datetime:
        back = (until - since) * dice().random() ** (2 if recent else 0.6)
        return self._in_office((until - back).replace(microsecond=0))

    def _in_office(self, moment: datetime) -> datetime:
        """That moment, or else one in the next working morning."""
        local = moment.astimezone(self.zone)
        if local.weekday() < 5 and 7 <= local.hour < 18:
            return moment
        day = local.date() + timedelta(days=local.hour >= 7)
        day += timedelta(days=7 - day.weekday() if day.weekday() > 4 else 0)
        return datetime.combine(day, time(7), self.zone) + timedelta(seconds=dice().randrange(6 * 3600))


def _deal_values(deal: Deal) -> dict[str, object]:
    return {
        "deal": deal.name,
        "account": deal.account.name,
        "amount": formats.money(deal.amount or 0, deal.currency),
        "close": f"{deal.close_date:%B} {deal.close_date.day}",
    }
