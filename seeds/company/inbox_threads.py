"""The mail that belongs to no deal, case or lead: who writes to whom, about what and when."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from apps.crm.models import ContactRole, Invoice, Stage
from apps.inbox.models import Folder
from apps.inbox.parts import listed
from apps.workplace.models import Staff
from apps.workplace.rights import ADMIN, FINANCE, SUPPORT, Role, Roles
from seeds.company.clientele import Client, clientele, deal_values, invoice_values
from seeds.company.inbox_post import Turn, Writer
from seeds.company.mailroom import Mailroom, Script, Values
from seeds.company.office import in_office
from seeds.dice import chance, dice, pick
from seeds.factories.business import business, with_own
from seeds.factories.inbox import framed, worded
from seeds.stock import stock

HISTORY = timedelta(days=120)


class Correspondence(Mailroom):
    def about_accounts(self) -> None:
        clients = [each for each in clientele() if each.known_at(self.now - timedelta(days=2))]
        for desk, count in (("sales", 70), ("support", 45)):
            scripts = _dealt(with_own("mail/accounts", desk), min(count * self.plan.size, len(clients)))
            for script, client in zip(scripts, dice().sample(clients, len(scripts)), strict=True):
                ours = client.account.owner if desk == "sales" else self._someone(SUPPORT)
                self._with_client(script, ours, client, self._since(client.since), {})
        billed = {each.pk: (each, client) for client in clients for each in client.invoices}
        told = 0
        for invoice, client in dice().sample(list(billed.values()), len(billed)):
            script, start = self._about_invoice(invoice, client)
            if (
                told < 55 * self.plan.size
                and max(client.contact.created_at, invoice.created_at, self.now - HISTORY) < start
            ):
                self._with_client(script, self._someone(FINANCE), client, start, invoice_values(invoice))
                told += 1

    def between_colleagues(self) -> None:
        late = ContactRole.objects.filter(primary=True, deal__stage__in=(Stage.PROPOSAL, Stage.NEGOTIATION))
        live = list(late.select_related("deal__account", "deal__owner", "contact"))
        for script in [*stock("mail/colleagues"), *business()["colleagues"]]:
            if script["with"] == "everyone":
                self._announce(script)
            elif "about" in script:
                for role in dice().sample(live, min(len(live), 6 * self.plan.size)):
                    self._with_colleague(
                        script, role.deal.owner, self._since(role.deal.modified_at), _deal_values(role)
                    )
            else:
                # Reps have mail enough from their deals.
                others = [each for each in self.staff if each.role != Role.SALES_REP]
                for person in [
                    *dice().sample(self.staff, 3 * self.plan.size),
                    *dice().sample(others, min(len(others), 5 * self.plan.size)),
                ]:
                    self._with_colleague(script, person, self._since(self.now - HISTORY), {})

    def from_machines(self) -> None:
        bulk = stock("mail/bulk")
        for reader in self.writers.values():
            for paper in dice().sample(with_own("mail/bulk", "newsletters"), 2):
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

    def _about_invoice(self, invoice: Invoice, client: Client) -> tuple[Script, datetime]:
        """A script that is true of this invoice, and when it can start."""
        scripts, payments = stock("mail/accounts")["finance"], list(invoice.payments.all())
        state, day = "any", None
        if not payments and invoice.balance and invoice.due_date < self.now.date() - timedelta(days=2):
            state, day = "overdue", invoice.due_date + timedelta(days=1)
        elif payments and invoice.balance and not invoice.refunds.exists():
            state, day = "short", payments[0].date + timedelta(days=1)
        elif payments and payments[0].amount == invoice.amount and chance(0.4):
            return pick(scripts["paid"]), datetime.combine(
                payments[0].date, time(8, dice().randrange(60)), self.zone
            )
        earliest = datetime.combine(day, time(8), self.zone) if day else invoice.created_at
        return pick(scripts[state]), self._since(max(earliest, client.contact.created_at))

    def _with_client(
        self, script: Script, ours: Staff, client: Client, start: datetime, more: Values
    ) -> None:
        us, them = self.writers[ours.pk], self.customer(client.contact)
        moments, values = self.moments(script, us, them, start), client.values() | dict(more)
        self.play(script, us, them, moments, values, boss=self.boss(ours), may_be_away=True)

    def _with_colleague(self, script: Script, ours: Staff, start: datetime, values: Values) -> None:
        if other := self._colleague(ours, script["with"]):
            us, them = self.writers[ours.pk], self.writers[other.pk]
            self.play(script, us, them, self.moments(script, us, them, start), values)

    def _announce(self, script: Script) -> None:
        sender = self.writers[self._someone(ADMIN).pk]
        at = in_office(self.now - timedelta(days=dice().uniform(5, 30)), sender.zone)
        values = self.values(at, {})
        text = framed(worded(script["turns"][0]["us"], values), to="all", me=sender.first_name)
        turn = Turn(sender, [each for each in self.writers.values() if each is not sender], text, at)
        self.post.thread(worded(script["subject"], values), [turn], label=script.get("label", ""))

    def _one_way(self, script: Script, reader: Writer, folder: Folder | None) -> None:
        at = self.now - timedelta(seconds=int(600 + 45 * 86400 * dice().random() ** 1.5))
        values = self.values(at, {})
        turn = Turn(Writer(listed(script["sender"])[0]), [reader], worded(script["text"], values), at)
        self.post.thread(
            worded(script["subject"], values), [turn], label=script.get("label", ""), folder=folder
        )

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

    def _since(self, earliest: datetime) -> datetime:
        """A moment since then, more often a recent one."""
        back = min(self.now - earliest, HISTORY) * dice().random() ** 2
        return max(earliest, self.now - back)


def _dealt(scripts: list[Script], count: int) -> list[Script]:
    """Each about as often as any other, so that none stands out by repetition."""
    return (dice().sample(scripts, len(scripts)) * count)[:count]


def _deal_values(role: ContactRole) -> dict[str, object]:
    closes = role.deal.close_date
    return deal_values(role.deal, role.contact) | {"close": f"{closes:%B} {closes.day}"}
