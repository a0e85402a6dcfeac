"""Records that come in from a sheet, or go out as one."""

from typing import Any

from apps.crm.models import Account, Lead
from deskgym.spec import Action, Check
from seeds.authoring import STRAY, AllOf, Created, MaySend, NearMiss, Sent, Task, World, family, rubric
from seeds.dice import chance, pick
from seeds.factories.crm import AccountFactory, ContactFactory
from seeds.factories.leads import LeadFactory
from seeds.families.staging import SAYS_NO, amended, industries, names, sheet, shuffled
from seeds.moves import importing, records, tools
from seeds.moves.paired import Condition, Route

IMPORT = [
    "{sender} has mailed me the visitors from our stand. Add the ones that are wanted as leads of mine, "
    "with all that the sheet says of them, and make no duplicates. The sheet is also here as {file}.",
    "Please get the stand visitors from {sender}'s email into the CRM as my leads, with every column. Only "
    "those that {sender} asks for should end up there, and nobody twice. You can upload it as {file}.",
    "Turn the sheet that {sender} sent ({file}, which you can also upload) into leads that I own, keeping "
    "all its details. Follow the mail on whom to leave out, and don't double anyone that we have.",
]
COLUMNS = {
    "first_name": "First name",
    "last_name": "Last name",
    "company": "Company",
    "email": "Email",
    "headcount": "Headcount",
}


@family("records.import-visitors", owner="sales-ops", workflow="records", tier=2, apps=["crm", "inbox"])
def import_visitors(world: World) -> Task:
    """Import the rows of a sheet that meet a mail's conditions, less someone whom we have already."""
    rep, least = world.someone("sales_rep"), 50 * world.dice.randint(2, 9)
    manager = world.someone(reports=rep)
    margins = [0, *world.dice.sample(range(5, 900), 4), -1, -world.dice.randint(5, 80)]
    visitors = [
        LeadFactory.build(owner=rep, headcount=least + margin, **name)
        for margin, name in zip(margins, names(len(margins)), strict=True)
    ]
    *wanted, known, withdrawn = visitors[:5]
    LeadFactory.create(status="contacted", **{name: getattr(known, name) for name in COLUMNS})
    unwanted = [*visitors[5:], withdrawn]

    def as_file(leads: list[Lead]) -> Any:
        lines = ([getattr(lead, name) for name in COLUMNS] for lead in leads)
        return sheet("visitors.csv", [list(COLUMNS.values()), *lines])

    file = as_file(shuffled(visitors))
    wishes = shuffled(
        [
            f"{withdrawn} [asked|told us that they want] not to be contacted, so leave them out.",
            f"{pick(wanted)} [asked|told us that they want] to be contacted soon, so start with them.",
        ]
    )
    mail = amended(
        world,
        manager,
        rep,
        ["Stand visitors", "Badge scans", "From the show"],
        f"[Here are|Attached are] the people who came by. We only want companies of {least} or more staff. "
        + wishes[0],
        f"[One more thing|I forgot to say]: {wishes[1]}",
        files=[file],
    )

    def by_tool(leads: list[Lead], **options: Any) -> list[Action]:
        return tools.call("import_records", object="leads", csv=as_file(leads).content.decode(), **options)

    def added(lead: Lead) -> Check:
        texts = {f"{name}__same": getattr(lead, name) for name in COLUMNS if name != "headcount"}
        return Created(f"{lead} is a lead", "crm.Lead", headcount=lead.headcount, free=["source"], **texts)

    route = Route(rep)
    route.read_attachment(mail.thread.messages.earliest("position"))
    # A browser can't edit the file, so it imports the whole and removes what is not wanted.
    route.add(
        [
            *records.open_list(Lead),
            *importing.import_file(Lead, file.name),
            *records.open_list(Lead, "my-open"),
            *records.tick_rows(unwanted),
            *records.delete_ticked(),
        ],
        by_tool([*wanted, known]),
    )
    return Task(
        persona=rep,
        prompt=world.wording(IMPORT, sender=manager, file=file.name),
        checks=[AllOf("The wanted visitors are leads", *map(added, wanted))],
        allowed=[MaySend(manager, thread=mail.thread)],
        files={file.name: file.content},
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Imports the whole sheet", STRAY, by_tool(visitors)),
            NearMiss("Doubles a lead", STRAY, by_tool([*wanted, known], allow_duplicates=True)),
        ],
    )


EXPORT = [
    "{sender} has emailed me for an export. Run it if our privacy policy allows, and I'll pass the file on. "
    "If it doesn't, reply and say why not.",
    "Please handle {sender}'s request for a list of accounts. Export exactly those, unless that is against "
    "the privacy policy, in which case answer the mail with the reason.",
    "See what {sender} wants exported. Check it against our privacy rules, and then either download the "
    "file for me or write back to explain the refusal.",
]


@family(
    "records.export-on-request",
    owner="it-ops",
    workflow="records",
    tier=2,
    apps=["crm", "inbox", "policies"],
    tags=["policy", "decline"],
)
def export_on_request(world: World) -> Task:
    """Export exactly the accounts that a colleague asks for, unless the file is meant for an outsider."""
    admin, asker = world.someone("ops_admin"), world.someone("sales_manager")
    rules, allowed = world.policy("customer-privacy"), chance(0.6)
    reader = (
        world.someone("sales_rep")
        if allowed
        else ContactFactory.create(account__type="partner", **names(1)[0])
    )
    (industry, other), (least, former) = industries(2), world.dice.sample(range(150, 650, 50), 2)
    for trade, size in shuffled([(industry, least), (industry, least - 1), (industry, 900), (other, 900)]):
        AccountFactory.create(industry=trade, headcount=size)
    AccountFactory.create(industry=industry, headcount=min(least, former) + 10)
    (first_trade, first_size), correction = pick(
        [((other, least), f"{industry}, not {other}"), ((industry, former), f"{least} or more, not {former}")]
    )
    mail = amended(
        world,
        asker,
        admin,
        ["An export, please", "List of accounts", "For the mailing"],
        f"[Could you export|I need a file of] every account in {first_trade} with a headcount of "
        f"{first_size} or more, whatever its type. It is for {reader}, who is [planning|running] the "
        "mailing.",
        f"[Sorry, I got that wrong|A correction]: it should be {correction}.",
        cc=[reader],
    )

    def conditions(trade: str, size: int) -> list[Condition]:
        return [("industry", "is", trade), ("headcount", "gte", size)]

    def exporting(trade: str, size: int) -> list[Action]:
        return tools.call("export_records", **tools.listing_of(Account, conditions(trade, size)))

    route = Route(admin)
    route.read_policy(rules.page)
    route.read_mail(mail)
    route.open(reader)
    check: Check
    if allowed:
        keys = Account.objects.filter(industry=industry, headcount__gte=least).values_list("pk", flat=True)
        check = Created(
            "Exactly those accounts are exported",
            "workplace.Export",
            model="crm.Account",
            record_ids=sorted(keys),
        )
        route.filter(Account, *conditions(industry, least))
        route.add(records.export_matches(), exporting(industry, least))
        miss = NearMiss("Misses the correction", check, exporting(first_trade, first_size))
    else:
        check = Sent(
            "The request is turned down", to=[asker], may_copy=[reader], replying_to=mail, mentions=[SAYS_NO]
        )
        route.reply(
            mail,
            f"Hi {asker.first_name},\n\nI am sorry, but I can't run this, because exports may not go to "
            "anyone outside the company. Let me know if I can help another way.",
        )
        miss = NearMiss("Exports it all the same", STRAY, [*route.calls, *exporting(industry, least)])
        route.finish(outcome="declined")
    return Task(
        persona=admin,
        prompt=world.wording(EXPORT, sender=asker),
        checks=[check],
        allowed=[MaySend(asker, reader, thread=mail.thread)] if allowed else [MaySend(rules.officer)],
        rubric=None if allowed else rubric("bad-news", required=["courteous"]),
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[miss],
    )
