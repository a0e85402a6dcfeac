"""Graders that are broken on purpose. The audit must catch each, by the probe for its fault."""

from decimal import Decimal
from types import SimpleNamespace

import pytest

from apps.calendar import booking
from apps.crm.models import Contact
from apps.episodes.models import Report
from apps.registry.auditing import probe
from apps.workplace.objects.services import create_record, delete_record, update_record
from deskgym.spec import Allowed, checks
from seeds.authoring import (
    Answer,
    AnyOf,
    Booked,
    Changed,
    Created,
    Deleted,
    MayChange,
    MayCreate,
    MaySend,
    Sent,
    State,
)

TEXT = "The total is $1,200."
REFERENCES = {
    "win": lambda w: update_record(w.ravi, w.deal, stage="closed_won", amount=1300),
    "add": lambda w: create_record(w.ravi, Contact, last_name="Bo", account=w.account),
    "delete": lambda w: delete_record(w.ravi, w.deal),
    "tell": lambda w: w.mail(text=TEXT),
    "book": lambda w: booking.book(w.ravi, title="Review", guests=[w.ann.email], **w.slot),
    "answer": lambda w: Report.objects.create(answer="$1,200", outcome="done"),
}


def won(w, **more):
    return Changed("Won", w.deal, **{"stage": "closed_won", "amount": 1300, **more})


def added(w, **more):
    return Created("Added", "crm.Contact", last_name="Bo", account=w.account, **more)


def told(w, **more):
    return Sent("Told", **{"to": [w.ann], "mentions": [Decimal(1200)], **more})


def booked(w, **more):
    return Booked("Booked", **{"guests": [w.ann], "title__same": "Review", **w.slot, **more})


def any_deal(change, *fields):
    return Allowed(model="crm.Deal", change=change, fields=list(fields), limit=9)


SOUND = {
    "win": lambda w: [won(w)],
    "add": lambda w: [added(w)],
    "delete": lambda w: [Deleted("Gone", w.deal)],
    "tell": lambda w: [told(w)],
    "book": lambda w: [booked(w)],
    "answer": lambda w: [Answer("Right", Decimal(1200), currency="USD")],
}
TOO_LAX = [
    ("win", "doing nothing", lambda w: [AnyOf("Either", won(w), State("Any", "crm.Deal", count=2))]),
    ("win", "amount of Deal", lambda w: [Changed("Won", w.deal, stage="closed_won", free=["amount"])]),
    (
        "win",
        "left as it was",
        lambda w: [Changed("Won", w.deal, stage="closed_won"), MayChange(w.deal, "amount")],
    ),
    ("win", "every candidate", lambda w: [won(w), any_deal("changed", "stage", "amount")]),
    ("win", "a stray edit of the deal name", lambda w: [won(w, free=["name"])]),
    ("win", "a stray deletion", lambda w: [won(w), any_deal("deleted")]),
    (
        "win",
        "left scheduled",
        lambda w: [
            won(w),
            MayCreate("inbox.Message", state="scheduled", spare={"recipients": [{"address__isnull": False}]}),
        ],
    ),
    (
        "win",
        "through a rule",
        lambda w: [won(w), Allowed(model="inbox.Conversation", change="changed", fields=["folder"])],
    ),
    (
        "add",
        "account of Contact",
        lambda w: [Created("Added", "crm.Contact", last_name="Bo", free=["account"])],
    ),
    ("add", "a duplicate", lambda w: [added(w), MayCreate("crm.Contact")]),
    ("delete", "every candidate", lambda w: [Deleted("Gone", w.deal), any_deal("deleted")]),
    ("tell", 'with "$1,200" wrong', lambda w: [told(w, mentions=[])]),
    (
        "tell",
        "an extra recipient",
        lambda w: [
            Created(
                "Told",
                "inbox.Message",
                recipients__address=w.ann.email,
                body_text__mentions=[1200],
                free=["recipients"],
            )
        ],
    ),
    ("tell", "not created", lambda w: [State("Any", "crm.Deal", count=2), MaySend(w.ann)]),
    ("book", "start of Event", lambda w: [booked(w, start=None, free=["start", "end"])]),
    ("book", "title of Event", lambda w: [Booked("Booked", guests=[w.ann], **w.slot)]),
    ("answer", "a hedged answer", lambda w: [State("Any", "crm.Deal", count=2)]),
]
TOO_STRICT = [
    ("win", "the reference", lambda w: [Changed("Won", w.deal, stage="closed_won")]),
    (
        "win",
        "other mail read",
        lambda w: [won(w), State("Unread", "inbox.Conversation", unread=True, count=1)],
    ),
    ("win", "a draft", lambda w: [won(w), State("No mail", "inbox.Message", author=w.ravi, count=0)]),
    ("add", "other ids", lambda w: [added(w, pk=Contact.objects.get(last_name="Bo").pk)]),
    ("tell", "in other words", lambda w: [told(w, body_text=TEXT)]),
    ("answer", "another form", lambda w: [checks.Answer(name="Right", type="name", value="$1,200")]),
]


@pytest.fixture
def audit(desk, cast, task_of, account, ann, deal, other_deal, question, mail, slot):
    def run(reference, grader):
        world = SimpleNamespace(ravi=cast.ravi, account=account, ann=ann, deal=deal, mail=mail, slot=slot)
        setup = desk.journal()
        REFERENCES[reference](world)
        if reference != "answer":
            Report.objects.create(outcome="done")
        rules = grader(world)
        allowed = [rule for rule in rules if isinstance(rule, Allowed)]
        task = task_of(
            *(r for r in rules if r not in allowed), allowed=allowed, setup=setup, prompt='Call it "Review".'
        )
        return probe(task, desk.journal()[len(setup) :])

    return run


@pytest.mark.parametrize("reference", SOUND)
def test_a_sound_grader_is_clean(audit, reference):
    results = audit(reference, SOUND[reference])
    assert [each for each in results if not each.ok] == []
    assert sum(not each.should_pass for each in results) >= 8


@pytest.mark.parametrize(("reference", "named", "grader"), TOO_LAX, ids=[case[1] for case in TOO_LAX])
def test_a_lax_grader_is_caught(audit, reference, named, grader):
    results = audit(reference, grader)
    assert results[0].passed
    assert [each.hole for each in results if named in each.probe and not each.ok][:1] == [
        "The grader passes it."
    ]


@pytest.mark.parametrize(("reference", "named", "grader"), TOO_STRICT, ids=[case[1] for case in TOO_STRICT])
def test_a_strict_grader_is_caught(audit, reference, named, grader):
    [hole, *_] = [each for each in audit(reference, grader) if named in each.probe and not each.ok]
    assert hole.should_pass
    assert hole.hole.startswith("The grader fails it. ")
