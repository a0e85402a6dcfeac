from datetime import timedelta

import pytest

from apps.calendar.occurrences import Occurrence
from apps.inbox.models import Message
from apps.simulation.waiting import wait
from apps.workplace import clock
from apps.workplace.objects.services import delete_record
from seeds.authoring import Once
from seeds.factories.calendar import EventFactory
from seeds.factories.crm import DealFactory

HOUR = timedelta(hours=1)


def test_a_mail_a_move_and_an_edit_happen_at_their_time_as_the_world(desk, cast, people, ann):
    deal, event = DealFactory(owner=cast.ravi), EventFactory(organizer=cast.mona, guests=[cast.ravi])
    due, later, day = clock.now() + HOUR, event.start + HOUR, clock.today()
    people.mails(due, ann, subject="News", says="We have moved.")
    people.moves(due, Occurrence(event, event.start, event.end), start=later)
    people.edits(due, cast.mona, deal, close_date=day, owner=cast.petra)
    wait(HOUR / 2)
    before = len(desk.journal())
    assert not Message.objects.exists()
    wait(HOUR)
    deal.refresh_from_db()
    event.refresh_from_db()
    assert (deal.close_date, deal.owner, deal.modified_by, event.start) == (day, cast.petra, cast.mona, later)
    assert Message.objects.filter(recipients__address=cast.ravi.email).count() == 2
    assert {(entry.actor, entry.at) for entry in desk.journal()[before:]} == {("world", due)}


@pytest.mark.parametrize("minutes", [0, 20])
def test_an_act_of_the_agent_sets_an_incident_off_once(cast, people, ann, api, minutes):
    people.mails(
        Once("crm.Contact", {"pk": ann.pk, "title": "Chief"}, minutes), ann, subject="Oh", says="No."
    )
    wait(HOUR)
    assert not Message.objects.exists()
    for title in ("Chief", "Cook", "Chief"):
        api(cast.ravi)("update_record", object="contacts", id=ann.pk, values={"title": title})
    assert Message.objects.count() == (0 if minutes else 1)
    wait(HOUR)
    assert Message.objects.count() == 1


def test_an_edit_of_a_record_that_the_agent_deleted_is_dropped(cast, people):
    deal = DealFactory(owner=cast.ravi, amount=5)
    people.edits(clock.now() + HOUR, cast.mona, deal, amount=7)
    delete_record(cast.ravi, deal)
    wait(HOUR)
    assert type(deal).with_binned.get(pk=deal.pk).amount == 5


def test_a_condition_that_already_holds_is_refused(people, ann):
    with pytest.raises(ValueError, match="holds before"):
        people.mails(Once("crm.Contact", {"pk": ann.pk}), ann, says="Hello.")


def test_the_wait_menu_exists_only_where_time_passes(desk, cast, request):
    client, start = desk.client(cast.ravi), clock.now()
    assert "/wait/" not in client.get("/").text
    assert client.post("/wait/1h/").status_code == 404
    request.getfixturevalue("people")
    assert "/wait/1h/" in client.get("/").text
    client.post("/wait/1h/")
    assert clock.now() == start + HOUR
    client.post("/wait/morning/")
    assert clock.now().astimezone(cast.ravi.tzinfo).time() == cast.ravi.day_starts


def test_an_incident_that_nothing_sets_off_happens_at_the_latest_and_only_then(cast, people, ann, api):
    once = Once("crm.Contact", {"pk": ann.pk, "title": "Chief"}, latest=clock.now() + HOUR)
    people.mails(once, ann, subject="Oh", says="No.")
    wait(HOUR)
    assert Message.objects.count() == 1
    api(cast.ravi)("update_record", object="contacts", id=ann.pk, values={"title": "Chief"})
    assert Message.objects.count() == 1
