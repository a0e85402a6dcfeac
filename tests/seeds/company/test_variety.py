import re
from collections import Counter
from itertools import combinations, pairwise

import pytest
from django.db.models import Count

from apps.crm.models import Account, Call, Case, Contact, Deal, Lead, Note, Product, Todo
from apps.episodes.scenes import scene
from apps.inbox.models import Message
from apps.policies.models import Policy
from apps.workplace import clock
from apps.workplace.models import FieldChange, Staff
from seeds import policies, pool
from seeds.factories.crm import DealFactory


def column(model, name, **where):
    return list(model.objects.filter(**where).values_list(name, flat=True))


def test_the_text_is_finished_and_seldom_the_same(each_company):
    least = {(Message, "body_text"): 0.9, (Note, "body"): 0.75, (Call, "description"): 0.75}
    for (model, name), share in (least | {(Case, "description"): 0.6, (Todo, "subject"): 0.3}).items():
        texts = [text for text in column(model, name) if text]
        assert [text for text in texts if re.search(r"[\[\]{}|]|None", text)] == []
        assert len(set(texts)) > share * len(texts), model


def test_there_are_duplicates_namesakes_and_stale_records(each_company):
    names = set(column(Account, "name"))
    assert (
        sum(
            name.rpartition(" ")[0] in names and name.endswith(("Inc.", "Ltd", "LLC", "Corp."))
            for name in names
        )
        == 4
    )
    for model in (Contact, Lead):
        assert sum(count > 1 for count in Counter(column(model, "email")).values()) >= 4
    people = Contact.objects.values("first_name", "last_name").annotate(firms=Count("account", distinct=True))
    assert people.filter(firms__gt=1).count() >= 6
    assert Deal.objects.exclude(stage__startswith="closed").filter(close_date__lt=clock.today()).count() > 10
    gone = column(Message, "sender_address", automatic=True, body_text__regex="no longer works|have left")
    assert Contact.objects.filter(email__in=gone, email_opt_out=False).count() == 5


def test_there_are_newsletters_auto_replies_scripts_zones_and_currencies(each_company):
    assert (
        len(set(column(Message, "sender_address", copies__conversation__labels__label__name="Reading"))) >= 4
    )
    assert Message.objects.filter(automatic=True, subject__startswith="Automatic reply").count() > 15
    names, mail = " ".join(column(Contact, "last_name")), " ".join(column(Message, "body_text"))
    for script in ("[à-ÿ]", "[а-я]", "[α-ω]", "[\u0621-\u064a]", "[一-龥]", "[가-힣]"):
        assert all(re.search(script, text) for text in (names, mail)), script
    assert len(set(column(Contact, "zone"))) >= 6
    assert len(set(column(Staff, "zone"))) == 2
    assert set(column(Deal, "currency")) == {"USD", "EUR", "GBP"}


def test_no_open_deal_is_silent_for_as_long_as_policy_allows(each_company):
    earliest = min(Deal.objects.exclude(stage__startswith="closed").values_list("close_date", flat=True))
    assert (clock.today() - earliest).days < min(
        policies.sources()["closing-a-deal"].about["values"]["silent_days"]
    )


def test_a_company_has_25_current_policies_and_only_its_own_kinds(each_company):
    slugs = column(Policy, "slug", superseded_by=None)
    kinds = Counter(policies.sources()[slug].about.get("business") for slug in slugs)
    assert len(slugs) >= 25
    assert set(kinds) == {None, each_company.business}
    assert kinds[each_company.business] >= 5
    assert set(re.findall(r"\(/policies/([a-z-]+)/\)", " ".join(column(Policy, "body")))) <= set(slugs)
    foreign = next(slug for slug in policies.sources() if slug not in slugs)
    with pytest.raises(LookupError, match="one kind of business"):
        policies.redraw(foreign)


def test_the_three_kinds_of_business_differ():
    seen = []
    for seed in range(3):
        with scene(pool.company(pool.name_for(seed)).digest, salt=""):
            mains = {"family": "subscription", "code__startswith": "SUB"}
            seen.append(
                {
                    "products": set(column(Product, "name", **mains)),
                    "units": set(column(Product, "unit", **mains)),
                    "deals": {name.partition(" ")[2] for name in column(Deal, "name")},
                    "cases": set(column(Case, "subject")),
                    "industry": Counter(column(Account, "industry")).most_common(1)[0][0],
                }
            )
    for one, other in combinations(seen, 2):
        assert not any(one[part] & other[part] for part in ("products", "units", "deals"))
        assert len(one["cases"] & other["cases"]) < 0.3 * len(one["cases"])
        assert one["industry"] != other["industry"]


@pytest.mark.parametrize("stage", ["prospecting", "proposal", "closed_won"])
def test_a_planted_deal_can_have_history_like_the_rest(cast, stage):
    assert not FieldChange.objects.filter(record_id=DealFactory(stage=stage).pk)
    deal = DealFactory(stage=stage, history=True)
    lines = list(FieldChange.objects.filter(record_id=deal.pk).order_by("at"))
    assert [line.new for line in lines[-1:]] == [deal.get_stage_display()] * (stage != "prospecting")
    assert all(before.new == after.old for before, after in pairwise(lines))
    assert all(deal.created_at <= line.at <= deal.modified_at <= clock.now() for line in lines)
