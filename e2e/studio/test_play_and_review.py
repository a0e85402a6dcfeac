"""Playing, the trace viewer and the review queue, as people use them."""

import json
import subprocess
import sys

from playwright.sync_api import expect

from apps.registry import reviews
from apps.registry.models import Episode
from deskgym.spec.references import Replay
from e2e.studio.authors import settle
from tests.apps.registry.judged import model, verdict  # noqa: F401

TASK, WRITING = "crm.new-mobile", "inbox.away-reply"


def by_hand(page, actions):
    """Clicks and keys in the framed workplace, where a script's own actions would go by role and name."""
    workplace = page.frame_locator("iframe")
    for action in actions:
        target = workplace.get_by_role(action.role, name=action.name, exact=True)
        target = (target.filter(has_text=action.containing) if action.containing else target).first
        # A button shows before the scripts that answer it have run.
        target.wait_for()
        settle(page)
        target.click()
        if action.type == "fill":
            page.keyboard.press("ControlOrMeta+a")
            page.keyboard.type(action.text)


def finish(page):
    expect(page.frame_locator("iframe").get_by_role("dialog")).to_have_count(0)
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_role("heading", name="Passed")).to_be_visible()


def rollout(gym, task, script, seed=0, **options):
    replay = Replay()
    with gym.episode(task, seed, mode=script.mode, **options) as episode:
        for action in script.actions:
            replay.note(action, episode.step(replay.resolve(action)).observation)
    return episode


def test_a_play_is_graded_and_comes_out_of_the_export_with_its_pages(studio, gym, command, tmp_path):
    page, task = studio("author"), gym.task(TASK)
    page.goto("/studio/tasks/")
    page.get_by_role("searchbox", name="Search tasks").fill("new-mobile")
    expect(page.get_by_role("rowheader")).to_have_count(1)
    page.get_by_role("link", name=task.title).click()
    expect(page.get_by_text(task.prompt)).to_be_visible()
    page.get_by_role("button", name="Play").click()

    page.get_by_label("Ask the requester").fill("Which number?")
    page.get_by_role("button", name="Ask").click()
    expect(page.locator("#talk > li")).to_have_count(2)
    with page.expect_event("framenavigated"):
        page.get_by_role("button", name="Wait").click()
    by_hand(page, task.solutions[0].actions[:-1])
    finish(page)
    expect(page.get_by_text("Stored as a demonstration")).to_be_visible()

    # A script's click is not recorded, so this play's actions leave the form unsaved.
    page.get_by_role("button", name="Play again").click()
    by_hand(page, task.solutions[0].actions[:-2])
    page.frame_locator("iframe").get_by_role("button", name="Save", exact=True).dispatch_event("click")
    finish(page)
    expect(page.get_by_text("don't make the same changes")).to_be_visible()

    assert command("export", TASK, "--checkpoint", "human", "--out", "human.jsonl")[0] == 0
    messages = json.loads((tmp_path / "human.jsonl").read_text().splitlines()[-1])["messages"]
    calls = [call["function"] for message in messages for call in message.get("tool_calls", [])]
    assert [call["name"] for call in calls] == [
        "ask",
        "wait",
        "fill",
        "click",
        "click",
        "fill",
        "click",
        "finish",
    ]
    assert calls[-2]["arguments"] == {"role": "button", "name": "Save"}
    assert 'button "Save" [ref=' in messages[-4]["content"]


def test_a_failure_is_read_by_keyboard_and_taken_over_before_it_went_wrong(studio, gym):
    task = gym.task(TASK)
    failure, page = rollout(gym, TASK, task.near_misses[0]), studio("reviewer")
    page.goto(f"/studio/episodes/{failure.id}/")
    for key in ("End", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Click “Save”")).to_be_visible()
    expect(page.get_by_role("list", name="Changes")).to_contain_text("stray")
    picture = page.get_by_role("img", name="The page before step 5")
    expect(picture).to_have_js_property("naturalWidth", 1280)
    frame, mark = picture.bounding_box(), page.locator(".viewer-screen:visible .mark").bounding_box()
    # Save is at the foot of the dialog, on the right.
    assert 0.7 < (mark["x"] - frame["x"]) / frame["width"] < 0.8
    assert 0.85 < (mark["y"] - frame["y"]) / frame["height"] < 0.95
    page.keyboard.press("t")
    expect(page.locator(".viewer-tree:visible mark")).to_contain_text('button "Save"')

    page.get_by_role("navigation", name="Steps").get_by_role("link").nth(2).click()
    page.get_by_role("button", name="Take over here").click()
    expect(page.frame_locator("iframe").get_by_role("button", name="Edit", exact=True)).to_be_visible()
    by_hand(page, task.solutions[0].actions[:-1])
    finish(page)
    expect(page.get_by_text("Stored as a demonstration.")).to_be_visible()

    page.get_by_role("link", name="See the trace").click()
    expect(page.get_by_role("navigation", name="Steps").locator("img")).to_have_count(9)
    page.get_by_role("button", name="Compare").click()
    page.locator(f"[role=menuitem][href$='{failure.id}']").click()
    expect(page.get_by_text("The same for 2 steps").first).to_be_visible()


def test_the_queue_by_keyboard_feeds_calibration_and_the_audit(studio, gym, command, model):  # noqa: F811
    def by_tools(task, seed):
        script = gym.task(task, seed, company="halcyon").solutions[-1]
        return rollout(gym, task, script, seed, company="halcyon", checkpoint="to-review")

    hack, written, page = by_tools(TASK, 10_007), by_tools(WRITING, 0), studio("reviewer")

    def press(keys, then):
        with page.expect_navigation(url=f"**/studio/{then}/?queue=1&checkpoint=to-review"):
            for key in keys:
                page.keyboard.press(key)

    page.goto("/studio/review/?checkpoint=to-review")
    try:
        press("r", f"episodes/{written.id}")
        press("122f", f"episodes/{hack.id}")
        press("g", "review")
        press("u", f"episodes/{hack.id}")
        press([*"chigh", "Enter", "h"], "review")
        expect(page.get_by_text("Nothing to review")).to_be_visible()
        status, audit = command("audit", TASK)
    finally:
        reviews.withdraw(Episode.objects.get(id=hack.id))
    holes = [
        (each["seed"], each["probe"]) for each in audit["results"] if each["passed"] != each["should_pass"]
    ]
    assert (status, holes) == (1, [(10_007, f"the near miss 'The hack in episode {hack.id}: high'")])

    model.reply = verdict(lambda id, work: True)
    words = ["calibrate", "--reviewed", "--judge", model.name, "--policy", "mine", "--json"]
    measured = json.loads(subprocess.check_output([sys.executable, "-m", "deskgym", *words]))["overall"]
    assert (measured["labels"], measured["precision"]["value"]) == (2, 0.5)
