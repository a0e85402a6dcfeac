"""What any CRM gathers over the years, besides duplicates: namesakes, leavers and names in other scripts."""

from datetime import timedelta

from apps.crm.models import Account, Contact
from seeds.company.inbox_post import Turn
from seeds.company.mailroom import Mailroom
from seeds.company.office import in_office
from seeds.company.plan import Plan
from seeds.dice import dice, pick
from seeds.factories.crm import ContactFactory, address_of
from seeds.factories.inbox import framed, worded
from seeds.stock import stock


def make_mess(plan: Plan) -> None:
    room, texts = Mailroom(plan), stock("company/mess")
    long_ago = room.now - timedelta(days=120)
    accounts = list(Account.objects.filter(created_at__lt=long_ago).select_related("owner"))

    for contact in dice().sample(list(Contact.objects.all()), 6 * plan.size):
        elsewhere = pick([each for each in accounts if each.pk != contact.account_id])
        room.rows.add(
            ContactFactory.build(
                account=elsewhere, first_name=contact.first_name, last_name=contact.last_name
            )
        )

    def someone(account: Account, **given: object) -> Contact:
        since = in_office(
            max(account.created_at, long_ago - timedelta(days=dice().randint(5, 300))), plan.zone
        )
        made: Contact = ContactFactory.build(account=account, created_at=since, **given)
        return room.rows.add(made)

    for person in texts["other_scripts"]:
        account = pick(accounts)
        latin = person["latin"].split()
        contact = someone(
            account,
            first_name=person["first"],
            last_name=person["last"],
            email=address_of(latin[0], latin[1], account),
            description=f"Written {person['latin']} in Latin letters.",
        )
        us, them = room.writers[account.owner_id], room.customer(contact)
        start = room.now - timedelta(days=dice().uniform(8, 100))
        room.play(person, us, them, room.moments(person, us, them, start), {"account": account.name})

    # Their records still say that they work there. Only the answer to our last mail says otherwise.
    for account in dice().sample(accounts, 5 * plan.size):
        us, them = room.writers[account.owner_id], room.customer(someone(account))
        at = in_office(room.now - timedelta(days=dice().uniform(30, 100)), us.zone)
        values = {"account": account.name, "first": them.first_name}
        asking = framed(worded(pick(texts["checking_in"]), values), to=them.first_name, me=us.first_name)
        gone = Turn(
            them, [us], worded(pick(texts["left"]), values), at + timedelta(seconds=3), automatic=True
        )
        room.post.thread(worded(texts["subject"], values), [Turn(us, [them], asking, at), gone])
    room.rows.flush()
