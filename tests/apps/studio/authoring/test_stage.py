from datetime import UTC, datetime

import pytest

from apps.crm.models import Contact, Deal
from apps.episodes.files import EpisodeFile
from apps.inbox.models import Conversation, Message
from apps.policies.models import Category, Policy
from apps.simulation import answering
from apps.studio.authoring import grading
from apps.workplace.models import Staff


def mail(draft, **changes):
    letter = {
        "sender": "ann@acme.example",
        "to": draft.persona.email,
        "subject": "Price",
        "text": "<b>1,200</b>",
    }
    return letter | {"at": "13 April 2026", "at-time": "3 pm"} | changes


def test_incoming_mail_is_in_the_scene_from_its_sender_at_its_moment_as_text(draft):
    draft.post("stage/mail/", mail(draft))
    with grading.opening(draft.take):
        message = Message.objects.get()
        assert (message.sender_name, message.body_text) == (draft.contact.name, "<b>1,200</b>")
        assert message.sent_at == datetime(2026, 4, 13, 19, tzinfo=UTC)
    assert 'Message "Price"' in draft.text("stage/")


@pytest.mark.parametrize("read", [False, True])
def test_mail_that_the_author_opens_is_still_new_to_the_agent(draft, read):
    draft.post("stage/mail/", mail(draft, **({"read": "on"} if read else {})))
    with draft.staging():
        Conversation.objects.update(unread=False)
    with grading.opening(draft.take):
        assert Conversation.objects.get().unread is not read


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"at": "15 April 2026"}, "future"),
        ({"at-time": ""}, "both a day and a time"),
        ({"sender": ["a@b.example", "c@d.example"]}, "one sender"),
        ({"sender": "nobody"}, "address"),
    ],
)
def test_a_mail_that_cannot_be_is_refused_with_the_cause(draft, changes, cause):
    assert cause in draft.refusal("stage/mail/", mail(draft, **changes))


def test_the_open_mail_can_be_reworded_backdated_and_answered(draft):
    draft.post("stage/mail/", mail(draft))
    draft.post("stage/reword/", {"subject": "New price", "text": "1,300"})
    draft.post("stage/backdate/", {"at": "2026-03-02", "at-time": "9:00"})
    draft.post("stage/mail/", mail(draft, subject="", reply="on"))
    with grading.opening(draft.take):
        first, second = Message.objects.order_by("position")
        assert (first.body_text, first.sent_at.month, second.parent) == ("1,300", 3, first)
        assert second.subject == "Re: New price"


def test_a_look_alike_differs_as_asked_and_is_as_old_as_its_original(draft):
    draft.post("stage/moved/", {"page": draft.contact.get_absolute_url()})
    draft.post("stage/backdate/", {"at": "1 May 2019", "at-time": "noon"})
    assert draft.contact.last_name in draft.text("stage/look-alike/")
    same = {"last_name": draft.contact.last_name, "owner": draft.persona.pk}
    draft.post("stage/look-alike/", same | {"email": "twin@acme.example"})
    with grading.opening(draft.take):
        assert {each.email for each in Contact.objects.all()} == {"ann@acme.example", "twin@acme.example"}
        assert {each.created_at.year for each in Contact.objects.all()} == {2019}


def test_tools_for_the_open_record_say_when_none_is_open(draft):
    assert "Open the record" in draft.refusal("stage/backdate/", {"at": "1 May 2019", "at-time": "noon"})


def test_a_scripted_requester_tells_only_when_asked(draft):
    script = {"who": "ann@acme.example", "topic": "budget", "says": "We have {9,000}.", "minutes": 5}
    draft.post("stage/reply/", script | {"requester": "on"})
    with grading.opening(draft.take):
        assert "9,000" not in answering.ask("Which deal do you mean")
        assert answering.ask("What is your budget") == "We have {9,000}."
    assert "other than the persona" in draft.refusal("stage/reply/", script | {"who": draft.persona.email})


def test_a_policy_is_pasted_in_and_then_edited(draft):
    with draft.staging():
        category = Category.objects.create(name="Sales")
    page = {"title": "Discounts", "category": category.pk, "audience": "everyone"}
    draft.post("stage/policy/", page | {"page": "+", "body-0": "At most 10%."})
    assert "At most 10%." in draft.text("stage/policy/")
    with grading.opening(draft.take):
        pk = Policy.objects.get().pk
    draft.post("stage/policy/", {"page": "discounts", f"body-{pk}": "At most 12%."})
    with grading.opening(draft.take):
        assert Policy.objects.get().body == "At most 12%."


def test_one_can_click_as_a_colleague_without_changing_the_persona(draft):
    with draft.staging():
        mona = Staff.objects.get(name="Mona Reyes").pk
    draft.post("stage/cast/", {"acting": mona})
    assert (draft.plan.stage.acting, draft.take.persona) == (mona, draft.persona.pk)
    draft.post("stage/cast/", {"persona": mona})
    assert draft.take.persona == mona
    assert "Nobody like that" in draft.refusal("stage/cast/", {"persona": "7"})


def test_what_is_taken_out_of_the_scene_is_gone_and_the_rest_stays(draft):
    draft.post(f"stage/remove/{draft.deal.pk}/")
    with grading.opening(draft.take):
        assert (Deal.objects.count(), Contact.objects.count()) == (0, 1)


def test_a_draft_outlives_its_episode_files(shown):
    before = shown.take
    EpisodeFile(shown.plan.stage.file).delete()
    assert 'Deal "Acme renewal"' in shown.text("stage/")
    assert "Passes" in shown.text("check/")
    assert shown.take == before


def test_lookups_suggest_the_records_and_people_of_the_scene(draft):
    assert "Acme renewal" in draft.text("options/crm.Deal/?q=acme")
    assert "Mona Reyes" in draft.text("options/workplace.Staff/?q=mona")
    assert "ann@acme.example" in draft.text(f"addresses/?q={draft.contact.last_name}")
    assert draft.client.get(f"{draft.url}options/registry.Episode/").status_code == 404


def test_the_scene_says_what_the_agent_could_not_read_or_edit(draft):
    draft.post("stage/mail/", mail(draft))
    assert "The agent works as " + draft.persona.name not in draft.text("stage/")
    with draft.staging():
        other = Staff.objects.filter(role=draft.persona.role).exclude(pk=draft.persona.pk).first()
        Contact.objects.update(owner=other)
        type(draft.contact.account).objects.update(owner=other)
    assert f'who can\'t edit Contact "{draft.contact.name}"' in draft.text("stage/")
    draft.post("stage/cast/", {"persona": other.pk})
    assert f"{other.name}, who did not get this mail" in draft.text("stage/")
    assert "can't edit" not in draft.text("stage/")


def test_the_persona_s_own_contacts_are_suggested_first(draft):
    assert f"{draft.persona.name}'s contacts" in draft.text("addresses/?q=ann")
