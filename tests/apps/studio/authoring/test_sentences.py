import pytest

from apps.simulation.models import Fact
from apps.studio.authoring import sentences
from deskgym.spec import Allowed
from deskgym.spec.actions import parse_action
from deskgym.spec.checks import Visited
from seeds.authoring.people import Learned


@pytest.mark.parametrize(
    ("action", "said"),
    [
        ({"type": "wait", "minutes": 1}, "Wait 1 minute"),
        ({"type": "wait", "minutes": 150}, "Wait 2 hours and 30 minutes"),
        ({"type": "wait", "minutes": 1440}, "Wait 1 day"),
        ({"type": "click", "role": "option", "name": "Ann Lee ann@acme.example · Acme"}, "Click “Ann Lee”"),
        ({"type": "click", "role": "option", "name": "ann@acme.example"}, "Click “ann@acme.example”"),
    ],
)
def test_an_action_is_said_as_a_person_would(action, said):
    assert sentences.action(parse_action(action)) == said


@pytest.mark.parametrize(
    ("lookup", "value", "said"),
    [
        ("close_date", "2026-05-29", "Close date should be May 29, 2026"),
        ("name__same", "Due 2026-05-29 14:00", 'Deal name should be "Due 2026-05-29 14:00"'),
        ("name__mentions", [{"time": "14:00"}], "Deal name should mention 2:00 PM"),
    ],
)
def test_days_and_times_read_as_on_the_pages_except_inside_a_text(lookup, value, said):
    assert sentences.condition("crm.Deal", lookup, value) == said


def test_records_are_named_however_a_lookup_reaches_them(draft):
    deal, contact = draft.deal, draft.contact
    wheres = [
        {"pk__in": [deal.pk]},
        {"account__contacts": contact.pk},
        {"account__owner": draft.persona.pk},
        {"account_id__in": [deal.account_id]},
    ]
    with draft.staging():
        said = [sentences.allowance(Allowed(model="crm.Deal", change="deleted", where=w)) for w in wheres]
        (page,) = sentences.check(Visited(name="Opened", path=deal.get_absolute_url())).lines
    for text, row in zip(said, [deal, contact, draft.persona, deal.account], strict=True):
        assert str(row) in text
        assert str(row.pk) not in text
    assert page.text == 'The page of Deal "Acme renewal" should be opened'


def test_a_scripted_reply_is_one_line(draft):
    reply = {"who": "ann@acme.example", "topic": "budget", "says": "It is 900.", "minutes": 5}
    draft.post("stage/reply/", reply)
    with draft.staging():
        (line,) = sentences.check(Learned("Ann is asked", Fact.objects.get())).lines
    assert line.text == f"{draft.contact.name} should be asked by mail, and say “It is 900.”"


def test_an_allowed_mail_says_to_whom():
    ann = {"recipients": [{"address__in": ["ann@acme.example"]}]}
    assert sentences.allowance(Allowed(model="inbox.Message", change="created", parts=ann, limit=2)) == (
        'Up to 2 messages may be created (Must have this recipient: Address should be "ann@acme.example")'
    )
