from datetime import timedelta

import pytest

from apps.inbox.models import Message
from apps.inbox.sending import Letter, send
from apps.simulation.waiting import wait
from apps.workplace.transactions import writing
from seeds.authoring.people import People
from seeds.factories.crm import AccountFactory, ContactFactory


@pytest.fixture
def people(cast):
    with writing("setup"):
        return People(cast.ravi)


@pytest.fixture
def ann(cast):
    with writing("setup"):
        account = AccountFactory(owner=cast.ravi)
        return ContactFactory(account=account, email="ann@alderwick.example", zone=cast.ravi.zone)


@pytest.fixture
def exchange(cast):
    """Ravi writes to someone and waits a week. It gives their replies."""

    def write(person, text, **more):
        earlier = list(Message.objects.values_list("pk", flat=True))
        send(cast.ravi, Letter(to=[person.email], text=text, **more))
        wait(timedelta(days=7))
        return list(Message.objects.filter(sender_address=person.email).exclude(pk__in=earlier))

    return write
