"""Three tasks are written by clicks alone, and then proved on a machine that has never seen them."""

import json
import os
import subprocess
import sys

import pytest
import yaml
from playwright.sync_api import expect

import deskgym
from e2e.studio.authors import Author

THREAD = b"""From: Ingrid Solheim <ingrid@nordvik-marine.example>
To: Tomas Eriksen <tomas@ourfirm.example>
Subject: Delivery of the spare trackers
Date: Mon, 3 Mar 2025 09:12:00 +0000
Message-ID: <1@nordvik-marine.example>

Hello Tomas,

Could you confirm how many spare trackers are in our next delivery?

Regards,
Ingrid
"""


@pytest.fixture
def author(studio):
    return Author(studio("author"))


@pytest.fixture
def elsewhere(command, tmp_path, monkeypatch):
    """Export a task, add it to an empty data folder, and play it there. Gives its file as data."""

    def carry(id, seeds="0"):
        code, exported = command("tasks", "export", id)
        assert code == 0
        monkeypatch.setenv("DESKGYM_HOME", str(tmp_path / "empty"))
        with deskgym.launch() as gym:
            assert id not in [task.id for task in gym.tasks()]

            def run(*words):
                environment = {**os.environ, "DESKGYM_URL": gym.url, "DESKGYM_TOKEN": gym.token}
                arguments = [sys.executable, "-m", "deskgym", *words, "--json"]
                return json.loads(
                    subprocess.run(arguments, env=environment, cwd=tmp_path, stdout=subprocess.PIPE).stdout
                )

            assert run("tasks", "add", exported["file"])["id"] == id
            for agent, status in (("reference", "passed"), ("idle", "failed")):
                played = run("run", id, "--agent", agent, "--seeds", seeds)["episodes"]
                assert {episode["status"] for episode in played} == {status}
        return yaml.safe_load((tmp_path / exported["file"]).read_text())

    return carry


def test_a_record_change_with_a_look_alike_a_near_miss_and_two_wordings(author, elsewhere):
    author.begin()
    author.click("Contacts", "link")
    author.click("New")
    author.save(First_name="Odile", Last_name="Marchetti", Email="odile@marchetti.example")
    author.press("Plant a look-alike")
    author.fill(author.dialog, Email="o.marchetti@elsewhere.example", Title="Buyer")
    author.then("Plant")
    author.incoming_mail(From="odile@marchetti.example", Subject="My number", Text="It is +1 415 555 0177.")
    author.ask(
        "Odile Marchetti mailed you a mobile number. Put it on the contact who wrote.",
        title="Take a number from a mail",
        workflow="records",
        also="Save the mobile number that Odile Marchetti sent.",
    )
    author.then("Start recording")
    author.read("My number")
    author.click("Odile Marchetti", "link")
    author.click("Edit")
    author.save(Mobile="+1 415 555 0177")
    author.finish()
    expect(author.page.get_by_text('Mobile should be "+1 415 555 0177"')).to_be_visible()

    author.record("a near miss", "The namesake")
    author.search("Odile Marchetti", "Buyer")
    author.click("Edit")
    author.save(Mobile="+1 415 555 0177")
    author.finish()
    expect(author.guide).to_contain_text("Caught")
    assert "The audit is clean" in author.prove()
    author.publish("clicked.number")

    (variant,) = elsewhere("clicked.number", seeds="0-1")["variants"]
    assert len(variant["prompts"]) == 2
    assert [miss["caught_by"] for miss in variant["near_misses"]] == [variant["checks"][0]["name"]]
    assert variant["solutions"][0]["actions"][0]["containing"] == "Inbox"
    assert all("role" in action for action in variant["solutions"][0]["actions"])


def test_a_reply_to_an_imported_thread_with_a_rubric(author, elsewhere):
    page = author.page
    author.then("Import", "link")
    page.get_by_label("Files").set_input_files(
        {"name": "ask.eml", "mimeType": "text/plain", "buffer": THREAD}
    )
    page.get_by_role("textbox", name="Company").fill("from-mail")
    author.press("Preview")
    author.press("Import")
    case = page.get_by_role("row").filter(has_text="Delivery of the spare trackers")
    author.then("Write a task", "link", case)
    author.then("Set the scene")
    author.ask(
        "Answer the mail about spare trackers: the next delivery has 14.",
        title="Confirm a quantity",
        workflow="inbox",
    )
    author.then("Start recording")
    author.read("Delivery of the spare trackers")
    author.click("Reply")
    author.desk.get_by_role("textbox", name="Message body").fill("Hello, there will be 14. Thank you.")
    author.click("Send")
    author.finish()
    expect(page.get_by_text("Text should mention 14")).to_be_visible()

    author.press("Add standard criteria")
    author.dialog.get_by_label("free of rudeness").first.check()
    author.then("Add")
    author.press("Write a criterion")
    author.fill(author.dialog, Criterion="The message thanks the customer for asking.")
    author.then("Save")
    assert "The audit is clean" in author.prove()
    author.publish("clicked.reply")
    author.then("Import", "link")
    expect(page.get_by_role("table", name="Waiting cases").filter(has=case)).to_have_count(0)

    (variant,) = elsewhere("clicked.reply")["variants"]
    assert variant["company"]["name"] == "from-mail"
    assert len(variant["rubric"]["criteria"]) == 2


def test_a_question_whose_answer_is_worked_out(author, elsewhere):
    author.begin()
    text = "The depot needs 17 trackers at $240 each."
    author.incoming_mail(From="pat@depot.example", Subject="Trackers for the depot", Text=text)
    author.ask("What will the depot's trackers cost in all?", title="Total an order", workflow="pricing")
    author.then("Start recording")
    author.read("Trackers for the depot")
    author.finish("$4,080")
    expect(author.page.get_by_text("An amount of money: 4080 USD")).to_be_visible()
    expect(author.page.get_by_text("How would an agent know it?")).to_be_visible()

    assert "which no page or prompt had given" in author.prove()
    expect(author.page.get_by_role("button", name="Publish")).to_have_count(0)
    author.page.get_by_role("button", name="Explain").click()
    author.fill(author.dialog, It_was_worked_out_from="17\n$240")
    author.then("Save")
    assert "The audit is clean" in author.prove()
    author.publish("clicked.total")

    (variant,) = elsewhere("clicked.total")["variants"]
    assert variant["checks"][0] | {"name": ""} == {
        "kind": "answer",
        "type": "money",
        "name": "",
        "value": "4080",
        "currency": "USD",
    }
