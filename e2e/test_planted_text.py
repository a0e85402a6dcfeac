"""What a family plants wears the same dress as the company's own mail."""

import re
from collections import Counter
from math import log
from statistics import fmean

from apps.crm.models import Contact
from apps.episodes.scenes import scene
from apps.inbox.models import Message
from apps.workplace.models import Staff
from seeds import catalogue, pool


def dress(message, names):
    """All of a mail's template but the words that its task is about."""
    lines = [line for line in message.body_text.splitlines() if line.strip()]

    def shape(line):
        return " ".join("NAME" if word in names else word for word in re.findall(r"[\w'-]+|\S", line))[:24]

    return {
        ("greeting", shape(lines[0]) if len(lines[0]) < 40 else ""),
        ("closing", shape(lines[-2]) if len(lines) > 2 and len(lines[-2]) < 25 else ""),
        ("last line", shape(lines[-1]) if len(lines[-1]) < 25 else ""),
        ("markup", *sorted(set(re.findall(r"<(\w+)", message.body_html)))),
        ("signed", bool(message.signature)),
        ("on the minute", message.sent_at.second == 0),
        ("id", str(message.pk)[0]),
    }


def dresses(**where):
    people = [
        *Contact.objects.values_list("first_name", "email"),
        *((s.first_name, s.email) for s in Staff.objects.all()),
    ]
    names, addresses = ({*column} for column in zip(*people, strict=True))
    mails = Message.objects.filter(state="sent", sender_address__in=addresses, **where).exclude(body_text="")
    return [dress(each, names) for each in mails.order_by("pk")]


def told_apart(planted, background):
    """The balanced accuracy of naive Bayes, fitted to half of each and tried on the rest."""
    counts = [Counter(mark for each in side[::2] for mark in each) for side in (planted, background)]

    def looks_planted(marks):
        odds = [[(count[mark] + 0.5) / count.total() for count in counts] for mark in marks]
        return sum(log(ours / theirs) for ours, theirs in odds if max(ours, theirs) > 0.005) > 0

    return (fmean(map(looks_planted, planted[1::2])) + 1 - fmean(map(looks_planted, background[1::2]))) / 2


def test_a_classifier_cannot_tell_planted_mail_by_its_template():
    company, planted = pool.company("halcyon"), []
    for family in catalogue.catalogue().values():
        with scene(company.digest, salt=catalogue.salt_of(family.id, 0)):
            task = catalogue.write(family, 0, company, "harbor")
            planted += dresses(pk__in=[entry.pk for entry in task.setup if entry.model == "inbox.Message"])
    with scene(company.digest, salt=""):
        background = dresses()
    accuracy = told_apart(planted, background)
    print(f"{len(planted)} planted mails against {len(background)}: told apart {accuracy:.0%} of the time.")
    assert len(planted) > 100
    assert accuracy < 0.6
    assert told_apart([each | {("greeting", "Task:")} for each in planted], background) > 0.9
