"""Chooses each deal's customer, start and fate, and lets its story run."""

from collections import defaultdict
from datetime import datetime, timedelta

from apps.crm.models import Account, Contact, ContactRole, Deal, Stage
from apps.crm.models.deals import CLOSED, OPEN
from apps.workplace.rights import Role
from seeds.company.deal_quotes import Quoting
from seeds.company.deal_story import DealStory, Depth
from seeds.company.diary import Diary
from seeds.company.mailroom import Mailroom
from seeds.company.office import in_office
from seeds.company.plan import Plan
from seeds.dice import chance, dice, pick, weighted
from seeds.factories.crm import STAGE_SHARES, AccountFactory, ContactFactory, DealFactory
from seeds.factories.memory import staff_in

DEALS, FROM_LEADS, MESSAGES = 500, 20, 1800
DAYS_IN_A_STAGE = 9
BARE_SHARE = 0.25
MAIL_KEPT = timedelta(days=210)
A_YEAR = timedelta(days=365)


def work_deals(plan: Plan) -> None:
    room = Mailroom(plan)
    diary, quoting, market = Diary(room.rows), Quoting(plan, room.rows), _Market(room)
    for number in range(DEALS * plan.size):
        fate = weighted(STAGE_SHARES)
        steps = len(OPEN) if fate in CLOSED else OPEN.index(fate)
        days = DAYS_IN_A_STAGE * steps + dice().uniform(5, 230 if fate in CLOSED else 50)
        start = room.now - timedelta(days=days)
        from_lead = number < FROM_LEADS * plan.size
        deal, cast = market.newcomer(start) if from_lead else market.known(start, fate)
        for position, role in enumerate(dice().sample(ContactRole.Role.values, len(cast))):
            room.rows.add(ContactRole(deal=deal, contact=cast[position], role=role, primary=position == 0))
        depth = Depth.LOGGED
        if not from_lead and chance(BARE_SHARE):
            depth = Depth.BARE
        elif (
            room.post.sent < MESSAGES * plan.size
            and room.now - start < MAIL_KEPT
            and not cast[0].email_opt_out
        ):
            depth = Depth.TOLD
        DealStory(room, diary, quoting, deal, cast, depth).run(fate)
        if from_lead and deal.stage == Stage.CLOSED_WON:
            deal.account.type = Account.Type.CUSTOMER
    room.rows.flush()


class _Market:
    """Finds each deal an account and people who were there at its start. Nobody leads two deals."""

    def __init__(self, room: Mailroom) -> None:
        self._rows, self._now = room.rows, room.now
        self._accounts = list(Account.objects.select_related("owner__manager"))
        self._people: dict[int | None, list[Contact]] = defaultdict(list)
        for contact in Contact.objects.all():
            self._people[contact.account_id].append(contact)
        self._leading: set[int] = set()
        self._landed: set[int] = set()
        self._renewing: set[int] = set()

    def known(self, start: datetime, fate: Stage) -> tuple[Deal, list[Contact]]:
        while True:
            account = pick(self._accounts)
            people = [each for each in self._people[account.pk] if each.created_at < start]
            free = [each for each in people if each.pk not in self._leading]
            if free and (kind := self._type(account, start, fate)):
                break
        first = pick(free)
        self._leading.add(first.pk)
        others = [each for each in people if each is not first]
        cast = [first, *dice().sample(others, dice().randint(0, min(len(others), 2)))]
        for contact in cast:
            contact.account = account
        return self._deal(account, in_office(start, account.owner.zone), kind), cast

    def newcomer(self, start: datetime) -> tuple[Deal, list[Contact]]:
        """Converting a lead makes all three records at one moment."""
        owner = pick(staff_in(Role.SALES_REP))
        at = in_office(start, owner.zone)
        account = self._rows.add(AccountFactory.build(owner=owner, created_at=at, type=Account.Type.PROSPECT))
        contact = self._rows.add(ContactFactory.build(account=account, created_at=at))
        return self._deal(account, at, Deal.Type.NEW_BUSINESS), [contact]

    def _type(self, account: Account, start: datetime, fate: Stage) -> Deal.Type | None:
        """What kind of deal this account can have, if any."""
        won = fate == Stage.CLOSED_WON
        if account.type == Account.Type.CUSTOMER:
            if account.created_at < self._now - A_YEAR:
                if account.created_at < start - A_YEAR and account.pk not in self._renewing and chance(0.4):
                    self._renewing.add(account.pk)
                    return Deal.Type.RENEWAL
                return Deal.Type.EXPANSION
            if not won or account.pk in self._landed:
                return None
            self._landed.add(account.pk)
        elif won and account.type != Account.Type.PARTNER:
            return None
        return Deal.Type.NEW_BUSINESS

    def _deal(self, account: Account, at: datetime, kind: Deal.Type) -> Deal:
        deal: Deal = DealFactory.build(account=account, created_at=at, type=kind, stage=Stage.PROSPECTING)
        return self._rows.add(deal)
