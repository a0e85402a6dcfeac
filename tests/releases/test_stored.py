"""What each release stored opens, whole, with today's code."""

import gzip
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from html import escape

import pytest
from django.apps import apps

import deskgym
from apps.episodes import journal
from deskgym.paths import SERVER_ROOT
from tests.releases import archive, authors
from tests.releases.playing import solve


@pytest.fixture(scope="module", params=archive.releases(), ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def thawed(release, tmp_path_factory):
    archive.thaw(release, folder := tmp_path_factory.mktemp("thawed"))
    return folder


@pytest.fixture(scope="module")
def answers(thawed):
    """What the release itself said about its data."""
    return json.loads((thawed / "answers.json").read_text())


@pytest.fixture
def old_home(thawed, tmp_path):
    return shutil.copytree(thawed, tmp_path / "home")


def like(today, released):
    """Today's answer, less the keys that have been added since."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: like(value, released[key]) for key, value in today.items() if key in released}
    if isinstance(today, list) and isinstance(released, list) and len(today) == len(released):
        return [like(*pair) for pair in zip(today, released, strict=True)]
    return today


def decided(verdict):
    """A verdict, less its wording."""
    return {
        **{key: verdict[key] for key in ("status", "reward", "journal_digest")},
        "checks": [(check["name"], check["passed"]) for check in verdict["checks"]],
        "changes": sorted((each["model"], each["pk"], each["standing"]) for each in verdict["changes"]),
    }


def ask_each_table(path, query):
    with closing(sqlite3.connect(path)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {table: [value for (value,) in database.execute(query.format(table))] for (table,) in tables}


def test_this_version_is_frozen():
    version = tomllib.loads((SERVER_ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert archive.FROZEN / version in archive.releases(), "Run: make freeze"


def test_the_worlds_tables_have_only_gained_columns_that_an_old_journal_can_leave_out(thawed):
    company = min((thawed / "storage/companies").iterdir())
    released = ask_each_table(company, "SELECT name FROM pragma_table_info('{}')")
    kept = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    assert released.keys() - kept <= {"django_migrations", "sqlite_sequence"}
    today = {model._meta.db_table: model._meta.concrete_fields for model in journal.journalled()}
    for table in released.keys() & today.keys():
        assert set(released[table]) <= {field.column for field in today[table]}, table
        added = [field for field in today[table] if field.column not in released[table]]
        assert [field for field in added if not field.null and not field.has_db_default()] == []


def test_stored_episodes_are_graded_to_the_same_verdicts(old_home, answers):
    stored = {id: trace["episode"]["verdict"] for id, trace in answers["traces"].items()}
    graded = {id: decided(verdict) for id, verdict in stored.items() if verdict["status"] != "errored"}
    assert {verdict["status"] for verdict in graded.values()} == {"passed", "failed"}

    command = [sys.executable, "-m", "tests.releases.regrade"]
    printed = subprocess.check_output(command, cwd=SERVER_ROOT, env=os.environ | {"DESKGYM_HOME": old_home})
    assert {id: decided(verdict) for id, verdict in json.loads(printed).items()} == graded


def test_a_server_keeps_the_old_registry_whole_and_takes_in_the_task_file(
    release, old_home, answers, tmp_path
):
    # With the pinned company moved out, the only one left is that beside the task file.
    file = shutil.copy(release / "task.yaml", tmp_path)
    (pinned,) = old_home.glob(f"storage/companies/{answers['task']['company']['digest']}*")
    (tmp_path / "companies").mkdir()
    (tmp_path / f"companies/{pinned.name}.gz").write_bytes(gzip.compress(pinned.read_bytes(), 1))
    pinned.unlink()
    before = ask_each_table(old_home / "registry.sqlite", 'SELECT count(*) FROM "{}"')

    with deskgym.launch(home=old_home) as gym:
        after = ask_each_table(old_home / "registry.sqlite", 'SELECT count(*) FROM "{}"')
        assert [table for table, rows in before.items() if after.get(table, [0]) < rows] == []
        for id, trace in answers["traces"].items():
            assert like(gym.trace(id).model_dump(mode="json"), trace) == trace
        ledger = {key: answers["ledger"][key] for key in ("rows", "benchmarks")}
        assert like(gym.ledger().model_dump(mode="json"), ledger) == ledger
        fitted = [each.model_dump(mode="json") for each in gym.surrogates()]
        assert like(fitted, answers["surrogates"]) == answers["surrogates"]

        authors.command(gym, "tasks", "add", file, "--id", "thawed.task")
        released = {key: answers["task"][key] for key in ("prompt", "company", "checks", "solutions")}
        for id in (answers["task"]["id"], "thawed.task"):
            task = gym.task(id)
            assert like(task.model_dump(mode="json"), released) == released
            with gym.episode(id, mode="tools") as episode:
                assert solve(episode, next(each for each in task.solutions if each.mode == "tools")).passed
        require_the_studios_work(gym, answers["studio"], tmp_path)


def require_the_studios_work(gym, studio, folder):
    with authors.Browser(gym) as browser:
        sign_in = "/studio/sign-in/"
        browser.submit(sign_in, page=sign_in, username=studio["admin"], password=authors.PASSWORD)
        for path, text in studio["pages"].items():
            assert escape(text) in browser.read(path), path
    with deskgym.connect(gym.url, studio["token"]) as member:
        assert authors.import_mail(member, folder) == {}
