import gzip
import shutil
import sqlite3
from contextlib import closing

import pytest

from apps.episodes import companies, foreign
from apps.episodes.binding import opened
from apps.registry import endings, instances, lifecycle
from apps.registry.errors import BadInput
from apps.registry.library import freight, misses, shelf
from apps.registry.library.models import StoredTask
from apps.registry.models import Episode, Instance
from apps.workplace.models import State
from deskgym.spec import Observation
from deskgym.spec.control import NewEpisode, NewStep
from deskgym.spec.taskfile import Parcel
from graders.validation import BadTask
from seeds import catalogue
from tests.apps.studio.conftest import _migrated, _registry  # noqa: F401
from tests.conftest import NOW
from tests.task_files import ravi, task_file  # noqa: F401

ID, ELSEWHERE = "people.new-phone", "e" * 32


@pytest.fixture
def file(small_company, ravi):  # noqa: F811
    return lambda **variant: task_file(small_company, ravi, **variant)


def test_a_changed_file_is_a_new_version_and_the_same_file_is_not(file):
    first = shelf.publish(file())
    version = catalogue.find(ID).summary.version
    assert shelf.publish(file()) == first
    assert shelf.publish(file(prompts=["Reworded."])).number == 2
    assert [family.summary.version != version for family in catalogue.matching(["people.new-*"])] == [True]


def test_an_edit_of_an_older_edition_is_refused(file):
    shelf.publish(file()), shelf.publish(file(prompts=["Reworded."]))
    with pytest.raises(BadInput, match="published again"):
        shelf.publish(file(prompts=["Mine."]), follows=1)


def test_a_family_in_code_keeps_its_id(file):
    with pytest.raises(BadInput, match="family in code"):
        shelf.publish(file().model_copy(update={"id": "crm.new-mobile"}))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"model": "studio.Member"}, "Unknown model"),
        ({"values": {'name" = 1; --': "x"}}, "Unknown column"),
        ({"id": 5}, "no workplace.Staff with id 5"),
        ({"values": {"manager_id": 5}}, "invalid foreign key"),
        ({"values": {"day_starts": "soon"}}, "setup.0"),
    ],
)
def test_a_scene_can_touch_only_real_rows_of_the_workplace(file, ravi, edit, cause):  # noqa: F811
    with pytest.raises(BadTask, match=cause):
        shelf.publish(file(setup=[{"do": "change", "model": "workplace.Staff", "id": ravi, **edit}]))
    assert not StoredTask.objects.filter(task=ID).exists()


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (
            "CREATE TRIGGER t AFTER UPDATE ON crm_deal BEGIN DELETE FROM crm_deal; END",
            "only tables and indexes",
        ),
        ("UPDATE workplace_staff SET title = 'Other'", "rows are not those"),
        ("DELETE FROM workplace_state", "no clock"),
        ("CREATE VIEW v AS SELECT 1", "only tables and indexes"),
        ("CREATE VIRTUAL TABLE v USING fts5(a)", "only tables and indexes"),
        ("ALTER TABLE crm_deal ADD COLUMN x AS (zeroblob(1e9))", "computed column"),
        ("DROP TABLE crm_deal", "damaged"),
        ("UPDATE workplace_staff SET manager_id = 5", "one that is missing"),
        ("INSERT INTO django_migrations (app, name, applied) VALUES ('crm', '9999_x', '')", "later release"),
    ],
)
def test_a_company_that_was_altered_is_not_kept(small_company, tmp_path, statement, cause):
    companies.copy_pinned(small_company, path := tmp_path / "company.sqlite")
    with closing(sqlite3.connect(path)) as database:
        database.executescript(statement)
    with pytest.raises(BadInput, match=cause):
        freight.unpack(
            Parcel(task=task_file(ELSEWHERE), companies={ELSEWHERE: gzip.compress(path.read_bytes(), 1)})
        )
    assert not companies.is_pinned(ELSEWHERE)


def take_in(path, monkeypatch):
    """Take a company file in under its true digest, and give the one that would be pinned."""
    kept = path.with_name("kept.sqlite")
    monkeypatch.setattr(companies, "pin", lambda source, digest: shutil.copyfile(source, kept))
    with opened(path):
        digest = companies.digest_of_bound()
    foreign.take_in(path, digest)
    return closing(sqlite3.connect(kept))


def test_what_a_digest_does_not_cover_is_left_behind(small_company, tmp_path, monkeypatch):
    companies.copy_pinned(small_company, path := tmp_path / "company.sqlite")
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            "CREATE UNIQUE INDEX trap ON crm_deal (stage); UPDATE workplace_state SET derived=1"
        )
    with take_in(path, monkeypatch) as kept:
        assert kept.execute("SELECT * FROM sqlite_master WHERE name = 'trap'").fetchall() == []
        assert kept.execute("SELECT derived FROM workplace_state").fetchall() == [(0,)]
        assert kept.execute("SELECT count(*) FROM workplace_staff").fetchall() == [(7,)]


def test_a_company_from_an_earlier_release_is_taken_in_as_it_was(tmp_path, monkeypatch):
    companies.write_empty(path := tmp_path / "company.sqlite", {("workplace", "0001_initial")})
    with opened(path):
        State.objects.create(now=NOW, salt="")
    with take_in(path, monkeypatch) as kept:
        assert kept.execute("SELECT app, name FROM django_migrations").fetchall() == [
            ("workplace", "0001_initial")
        ]


@pytest.mark.parametrize(
    ("packed", "cause"),
    [
        pytest.param(None, "is missing", id="missing"),
        pytest.param(b"text", "no company file", id="text"),
        pytest.param(
            gzip.compress(b"SQLite format 3\0" + bytes(3 * 2**20)), "unpacks to over 2 MB", id="large"
        ),
    ],
)
def test_a_file_that_is_no_company_is_refused(monkeypatch, packed, cause):
    monkeypatch.setattr(freight, "MAX_COMPANY", 2 * 2**20)
    with pytest.raises(BadInput, match=cause):
        freight.unpack(Parcel(task=task_file(ELSEWHERE), companies={ELSEWHERE: packed} if packed else {}))


def test_a_task_on_trial_is_in_no_list_and_leaves_nothing(file):
    with shelf.on_trial(file()) as id:
        endings.finish(lifecycle.start(NewEpisode(task=id, purpose="audit")))
        assert id not in catalogue.listed()
    assert not Episode.objects.filter(instance__task=id)
    assert not Instance.objects.filter(task=id)


def test_an_episode_becomes_a_near_miss_of_its_scene_in_later_versions_too(file, client):
    shelf.publish(file())
    episode = lifecycle.start(NewEpisode(task=ID))
    for name, error in (("Admin", None), ("Nowhere", "There is no such link.")):
        action = {"type": "click", "role": "link", "name": name}
        lifecycle.record(episode, NewStep(action=action, observation=Observation(url="/", error=error)))
    endings.finish(episode, answer="42")
    misses.add(episode, name="Guesses")
    shelf.publish(file(waives=["opt-outs"]))
    shown = client.get(f"/api/v1/tasks/{ID}", headers={"Authorization": "Bearer server-token"}).json()
    assert [[each["type"] for each in miss["actions"]] for miss in shown["near_misses"]] == [
        ["click", "finish"]
    ]
    assert misses.of(instances.load(instances.key_for(ID, 1))) == []
