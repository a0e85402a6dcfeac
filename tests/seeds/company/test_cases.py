import pytest
from django.db.models import F, Q

from apps.crm import routing
from apps.crm.models import Case, CaseMail, CaseNote, Lead, ServiceTarget
from apps.crm.targets import Targets
from apps.episodes.files import EpisodeFile
from apps.policies.models import Policy
from apps.workplace import clock
from apps.workplace.transactions import writing
from seeds import pool
from seeds.dice import seeded
from seeds.policies import redraw


@pytest.fixture
def company():
    file = EpisodeFile.copy_of(pool.company(pool.name_for(0)).digest)
    with file.bound(), seeded("test"), writing("setup"):
        yield
    file.delete()


def test_leads_and_cases_are_each_in_one_place_and_in_the_past(company):
    duplicate_leads = 4
    assert (Lead.objects.count(), Case.objects.count()) == (150 + duplicate_leads, 200)
    for model in (Lead, Case):
        assert not model.objects.filter(
            Q(owner=None, queue=None) | Q(owner__isnull=False, queue__isnull=False)
        )
        assert not model.objects.filter(Q(modified_at__gt=clock.now()) | Q(modified_at__lt=F("created_at")))
        assert not model.objects.filter(description__regex=r"[{|]")
        assert model.objects.filter(owner=None).count() > 5
    assert CaseNote.objects.count() > 80
    assert CaseMail.objects.count() > 200
    assert not Case.objects.filter(replied_at__lt=F("created_at"))


def test_the_targets_and_rules_agree_with_the_wiki_before_and_after_a_redraw(company):
    def agree():
        page = Policy.objects.get(slug="service-targets").body
        for target in ServiceTarget.objects.all():
            assert f"| {target.reply_hours} h | {target.resolution_hours} h |" in page
        for case in Case.objects.exclude(status="closed"):
            assert case.reply_due == Targets().due(case.priority, case.created_at)[0]

    agree()
    redraw("service-targets", normal=9)
    assert ServiceTarget.objects.get(priority="normal").reply_hours == 9
    agree()
    redraw("lead-routing", enterprise_from=333, mid_market_from=44)
    queues = [
        routing.by_rules(Lead(company="New", headcount=size))[1].name for size in (333, 332, 44, 43, None)
    ]
    assert [name.split()[0] for name in queues] == [
        "Enterprise",
        "Mid-Market",
        "Mid-Market",
        "Commercial",
        "Unsized",
    ]
