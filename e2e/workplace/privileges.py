"""Reads privileges.toml, and sets up the people and records that it speaks of."""

import json
import re
import tomllib
from dataclasses import dataclass, field
from datetime import timedelta
from functools import reduce
from pathlib import Path

from django.urls import get_resolver

from apps.calendar import booking
from apps.calendar.models import Holiday, Room
from apps.crm.models import ApprovalRule, CaseNote, CaseRule, LeadRule, ServiceTarget
from apps.inbox import logbook
from apps.inbox.models import Conversation, Mailbox, Message, Rule, Template
from apps.inbox.parts import File
from apps.policies.models import Category, Policy
from apps.workplace import clock
from apps.workplace.models import Blob, Dashboard, Notification, Queue, Report, SavedView, Staff, Upload
from apps.workplace.objects.declaration import OBJECTS
from e2e.workplace.crawling import ROLES, someone
from seeds.factories.crm import AccountFactory
from seeds.factories.inbox import MessageFactory

TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
KINDS = {kind.slug: kind for kind in OBJECTS.values()}
# A finished record is locked for everyone, which would say nothing about rights.
UNFINISHED = {"approvals": "pending", "leads": "new", "cases": "working", "quotes": "draft"}
FIXED = {
    "key": "nothing",
    "name": "read_audit_log",
    "number": 1,
    "picklist": "industry",
    "response": "yes",
    "rest": "nothing",
    "setting": "rooms",
}


@dataclass(frozen=True)
class Entry:
    method: str
    route: str
    who: str
    of: str = ""
    body: dict = field(default_factory=dict)
    status: int | None = None

    def request(self, subjects):
        """The path and the body."""
        subject = subjects.get(self.of)
        values = FIXED | {
            "object": self.of,
            "slug": getattr(subject, "slug", ""),
            "chart": subjects["chart"].pk,
        }
        path = re.sub(r"<\w+:(\w+)>", lambda m: str(values.get(m[1]) or subject.pk), self.route)
        body = json.dumps(self.body).replace('"$account"', str(subjects["accounts"].pk))
        body = body.replace('"$twin"', str(subjects["twin"].pk))
        return f"/{path.lstrip('^')}", json.loads(body.replace('"$id"', str(subject and subject.pk)))


def every_route(patterns=None, prefix=""):
    for each in patterns or get_resolver("apps.server.urls.world").url_patterns:
        if hasattr(each, "url_patterns"):
            yield from every_route(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def _lines(section):
    for key, stated in TABLE[section].items():
        methods, _, routes = key.partition(" ")
        stated = stated if isinstance(stated, dict) else {"who": stated}
        several = re.search(r"\{(.*)\}", routes)
        for word in several[1].split(",") if several else [""]:
            for method in methods.split(","):
                route = routes.replace(several[0], word) if several else routes
                yield method, route, stated | {"of": stated.get("of", "").format(word)}


def entries():
    served = set(every_route())
    found = [Entry(method, route, **stated) for method, route, stated in _lines("routes")]
    for slug, columns in TABLE["objects"].items():
        # Someone who may list the object has saved a view of it for themselves.
        columns = columns | {"own_view": columns["list"][0]}
        for method, shared, stated in _lines("shared"):
            if (route := shared.replace("*", slug)) in served:
                of = f"view of {slug}" if stated["who"] == "own_view" else slug
                who = "".join(columns.get(column, "") for column in stated["who"].split("+"))
                if route.endswith("/restore") and not KINDS[slug].owned:
                    # It has no bin, which is told to every role that could delete one.
                    who, stated = columns.get("delete", columns.get("create", "")), stated | {"status": 404}
                found.append(Entry(method, route, **stated | {"who": who, "of": of}))
    return found


def people():
    cast = dict(zip("RMALFO", map(someone, ROLES), strict=True))
    assert (cast["R"].manager, cast["A"].manager) == (cast["M"], cast["L"])
    return cast | {"P": Staff.objects.filter(role="sales_rep").exclude(manager=cast["M"])[0]}


def _record(slug, cast):
    given = [each.split("=") for each in TABLE["objects"][slug].get("given", "").split()]
    rows = KINDS[slug].model.objects.filter(
        **{f"{path.replace('.', '__')}__isnull": False for path, _ in given}
    )
    rows = rows.filter(KINDS[slug].offered)
    record = (rows.filter(status=UNFINISHED[slug]) if slug in UNFINISHED else rows)[0]
    for path, letter in given:
        *links, name = path.split(".")
        row = reduce(getattr, links, record)
        type(row).objects.filter(pk=row.pk).update(**{name: cast[letter]})
    return rows.get(pk=record.pk)


def subjects(cast):
    rep, soon = cast["R"], clock.now() + timedelta(days=1)
    found = {slug: _record(slug, cast) for slug in TABLE["objects"]}
    # Seeded subjects repeat, and someone who sees every record would find this one on a later page.
    for slug in ("todos", "calls"):
        found[slug].subject = "Ring the harbour master"
        found[slug].save()
    for slug, columns in TABLE["objects"].items():
        owner, label = cast[columns["list"][0]], KINDS[slug].model._meta.label
        found[f"view of {slug}"] = SavedView.objects.create(owner=owner, model=label, name="Mine")
    mailbox = Mailbox.of(rep)
    message, logged = (
        MessageFactory(sender="Ann <ann@alder.example>", to=rep, subject=subject, files=[File("a.txt", b"a")])
        for subject in ("Confidential", "Logged")
    )
    draft = Message.objects.filter(state="draft", author=rep)[0]
    Policy.objects.filter(slug="discounts").update(audience="managers", owner=cast["M"])
    meeting = {"start": soon, "end": soon + timedelta(hours=1), "guests": [cast["A"].email]}
    settings = {"queues": Queue, "lead-rules": LeadRule, "case-rules": CaseRule, "rooms": Room}
    settings |= {"service-targets": ServiceTarget, "approval-rules": ApprovalRule, "holidays": Holiday}
    report = Report.objects.create(owner=rep, name="Deals", model="crm.Deal", audience="everyone")
    dashboard = Dashboard.objects.create(owner=rep, name="Mine")
    upload = {"owner": rep, "model": "crm.Lead", "name": "a.csv", "encoding": "utf-8"}
    upload["blob"] = Blob.of(b"Last name,Company\nLee,Alder")
    return found | {
        "twin": AccountFactory(owner=rep),
        "shared report of deals": report,
        "private dashboard": dashboard,
        "chart": dashboard.charts.create(report=report),
        "upload": Upload.objects.create(**upload),
        "finished upload": Upload.objects.create(**upload, result=[]),
        **{name: model.objects.first() for name, model in settings.items()},
        "users": cast["P"],
        "notification": Notification.objects.create(owner=rep, text="Hello", url="/"),
        "case note": CaseNote.objects.create(case=found["cases"], author=cast["A"], body="Hello"),
        "message": message,
        "draft": draft,
        "attachment": message.attachments.get(),
        "conversation": Conversation.objects.get(mailbox=mailbox, thread=message.thread),
        "logged mail": logbook.log(rep, logged, record=found["accounts"]),
        "labels": mailbox.labels.first(),
        "rules": Rule.objects.create(mailbox=mailbox, subject="Hello", archive=True),
        "templates": Template.objects.create(owner=rep, name="Hello", text="Hello"),
        "private event": booking.book(rep, title="Confidential", private=True, notify=False, **meeting),
        "category": Category.objects.first(),
        "managers' policy": Policy.objects.get(slug="discounts"),
    }
