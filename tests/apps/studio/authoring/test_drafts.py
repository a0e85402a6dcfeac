import json

import pytest

from apps.registry.library import shelf
from apps.registry.library.models import Draft
from apps.studio.authoring import proving, publishing, remedies
from deskgym.spec.audit import Probe
from seeds import catalogue
from tests.apps.studio.authoring.drafted import Drafted


def audited(draft, hole="", probe="doing nothing"):
    """Store what an audit of the draft as it is would have found. Real audits are in e2e."""
    found = Probe(task="", seed=0, probe=probe, should_pass=False, passed=bool(hole), hole=hole)
    of = proving.fingerprint(publishing.file_of(draft.plan))
    proof = proving.Proof(of=of, state="done", seeds=1, results=[found])
    Draft.objects.filter(id=draft.id).update(proof=proof.model_dump_json())


def follow(draft, path):
    response = draft.client.post(f"/studio/author/{path}")
    return Drafted(draft.client, response.url.split("/")[3])


def test_only_a_clean_audit_of_the_draft_as_it_is_lets_it_be_published(shown):
    publish = {"id": "Pricing.Raise"}
    shown.refusal("prove/", publish)
    audited(shown, hole="The grader passes it.")
    assert "Bad work would pass: doing nothing" in shown.text("prove/")
    shown.refusal("prove/", publish)
    audited(shown)
    shown.ask("Raise it to 1,300.")
    assert "changed since its audit" in shown.text("prove/")
    shown.refusal("prove/", publish)
    assert shelf.latest("pricing.raise") is None

    audited(shown)
    assert "around a dot" in shown.refusal("prove/", {"id": "no dot"})
    assert "family in code" in shown.refusal("prove/", {"id": "crm.close-won-deal"})
    assert shown.post("prove/", publish).headers["HX-Redirect"] == "/studio/tasks/pricing.raise/"
    assert (catalogue.find("pricing.raise").owner, Draft.objects.count()) == ("sales-ops", 0)


def test_editing_a_published_task_makes_a_new_version_and_a_duplicate_leaves_it_alone(shown):
    audited(shown)
    shown.post("prove/", {"id": "pricing.raise"})
    first = catalogue.find("pricing.raise").summary.version

    copy = follow(shown, "duplicate/pricing.raise/")
    audited(copy)
    assert "already a task" in copy.refusal("prove/", {"id": "pricing.raise"})

    edit = follow(shown, "edit/pricing.raise/")
    assert follow(shown, "edit/pricing.raise/").id == edit.id
    edit.post(f"{edit.check_url}condition/?lookup=amount", {"test": "range", "amount-range": "1200"})
    audited(edit)
    edit.post("prove/", {"id": "ignored.id"})
    assert shelf.latest("pricing.raise").number == 2
    assert catalogue.find("pricing.raise").summary.version != first


def test_variants_and_wordings_make_one_family_chosen_by_seed(shown):
    shown.post("add-variant/")
    second = Drafted(shown.client, shown.id)
    second.url, second.deal = shown.url.replace("/1/", "/2/"), shown.deal
    assert "Variant 2: Show how the task is done" in shown.text("prove/")
    second.post("ask/", {"wording-0": "Make it 1,500.", "wording-3": "1,500, please.", "tier": 1})
    second.set_deal(amount=1500)
    shown.ask("Make it 1,200.")
    file = publishing.file_of(shown.plan)
    chosen = [file.chosen(seed) for seed in file.seeds()]
    assert [(prompt, float(variant.checks[0].values["amount"])) for variant, prompt in chosen] == [
        ("Make it 1,200.", 1200),
        ("Make it 1,500.", 1500),
        ("1,500, please.", 1500),
    ]
    second.post("remove-variant/")
    assert "needs one variant" in shown.refusal("remove-variant/")


@pytest.mark.parametrize("task", ["crm.close-won-deal", "calendar.*"])
def test_a_family_in_code_can_be_duplicated_and_read_on_every_step(draft, task):
    family = catalogue.matching([task])[0]
    copy = follow(draft, f"duplicate/{family.id}/")
    for step in ("stage", "ask", "show", "prove"):
        copy.text(f"{step}/")
    assert copy.take.checks[0].name in copy.text("check/")
    assert publishing.file_of(copy.plan).id == f"{family.id}-copy"
    assert draft.client.post(f"/studio/author/edit/{family.id}/").status_code == 400


def test_a_draft_is_its_authors_and_an_admins(draft, signed_in):
    assert "Raise a deal" in draft.client.get("/studio/author/").text
    other = signed_in("author", "someone-else")
    assert other.post(f"{draft.url}delete/").status_code == 404
    assert "Raise a deal" not in other.get("/studio/author/").text
    signed_in("admin").post(f"{draft.url}delete/")
    assert not Draft.objects.exists()


def test_a_recording_keeps_the_last_text_of_a_field_and_refuses_what_is_no_action(draft):
    draft.post("show/start/reference/")
    assert "Nothing has been recorded" in draft.refusal("show/finish/")
    for text in ("1", "<i>12</i>"):
        fill = {"type": "fill", "role": "textbox", "name": "Amount", "text": text}
        listed = draft.post("show/add/", {"action": json.dumps(fill)}).text
    assert listed.count("<li>") == 1
    assert "&lt;i&gt;12" in listed
    for junk in ("{", '{"type": "fly"}', "[" * 100_000):
        assert "can't be recorded" in draft.refusal("show/add/", {"action": junk})
    draft.post("show/cancel/")
    assert "recording is over" in draft.refusal("show/add/", {"action": json.dumps(fill)})


def test_an_audit_that_a_restart_cut_short_says_so(shown):
    of = proving.fingerprint(publishing.file_of(shown.plan))
    Draft.objects.update(proof=proving.Proof(of=of, seeds=1).model_dump_json())
    assert "server was restarted" in shown.text("prove/")


@pytest.mark.parametrize(
    ("probe", "should_pass", "hole", "advice", "step"),
    [
        ("the near miss 'x'", False, "The grader passes it.", "Tighten", "check"),
        ('Deal "A" not changed', False, "The grader passes it.", "show the task again without it", "check"),
        ("the solution 'x', played", True, "Its action 2 can't be played: gone", "Record it again", "show"),
        ("a text in other words", True, "The grader fails it.", "mention its facts", "check"),
    ],
)
def test_a_failed_probe_leads_to_its_remedy(probe, should_pass, hole, advice, step):
    failed = Probe(task="", seed=0, probe=probe, should_pass=should_pass, passed=not should_pass, hole=hole)
    assert advice in remedies.of(failed).advice
    assert remedies.of(failed).step == step
