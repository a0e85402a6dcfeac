from apps.workplace.models import Attempt


def test_an_admin_changes_settings_and_anyone_else_is_refused(api, cast, service_desk):
    nia = {"name": "Nia Cole", "email": "nia@halcyonfleet.example", "role": "finance", "zone": "UTC"}
    calls = [
        ("list_settings", {}),
        ("list_settings", {"setting": "lead-rules"}),
        ("change_setting", {"setting": "rooms", "action": "create", "values": {"name": "Attic", "seats": 4}}),
        ("manage_user", {"action": "add", "values": nia}),
        ("set_queue_members", {"queue": service_desk.large.pk, "members": [cast.ravi.pk, cast.petra.pk]}),
        ("change_picklist", {"picklist": "industry", "action": "retire", "value": "Media"}),
        ("read_audit_log", {"log": "refused"}),
    ]
    for name, arguments in calls:
        api(cast.mona).refused(name, 403, **arguments)
        api(cast.ada)(name, **arguments)
    assert Attempt.objects.count() == len(calls)
    entries = api(cast.ada)("read_audit_log", by=cast.ada.pk)["entries"]
    assert {each["new"] or each["record"]["name"] for each in entries} == {
        "Attic",
        "Nia Cole",
        "Petra Novak",
        "Media (retired)",
    }
