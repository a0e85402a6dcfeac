from apps.calendar.models import Event, Notice, Room

AT_TEN = {"title": "Sync", "start": "2026-04-15T10:00", "end": "2026-04-15T10:30"}


def starts(caller, **options):
    found = caller("list_events", first_day="2026-04-15", last_day="2026-05-31", **options)["events"]
    return [event["start"][5:16] for event in found]


def test_an_invitation_is_sent_and_answered(api, cast):
    id = api(cast.ravi)("book_event", **AT_TEN, guests=[cast.petra.email])["id"]
    api(cast.petra)("respond_to_event", event=id, response="maybe", proposed_start="2026-04-15T16:00Z")
    (guest,) = api(cast.ravi)("get_event", event=id)["guests"]
    assert (guest["response"], guest["proposed_end"]) == ("maybe", "2026-04-15T12:30:00-04:00")
    assert Notice.objects.get().kind == "invited"
    api(cast.petra).refused("change_event", 403, event=id, title="Mine")
    api(cast.mona).refused("respond_to_event", 403, event=id, response="yes")


def test_a_series_changes_only_as_far_as_the_call_says(api, cast):
    ravi = api(cast.ravi)
    id = ravi("book_event", **AT_TEN, repeats="weekly", count=4)["id"]
    assert "scope" in ravi.refused("cancel_event", event=id)
    assert "on:" in ravi.refused("cancel_event", event=id, scope="one")
    moved = ravi("change_event", event=id, on="2026-04-22", scope="one", start="2026-04-22T15:00")
    assert moved["end"] == "2026-04-22T15:30:00-04:00"
    assert (
        ravi.request("DELETE", f"/api/calendar/events/{id}?on=2026-05-06&scope=following").status_code == 200
    )
    assert starts(ravi) == ["04-15T10:00", "04-22T15:00", "04-29T10:00"]


def test_a_private_event_shows_others_only_its_time(api, cast):
    id = api(cast.ravi)("book_event", **AT_TEN, private=True)["id"]
    petra, span = api(cast.petra), ["2026-04-15T10:00:00-04:00", "2026-04-15T10:30:00-04:00"]
    listed = petra("list_events", first_day="2026-04-15", person=cast.ravi.email)["events"]
    assert listed == [{"title": "Busy", "start": span[0], "end": span[1]}]
    petra.refused("get_event", 403, event=id)
    people = petra("get_availability", first_day="2026-04-15", people=["Ravi Shah"])["people"]
    assert [person["busy"] for person in people] == [[], [span]]


def test_a_booked_room_is_refused_and_nothing_is_left(api, cast):
    Room.objects.create(name="Fjord", seats=4)
    api(cast.ravi)("book_event", **AT_TEN, room="fjord")
    assert "already booked" in api(cast.petra).refused("book_event", **AT_TEN, room="Fjord")
    assert (Event.objects.count(), starts(api(cast.petra), room="Fjord")) == (1, ["04-15T10:00"])


def test_a_whole_day_event_runs_from_its_first_day_to_its_last(api, cast):
    ravi = api(cast.ravi)
    id = ravi("book_event", title="Away", start="2026-04-20", end="2026-04-21", all_day=True)["id"]
    moved = ravi("change_event", event=id, start="2026-04-27")
    assert (moved["start"], moved["end"]) == ("2026-04-27", "2026-04-28")
