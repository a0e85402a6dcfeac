from datetime import timedelta

import pytest

from apps.episodes import recording
from apps.episodes.models import Report
from apps.inbox.sending import Letter, send
from apps.workplace import clock
from apps.workplace.transactions import writing
from deskgym.spec import Task
from graders.evidence import Evidence
from graders.grade import grade
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory
from seeds.factories.inbox import MessageFactory


@pytest.fixture
def task_of(cast, small_company):
    def make(*checks, allowed=(), **more):
        usual = {"id": "test.task", "version": "1", "title": "", "owner": "", "workflow": "", "tier": 1}
        scene = {"company": {"name": "cast", "digest": small_company}, "skin": "harbor", "start": clock.now()}
        given = {"prompt": "Do it.", "persona": cast.ravi.pk, "step_limit": 30, **more}
        return Task(**usual, **scene, **given, checks=list(checks), allowed=list(allowed))

    return make


@pytest.fixture
def judged(desk, task_of):
    """`judged(*checks)` is the verdict on all that Ravi has done outside `writing("setup")`."""

    def verdict(*checks, answer=None, outcome="", **more):
        Report.objects.create(answer=answer, outcome=outcome)
        return grade(Evidence(task_of(*checks, **more), desk.journal(), recording.requests()))

    return verdict


@pytest.fixture
def account(cast):
    with writing("setup"):
        return AccountFactory(owner=cast.ravi, name="Alderwick Freight", website="www.alderwick.example")


@pytest.fixture
def ann(account):
    with writing("setup"):
        return ContactFactory(
            account=account, first_name="Ann", last_name="Lee", email="ann@alderwick.example"
        )


@pytest.fixture
def deal(account):
    with writing("setup"):
        return DealFactory(account=account, name="Alderwick renewal", stage="proposal", amount=1200)


@pytest.fixture
def other_deal(account):
    with writing("setup"):
        return DealFactory(account=account, name="Alderwick pilot", stage="proposal", amount=500)


@pytest.fixture
def question(cast, ann):
    with writing("setup"):
        return MessageFactory(sender=ann, to=cast.ravi, subject="Prices")


@pytest.fixture
def mail(cast, ann):
    return lambda at=None, **given: send(
        cast.ravi, Letter(**{"to": [ann.email], "subject": "Hi", **given}), at=at
    )


@pytest.fixture
def slot(desk):
    start = clock.now().replace(minute=0) + timedelta(hours=26)
    return {"start": start, "end": start + timedelta(hours=1)}
