"""An admin comes in by the server's link, watches real runs, and brings in a reviewer."""

import os
import subprocess
import sys

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

import deskgym

TRAIN, HELD_OUT = "crm.new-mobile", "calendar.find-a-room"


@pytest.fixture
def command(server):
    def run(*words):
        environment = os.environ | {"DESKGYM_URL": server.control_url, "DESKGYM_TOKEN": server.token}
        done = subprocess.run([sys.executable, "-m", "deskgym", *words], env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().strip()

    return run


def violations(page):
    page.evaluate(f"() => {{ {AXE_SCRIPT} }}")
    return page.evaluate("async () => (await axe.run()).violations.map(v => `${v.id}: ${v.nodes[0].html}`)")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def test_an_admin_watches_real_runs_and_brings_in_a_reviewer(server, studio, command):
    page = studio("author")
    page.context.clear_cookies()
    page.goto(command("sign-in"), wait_until="commit")
    expect(page.get_by_role("link", name="Members", exact=True)).to_be_visible()
    assert violations(page) == []

    page.get_by_role("link", name="Dashboards", exact=True).click()
    command("run", TRAIN, "--agent", "reference", "--lineage", "watched", "--checkpoint", "able")
    expect(page.get_by_role("row").filter(has_text="able of watched")).to_contain_text("100%")
    assert violations(page) == []

    with deskgym.connect(server.control_url, server.token) as gym:
        for task in (TRAIN, HELD_OUT):
            with gym.episode(task, lineage="watched", checkpoint="idle", purpose="gate") as episode:
                assert not episode.finish().passed
    page.get_by_role("link", name="Pass rates").click()
    expect(page.get_by_role("img", name="Train: 100% at the first, 0% at the last")).to_be_visible()
    page.get_by_role("combobox", name="Checkpoint").select_option("able")
    expect(page.get_by_role("row").filter(has_text=TRAIN)).to_contain_text("100%")
    page.wait_for_load_state()
    assert violations(page) == []
    for tab, shown in [("Train against held-out", "points, at idle"), ("Coverage", "Solutions traced")]:
        page.get_by_role("link", name=tab).click()
        expect(page.get_by_text(shown)).to_be_visible()
        page.wait_for_load_state()
        assert violations(page) == []

    page.goto("/studio/members/")
    press(page, "Add a member")
    page.get_by_label("Username").fill("newcomer")
    page.get_by_role("combobox", name="Role").select_option("reviewer")
    press(page, "Add and make a link")
    link = page.get_by_role("textbox", name="Sign-in link").input_value()
    press(page, "Done")
    expect(page.get_by_role("row", name="newcomer")).to_contain_text("Reviewer")
    assert violations(page) == []

    page.goto(link)
    press(page, "Continue as newcomer")
    page.wait_for_url("/studio/")
    press(page, "Set a password")
    for box in page.get_by_role("dialog").get_by_label("New password").first, page.get_by_label("again"):
        box.fill("tangerine-harbour-9")
    press(page, "Set password")
    expect(page.get_by_role("status")).to_contain_text("Your password is set.")
    assert page.context.cookies(server.world_url) == []
    press(page, "New token")
    page.get_by_role("dialog").get_by_label("Name").fill("Nightly")
    press(page, "Make token")
    with deskgym.connect(
        server.control_url, page.get_by_role("textbox", name="API token").input_value()
    ) as gym:
        assert {TRAIN, HELD_OUT} & {task.id for task in gym.tasks()} == {TRAIN}
    assert violations(page) == []
    page.reload()
    expect(page.get_by_text("Your password is set.")).to_have_count(0)
