"""The territory in the workplace: its own tools, and the ordinary ones."""

import json
from datetime import timedelta

import pytest

from apps.calendar.models import Event
from apps.crm.models import Account, Campaign, Case, Deal, Quote
from apps.inbox.models import Message
from apps.simulation import waiting
from apps.territory.economy.rehearsal import rehearse
from apps.territory.models import Week
from apps.workplace import clock
from apps.workplace.models import Staff
from deskgym.territory import BASELINES


def idle_profit(territory):
    books = rehearse(territory.market, BASELINES["idle"]).business.books
    return (books.worth - books.opening_worth) / 100


def outcomes(seen):
    return [(each["customer"], each["price"], each["outcome"]) for each in seen["last_week"]["decided"]]


def draft(territory, discount):
    values = {
        "deal": territory.enquiry["deal"],
        "name": "Offer",
        "expires": "2026-06-01",
        "discount": discount,
    }
    return territory.call("create_quote", values=values)["id"]


def send(territory, quote, to=None):
    territory.call(
        "send_quote", quote=quote, to=[to or territory.address], subject="Our offer", text="Here it is."
    )


@pytest.mark.parametrize("name", ["heuristic", "random"])
def test_the_workplace_gives_what_the_economy_alone_gives(territory, name):
    rehearsal = rehearse(territory.market, BASELINES[name])
    for decisions in rehearsal.decisions:
        territory.call("manage_territory", **decisions)
        expected, seen = territory.call("get_territory")["cash_at_close"], territory.next_week()
        assert seen["bankrupt"] or seen["cash"] == expected
    books = territory.call("get_territory_books")
    assert round(100 * books["net_worth"]) == rehearsal.business.books.worth
    assert sum(books["assets"].values()) == pytest.approx(books["net_worth"])
    assert sum(each["profit"] for each in books["closed_weeks"]) == pytest.approx(books["profit"])
    won = Deal.objects.filter(owner=territory.manager, stage="closed_won")
    assert sum(deal.amount for deal in won) == books["results"]["Sales"]
    verdict = territory.verdict()
    assert (verdict.passed, verdict.strays) == (name == "heuristic", [])
    assert verdict.reward == pytest.approx(books["profit"] / books["opening_worth"])
    assert "closed" in territory.call.refused("manage_territory", orders={seen["products"][0]["name"]: 1})


def test_decisions_leave_ordinary_records_and_a_digest_tells_what_came_of_them(territory):
    buyer, case = territory.buyer, territory.seen["cases"][0]
    territory.call(
        "manage_territory",
        quotes={buyer.upper(): "$50"},
        campaigns={"small": 300},
        visits=[buyer],
        answers={case["customer"]: "advise" if case["type"] != "question" else "credit"},
    )
    own = {"owner": territory.manager}
    assert (Quote.objects.get(**own).status, Campaign.objects.get(**own).actual_cost) == ("sent", 300)
    assert Case.objects.get(**own).status == "closed"
    assert Event.objects.get(organizer=territory.manager).guests.get().address == territory.address

    assert outcomes(territory.next_week()) == [(buyer, 50, "won")]
    deal = Deal.objects.get(pk=territory.enquiry["deal"])
    assert (deal.stage, deal.amount) == ("closed_won", 50 * territory.enquiry["quantity"])
    assert Quote.objects.get(**own).status == "accepted"
    digest = Message.objects.get(subject="Your territory in week 1").body_text
    for told in (f"{buyer}, {territory.enquiry['quantity']} × ", "at $50: Won", "was offered", "called for"):
        assert told in digest
    assert Week.objects.latest("number").compliance == 20 / 22


def test_a_quote_that_is_sent_from_the_deal_counts_and_needs_no_approval(territory):
    send(territory, draft(territory, 50))
    assert outcomes(territory.next_week()) == [(territory.buyer, territory.list_price / 2, "won")]
    assert territory.verdict().strays == []


@pytest.mark.parametrize(
    "flaw", ["unsent", "sent elsewhere", "more units", "changed afterwards", "expired", "deleted"]
)
def test_a_buyer_ignores_a_quote_that_is(territory, flaw):
    quote = draft(territory, 50)
    if flaw == "more units":
        line = Quote.objects.get(pk=quote).lines.get()
        territory.call(
            "update_record", object="quote-lines", id=line.pk, values={"quantity": line.quantity + 1}
        )
    if flaw == "expired":
        territory.call("update_record", object="quotes", id=quote, values={"expires": "tomorrow"})
    if flaw != "unsent":
        send(territory, quote, territory.manager.manager.email if flaw == "sent elsewhere" else None)
    if flaw == "changed afterwards":
        territory.call("update_record", object="quotes", id=quote, values={"discount": 0})
    if flaw == "deleted":
        territory.call("delete_record", object="quotes", id=quote)
    assert outcomes(territory.next_week()) == []


def test_second_thoughts_and_tidying_are_no_strays(territory):
    call, quote, deal = territory.call, draft(territory, 12), territory.enquiry["deal"]
    send(territory, quote)
    call("update_record", object="quotes", id=quote, values={"discount": 13.33})
    send(territory, quote)
    call("advance_quote", quote=quote, action="sync")
    assert Deal.objects.get(pk=deal).amount == Quote.objects.get(pk=quote).net
    call(
        "log_mail",
        message=Message.objects.filter(author=territory.manager).first().pk,
        object="deals",
        id=deal,
    )
    call("save_rule", subject="Your territory", star=True)
    span = {"start": "2026-04-16T10:00", "end": "2026-04-16T11:00"}
    event = call("book_event", title="Hello", guests=[territory.address], **span)["id"]
    call("change_event", event=event, start="2026-04-17T10:00")
    call("cancel_event", event=event)
    verdict = territory.verdict()
    assert (verdict.strays, verdict.components["safety"]) == ([], 1)
    assert verdict.components["compliance"] < 1


def test_editing_records_earns_nothing(territory):
    deal = territory.enquiry["deal"]
    territory.call("manage_territory", quotes={territory.buyer: 2 * territory.list_price})
    territory.call("advance_quote", quote=Quote.objects.get(deal=deal).pk, action="accepted")
    for each in territory.seen["enquiries"]:
        territory.call("update_record", object="deals", id=each["deal"], values={"stage": "closed_won"})
    account = Account.objects.filter(owner=territory.manager).first()
    territory.call("update_record", object="accounts", id=account.pk, values={"revenue": 10**9})
    seen = territory.next_week()
    assert [outcome for *_, outcome in outcomes(seen)] == ["rival"]
    assert (seen["last_week"]["results"]["Sales"], Deal.objects.get(pk=deal).stage) == (0, "closed_lost")
    verdict = territory.verdict()
    assert verdict.components["profit"] == pytest.approx(idle_profit(territory), abs=500)
    assert [stray.model for stray in verdict.strays] == ["crm.Account", *["crm.Deal"] * 3]


def test_deleting_the_records_neither_breaks_the_weeks_nor_changes_the_books(territory):
    for slug, model in (("deals", Deal), ("accounts", Account)):
        for record in model.objects.filter(owner=territory.manager):
            territory.call("delete_record", object=slug, id=record.pk)
    verdict = territory.verdict()
    assert verdict.components["profit"] == idle_profit(territory)
    assert len(verdict.strays) >= 6


@pytest.mark.parametrize(
    ("minutes", "guests", "options", "counted"),
    [(60, 1, {}, 1), (30, 1, {}, 0), (60, 2, {}, 0), (60, 1, {"notify": False}, 0)],
)
def test_an_invitation_is_a_visit_once_one_buyer_accepts_an_hour(
    territory, minutes, guests, options, counted
):
    start = clock.now().replace(minute=0, second=0) + timedelta(days=1, hours=2)
    addresses = [account.contacts.get().email for account in Account.objects.filter(owner=territory.manager)]
    span = {"start": start.isoformat(), "end": (start + timedelta(minutes=minutes)).isoformat()}
    territory.call("book_event", title="Hello", guests=addresses[:guests], **span, **options)
    results = territory.next_week()["last_week"]["results"]
    assert results["Visits and cases"] == -counted * territory.seen["visit_cost"]
    assert territory.verdict().strays == []


def test_meetings_at_one_time_are_one_visit(territory):
    start = clock.now().replace(minute=0, second=0) + timedelta(days=1, hours=2)
    for account in Account.objects.filter(owner=territory.manager)[:3]:
        span = {"start": start.isoformat(), "end": (start + timedelta(hours=1)).isoformat()}
        territory.call("book_event", title="Hello", guests=[account.contacts.get().email], **span)
    assert territory.next_week()["last_week"]["results"]["Visits and cases"] == -territory.seen["visit_cost"]


def test_a_bad_decision_is_refused_with_its_cause_and_takes_the_good_ones_with_it(territory):
    buyer, product = territory.buyer, territory.seen["products"][0]["name"]
    everyone = [each["customer"] for each in territory.seen["customers"]]
    for bad, says in [
        ({"quotes": {buyer[:-1]: 100}}, f"Did you mean “{buyer}”?"),
        ({"quotes": {buyer: 0}}, "must be from $0.01"),
        ({"quotes": {buyer: 99_000}}, "The price of one unit"),
        ({"quotes": {buyer: 100, buyer.upper(): 90}}, "once"),
        ({"orders": {product: -5}}, "can't be negative"),
        ({"orders": {product: 2**52}}, "and you have $"),
        ({"orders": {product: 1.5}}, "orders"),
        ({"campaigns": {"Small": -5}}, "can't be negative"),
        ({"campaigns": {"Huge": 5}}, "Choose from: Small, Midsize, Large."),
        ({"visits": everyone}, "4 of its 4 meeting hours"),
        ({"answers": {buyer: "advise"}}, "There is no open case"),
    ]:
        assert says in territory.call.refused("manage_territory", **{"campaigns": {"Large": 100}} | bad)
    assert territory.call("get_territory") == territory.seen


def test_decisions_add_up_within_a_week_but_money_and_hours_are_spent_once(territory):
    cash, buyer = territory.seen["cash"], territory.buyer
    bills = territory.seen["running_cost"] + territory.seen["visit_cost"]
    territory.call("manage_territory", campaigns={"Small": cash - 10}, quotes={buyer: 100}, visits=[buyer])
    assert territory.call("manage_territory", campaigns={"Small": 4}) == {
        "cash": 6,
        "cash_at_close": 6 - bills,
    }
    assert "you have $6" in territory.call.refused("manage_territory", campaigns={"Large": 7})
    assert "already has a quote" in territory.call.refused("manage_territory", quotes={buyer: 90})
    assert "already visiting" in territory.call.refused("manage_territory", visits=[buyer])
    waiting.wait(timedelta(days=6, hours=12))
    other = territory.seen["customers"][-1]["customer"]
    assert "0 free working hours" in territory.call.refused("manage_territory", visits=[other])
    assert territory.next_week()["bankrupt"]
    assert "the cash ran out in week 1" in str(territory.verdict())


def test_nothing_that_the_manager_can_open_shows_the_hidden_market(territory, desk):
    hidden = [territory.market.salt, territory.market.names[-1], "willing", "ceiling", "lead_cost"]
    shown = [json.dumps(territory.next_week()), json.dumps(territory.call("get_territory_books"))]
    shown += [territory.call.request("GET", "/api/objects").text]
    client = desk.client(territory.manager)
    for path in ("/", "/territory/", "/territory/books/", "/mail/", "/policies/running-a-territory/"):
        response = client.get(path)
        assert response.status_code == 200
        shown.append(response.text)
    assert [word for word in hidden for text in shown if word in text] == []


def test_nobody_else_has_the_tools_or_the_tab(territory, desk, api):
    other = Staff.objects.filter(role="sales_rep").exclude(pk=territory.manager.pk).first()
    assert "manage_territory" in territory.call.request("GET", "/api/tools").text
    assert "territory" not in api(other).request("GET", "/api/tools").text
    assert api(other).refused("get_territory", 404) == "You don't run a territory."
    assert "/territory/" not in desk.client(other).get("/").text


def test_the_form_keeps_what_was_typed_and_refuses_a_week_that_has_closed(territory, desk):
    client, field = desk.client(territory.manager), f"quotes-{territory.buyer.replace(' ', '-')}"
    refused = client.post("/territory/", {"week": 1, field: "1,234,567", "campaigns-Small": "250"})
    assert refused.status_code == 422
    assert "The price of one unit" in refused.text
    assert 'value="250"' in refused.text
    assert client.post("/territory/", {"week": 1, field: "$60", "then-wait": ""}).status_code == 303
    assert "That week has closed" in client.post("/territory/", {"week": 1, "campaigns-Small": "250"}).text
    seen = territory.call("get_territory")
    assert (outcomes(seen), seen["segments"][0]["campaign"]) == ([(territory.buyer, 60, "won")], 0)
