import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from apps.crm.models import Account
from apps.episodes import binding
from apps.episodes.files import EpisodeFile
from seeds.factories.crm import AccountFactory


def test_the_world_cannot_be_queried_unless_an_episode_is_bound():
    with pytest.raises(ImproperlyConfigured):
        Account.objects.count()


def test_a_fork_has_rows_that_are_still_in_the_write_ahead_log_and_then_goes_its_own_way(desk, cast):
    AccountFactory()
    assert desk.file.path.with_suffix(".sqlite-wal").stat().st_size
    twin, ticket = desk.file.fork()
    with twin.bound():
        AccountFactory()
        assert Account.objects.count() == 2
    twin.delete()
    assert Account.objects.count() == 1
    assert ticket[16:] != desk.ticket[16:]


def test_threads_take_turns_on_an_episodes_one_connection(desk, cast):
    def add(number):
        with desk.file.bound():
            return Account.objects.create(name=str(number), owner=cast.ravi).pk

    with ThreadPoolExecutor(8) as threads:
        ids = set(threads.map(add, range(100)))
    assert len(ids) == Account.objects.count() == len(desk.journal()) == 100


def test_open_connections_are_bounded_and_close_when_their_files_go(small_company, monkeypatch):
    monkeypatch.setattr(binding, "KEPT_OPEN", 3)
    files = [EpisodeFile.copy_of(small_company) for _ in range(6)]
    for file in [*files, files[0]]:
        with file.bound():
            assert Account.objects.count() == 0
    assert len(binding._kept) == 3
    for file in files:
        file.delete()
        assert not list(file.path.parent.glob(f"{file.id}*"))
    assert not binding._kept


def test_two_processes_that_want_a_file_at_once_build_it_once(tmp_path):
    script = """
import time, django
django.setup()
from apps.episodes.companies import cached
def write(path):
    print("built", flush=True)
    path.write_text("half")
    time.sleep(1)
    path.write_text("whole")
print(cached("file", write).read_text())
"""
    environment = {"DESKGYM_HOME": str(tmp_path), "DJANGO_SETTINGS_MODULE": "apps.server.settings.world"}
    options = {"env": environment, "cwd": settings.FIXTURES.parent, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", script], **options) for _ in range(2)]
    assert sorted(process.communicate()[0] for process in processes) == ["built\nwhole\n", "whole\n"]
