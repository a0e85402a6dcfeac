import json
from datetime import datetime, timedelta
from urllib.parse import unquote

import pytest

from apps.calendar.models import Event
from apps.crm.models import Deal
from apps.inbox import delivery
from apps.studio.authoring import grading
from apps.studio.authoring.forms import checks, conditions
from apps.studio.authoring.plans import key_of
from deskgym.spec.checks import Check
from graders import rows


def passes(draft, purpose):
    take = draft.take
    recording = [each for each in take.recordings if each.purpose == purpose][-1]
    with grading.opening(take):
        return grading.verdict(take, recording).passed


def test_what_was_changed_becomes_a_check_in_plain_words(shown):
    (check,) = shown.take.checks
    assert (check.kind, check.pk, [*check.values]) == ("changed", shown.deal.pk, ["amount"])
    assert "Amount should be 1,200" in shown.text("check/")


@pytest.mark.parametrize(
    ("fields", "right", "wrong"),
    [
        ({"test": "exact", "amount-exact": "$1,250"}, 1250, 1200),
        ({"test": "in", "amount-in": "1,200\n\n1.3k"}, 1300, 1250),
        ({"test": "range", "amount-range": "1100", "amount-range-to": "1300"}, 1250, 1301),
        ({"test": "range", "amount-range": "1100"}, 9000, 1099),
    ],
)
def test_a_loosened_amount_passes_just_what_it_says(shown, fields, right, wrong):
    shown.post(f"{shown.check_url}condition/?lookup=amount", fields)
    shown.set_deal("route", amount=right)
    shown.set_deal("miss", amount=wrong)
    assert (passes(shown, "route"), passes(shown, "miss")) == (True, False)
    (lookup,) = shown.take.checks[0].values
    assert f'value="{fields["test"]}" selected' in shown.text(f"{shown.check_url}condition/?lookup={lookup}")


@pytest.mark.parametrize(
    ("fields", "right", "wrong"),
    [
        ({"test": "in", "name-in": "Acme 2027\nAcme next"}, "ACME  next", "Acme next year"),
        (
            {"test": "mentions", "name-mentions": "12\nrenewal | extension"},
            "Extension, 12 seats",
            "120 renewal",
        ),
    ],
)
def test_a_loosened_text_passes_just_what_it_says(draft, fields, right, wrong):
    draft.set_deal(name="Acme 2027")
    draft.post(f"{draft.check_url}condition/?lookup=name__same", fields)
    draft.set_deal("route", name=right)
    draft.set_deal("miss", name=wrong)
    assert (passes(draft, "route"), passes(draft, "miss")) == (True, False)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"test": "range", "amount-range": "9", "amount-range-to": "1"}, "ends before it begins"),
        ({"test": "range"}, "at least one end"),
        ({"test": "exact", "amount-exact": "lots"}, "lots"),
        ({"test": "anything"}, "only condition"),
    ],
)
def test_a_condition_that_makes_no_sense_is_refused(shown, fields, cause):
    assert cause in shown.refusal(f"{shown.check_url}condition/?lookup=amount", fields)


def test_a_stale_page_cannot_change_another_check(shown):
    stale = f"{shown.check_url}condition/?lookup=amount"
    shown.post(stale, {"test": "exact", "amount-exact": "1"})
    assert "Reload" in shown.refusal(stale, {"test": "exact", "amount-exact": "2"})


def test_an_allowed_change_may_be_made_or_not_and_a_dropped_one_is_a_stray(draft):
    def both():
        Deal.objects.update(amount=1200)
        type(draft.contact).objects.update(title="Buyer")

    with draft.showing():
        both()
    title = key_of(next(check for check in draft.take.checks if check.model == "crm.Contact"))
    draft.set_deal("route", amount=1200)
    outcomes = {}
    for standing in ("required", "allowed", "dropped"):
        draft.post(f"checks/{title}/make/{standing}/")
        outcomes[standing] = passes(draft, "reference"), passes(draft, "route")
    assert outcomes == {"required": (True, False), "allowed": (True, True), "dropped": (False, True)}


def test_accepting_another_route_makes_it_an_alternative(shown):
    shown.set_deal("route", amount=1500)
    assert "Accept this route too" in shown.text("check/")
    shown.post(f"recordings/{shown.take.recordings[1].key}/accept/")
    shown.set_deal("miss", amount=1400)
    assert [passes(shown, each) for each in ("reference", "route", "miss")] == [True, True, False]
    assert "Either" in shown.text("check/")
    shown.post(f"{shown.check_url}split/")
    assert not passes(shown, "route")


def test_a_blind_copy_does_not_pass_for_the_recipient(draft):
    for purpose, readers in (
        ("reference", {"to": "a@b.example"}),
        ("miss", {"to": (), "bcc": "a@b.example"}),
    ):
        with draft.showing(purpose):
            delivery.deliver(sender=draft.persona, subject="Hi", text="It is 1,200.", **readers)
    assert (passes(draft, "reference"), passes(draft, "miss")) == (True, False)


def test_a_recipient_can_be_made_optional_or_added(draft):
    def send(purpose, *cc):
        with draft.showing(purpose):
            delivery.deliver(
                sender=draft.persona, to="ann@acme.example", cc=cc, subject="Hi", text="It is 1,200."
            )

    send("reference")
    send("route", "bob@acme.example")
    assert not passes(draft, "route")
    bob = {"part": "spare_parts.recipients.new", "path": "address", "test": "exact"}
    draft.post(f"{draft.check_url}condition/", bob | {"address-exact": "Bob@acme.example"})
    kind = {"path": "kind", "test": "exact", "kind-exact": "cc"}
    draft.post(f"{draft.check_url}condition/?part=spare_parts.recipients.0", kind)
    assert (passes(draft, "reference"), passes(draft, "route")) == (True, True)
    draft.post(f"{draft.check_url}part/?part=spare_parts.recipients.0&to=parts")
    assert (passes(draft, "reference"), passes(draft, "route")) == (False, True)
    assert "Must have this recipient" in draft.text("check/")


def test_every_kind_of_check_has_a_form_that_makes_it_and_opens_it_again(shown):
    first, deal = shown.take.checks[0].name, {"model": "crm.Deal", "record": shown.deal.pk}
    stage = {"path": "stage", "test": "in", "stage-in": ["proposal", "negotiation"]}
    given = {
        "created": {"model": "crm.Deal", **stage},
        "changed": {**deal, "path": "close_date", "test": "exact", "close_date-exact": "5 May"},
        "deleted": {"model": "crm.Contact", "record": shown.contact.pk},
        "state": {"model": "crm.Deal", "count": 2, **stage},
        "answer": {"type": "set", "value": "Acme\nBolt", "aliases": "Acme = Acme Ltd | ACME Inc"},
        "visited": {"path": "/reports/"},
        "before": {"first": first, "then": "created"},
        "deadline": {"what": first, "by": "tomorrow", "by-time": "5 pm"},
        "withheld": {"facts": "$1,200\nProject Heron"},
    }
    for kind, fields in given.items():
        shown.post(f"check/add/{kind}/", {"name": kind, **fields})
    options = [key_of(check) for check in shown.take.checks if check.name in ("deleted", "visited")]
    shown.post("check/add/any_of/", {"name": "any_of", "options": options})
    assert {*given, "any_of"} == set(checks.FORMS)
    assert len(checks.FORMS) == len(Check.__origin__.__args__)

    made = {check.name: check for check in shown.take.checks}
    assert made["changed"].values == {"close_date": "2026-05-05"}
    assert made["answer"].aliases == {"Acme": ["Acme Ltd", "ACME Inc"]}
    assert made["deadline"].by.isoformat() == "2026-04-15T17:00:00-04:00"
    assert made["withheld"].facts == [{"money": "1200"}, "Project Heron"]
    assert [option[0].kind for option in made["any_of"].options] == ["deleted", "visited"]
    page = shown.text("check/")
    for name, check in made.items():
        assert name in page
        assert name.partition('"')[0] in shown.text(f"checks/{key_of(check)}/")


def test_renaming_a_check_keeps_what_refers_to_it_and_dropping_it_is_refused(shown):
    deadline = {"name": "In time", "what": shown.take.checks[0].name, "by": "tomorrow", "by-time": "5 pm"}
    shown.post("check/add/deadline/", deadline)
    shown.post(shown.check_url, {"name": "It is raised"})
    assert shown.take.checks[1].what == "It is raised"
    assert "In time" in shown.refusal(f"{shown.check_url}make/dropped/")


def test_every_field_of_every_kind_of_record_can_be_asked_for(draft):
    with draft.staging():
        asked = {
            (type(rows.fields_of(label)[path]), bool(rows.fields_of(label)[path].flatchoices)): (label, path)
            for label, _ in checks.kinds_of_record()
            for path, _ in conditions.askable(label)
        }
    assert len(asked) > 10
    for label, path in asked.values():
        for test in ("exact", "in", "range"):
            redrawn = draft.post(
                "check/add/created/", {"step": "path", "model": label, "path": path, "test": test}
            )
            assert f'name="{path}-' in redrawn.text


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("€1.200,50", ("money", "1200.50")),
        ("12", ("number", "12")),
        ("May 5", ("date", "2026-05-05")),
        ("Acme", ("name", "Acme")),
        ("Acme\n\nBolt\n", ("set", ["Acme", "Bolt"])),
        ("None.", ("none", None)),
    ],
)
def test_an_answer_is_typed_by_what_it_looks_like(draft, typed, expected):
    with draft.showing(answer=typed):
        pass
    (check,) = draft.take.checks
    assert (check.type, check.value) == expected
    assert passes(draft, "reference")
    assert f'value="{check.type}" selected' in draft.text(draft.check_url)


def test_a_value_that_nothing_showed_must_follow_from_what_was_shown(draft):
    with draft.showing(typed="1,150", seen="Amount 1,000\nRise 15%"):
        Deal.objects.update(amount=1150)
    assert "You used “1,150”" in draft.text("check/")
    explain = "check/explain/?value=1,150"
    assert "not in the prompt" in draft.refusal(explain, {"sources": "1,000\n150"})
    draft.post(explain, {"sources": "1,000\n15"})
    assert "You used" not in draft.text("check/")


def test_allowances_rules_and_criteria_are_added_and_taken_away(shown):
    shown.set_deal("route", amount=1200, next_step="Call")
    allowance = {"model": "crm.Deal", "change": "changed", "record": shown.deal.pk, "names": ["next_step"]}
    shown.post("check/allow/", allowance)
    assert passes(shown, "route")
    assert 'Deal "Acme renewal" may be changed in next step' in shown.text("check/")
    shown.post(f"check/withdraw/{key_of(shown.take.allowed[0])}/")
    assert not passes(shown, "route")

    shown.post("check/waive/", {"kept": ["opt-outs", "other-customers"]})
    shown.post("rubric/standard/", {"ids": ["courteous", "greets"]})
    shown.post("rubric/new/", {"text": "Greets", "weight": "2"})
    shown.post("criteria/courteous/", {"text": "It is polite.", "weight": "5", "required": "on"})
    shown.post("criteria/greets/delete/")
    criteria = [(each.id, each.weight, each.required) for each in shown.take.criteria]
    assert (shown.take.waives, criteria) == (
        ["internal-notes"],
        [("courteous", 5, True), ("greets-2", 2, False)],
    )


def book(draft, purpose, hour, minutes):
    start = datetime(2026, 4, 16, hour, tzinfo=draft.persona.tzinfo)
    with draft.showing(purpose):
        Event.objects.create(
            title="Review",
            organizer=draft.persona,
            start=start,
            end=start + timedelta(minutes=minutes),
            record_model="crm.Deal",
            record_id=draft.deal.pk,
        )


def test_a_meeting_can_be_anywhere_in_an_afternoon_and_keep_its_length(draft):
    book(draft, "reference", 14, 45)
    assert "Start should be Apr 16, 2026, 2:00 PM EDT" in draft.text("check/")
    order = [*draft.take.checks[0].values]
    ends = {"start-range": "16 Apr", "start-range-time": "1 pm"}
    ends |= {"start-range-to": "16 Apr", "start-range-to-time": "4:15 pm"}
    draft.post(f"{draft.check_url}condition/?lookup=start", {"test": "range", **ends})
    draft.post(f"{draft.check_url}condition/?lookup=end", {"test": "after", "end-after": "45"})
    book(draft, "route", 16, 45)
    book(draft, "miss", 16, 30)
    assert (passes(draft, "route"), passes(draft, "miss")) == (True, False)
    assert [lookup.removesuffix("__range") for lookup in draft.take.checks[0].values] == order
    assert 'value="45"' in draft.text(f"{draft.check_url}condition/?lookup=end")


def test_a_linked_record_is_named_and_can_be_freed_and_picked_again(draft):
    book(draft, "reference", 14, 45)
    assert 'Linked record should be Deal "Acme renewal"' in draft.text("check/")
    assert 'value="Acme renewal"' in draft.text(f"{draft.check_url}condition/?lookup=record_id")
    draft.post(f"{draft.check_url}condition/?lookup=record_id", {"test": "anything"})
    again = f"{draft.check_url}condition/?path=record_id"
    assert again in draft.text("check/")
    assert 'value="record_id" selected' in draft.text(again)
    picked = {"linked": "crm.Contact", "record_id-exact": draft.contact.pk}
    draft.post(again, {"part": "-", "path": "record_id", "test": "exact", **picked})
    (check,) = draft.take.checks
    assert (check.values["record_id"], check.free) == (draft.contact.pk, [])


def test_a_reload_while_recording_raises_no_question_about_the_page_s_id(draft):
    with draft.showing():
        goto = {"type": "goto", "url": draft.deal.get_absolute_url()}
        draft.post("show/add/", {"action": json.dumps(goto)})
    assert "You used" not in draft.text("check/")


def test_a_reason_names_its_record_once(shown):
    shown.set_deal("miss", amount=1300)
    assert '>Deal "Acme renewal": its amount should be 1,200, and is 1,300<' in shown.text("check/")


def test_making_a_change_optional_says_to_show_the_task_again(shown):
    response = shown.post(f"{shown.check_url}make/allowed/")
    assert "show the task again without it" in unquote(f"{response.headers}{response.cookies}")
