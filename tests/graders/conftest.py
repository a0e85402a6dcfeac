import pytest

from apps.episodes.models import Report
from apps.workplace import clock
from apps.workplace.transactions import writing
from deskgym.spec import Task
from graders.evidence import Evidence
from graders.grade import grade
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory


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
        Report.objects.all().delete()
        if answer is not None or outcome:
            Report.objects.create(answer=answer, outcome=outcome)
        return grade(Evidence(task_of(*checks, **more), desk.journal()))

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
