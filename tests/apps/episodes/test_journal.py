import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import IntegrityError, connections, transaction

from apps.crm.models import Account, ContactRole, Deal
from apps.episodes import companies, journal
from apps.episodes.router import WORLD_LABELS
from apps.episodes.scenes import scene
from apps.inbox.sending import Letter, send
from apps.workplace import clock, fulltext
from apps.workplace.models import Blob
from apps.workplace.transactions import derived, service, writing
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory


def test_every_table_of_the_world_is_journalled_but_the_simulations_own():
    world = {m for m in apps.get_models(include_auto_created=True) if m._meta.app_label in WORLD_LABELS}
    left_out = sorted(model._meta.label for model in world - set(journal.journalled()))
    assert left_out == [
        "episodes.Header",
        "episodes.Served",
        "episodes.Step",
        "simulation.Voice",
        "workplace.State",
    ]


def test_the_pinned_file_has_no_triggers_and_the_prepared_one_covers_every_column(
    desk, small_company, tmp_path
):
    companies.copy_pinned(small_company, tmp_path / "pinned")
    with closing(sqlite3.connect(tmp_path / "pinned")) as pinned:
        assert not pinned.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall()
    with connections["world"].cursor() as cursor:
        triggers = dict(
            cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
        )
        for model in journal.journalled():
            table = model._meta.db_table
            columns = [row[1] for row in cursor.execute(f"PRAGMA table_info({table})").fetchall()]
            assert len(columns) <= 63, "json_object takes 127 arguments at most"
            assert all(f'new."{column}"' in triggers[f"journal_{table}_update"] for column in columns)


def test_bulk_updates_and_cascades_are_journalled_and_idle_saves_are_not(desk, cast):
    deal = DealFactory()
    ContactRole.objects.create(deal=deal, contact=ContactFactory(account=deal.account), role="champion")
    start = len(desk.journal())
    deal.save()
    Deal.objects.update(amount=7)
    deal.delete()
    changes = [(e.model, e.before is not None, e.after and e.after["amount"]) for e in desk.journal()[start:]]
    assert changes == [("crm.Deal", True, 7), ("crm.ContactRole", True, None), ("crm.Deal", True, None)]


def test_each_write_is_stamped_with_its_actor_and_an_unlabelled_one_is_the_agents(desk, cast):
    with writing("world"):
        AccountFactory()
        with derived():
            AccountFactory()
    Account.objects.update(tier="gold", headcount=1)
    stamps = [(entry.actor, entry.derived, entry.at) for entry in desk.journal()]
    assert stamps == [
        ("world", False, clock.now()),
        ("world", True, clock.now()),
        *[("agent", False, clock.now())] * 2,
    ]


def test_a_scheduled_effect_keeps_its_actor_and_happens_at_its_own_time(desk, cast):
    due = clock.now() + timedelta(hours=2)
    message = send(cast.ravi, Letter(to=[cast.mona.email], subject="Later"), at=due)
    with writing("world"):
        clock.advance(timedelta(days=1))
    [sent] = [e for e in desk.journal() if e.pk == message.pk and e.after["state"] == "sent"]
    assert (sent.actor, sent.at) == ("agent", due)


def test_a_service_is_atomic_on_the_world_where_a_bare_atomic_is_not(desk, cast):
    def fail():
        AccountFactory()
        raise RuntimeError

    with pytest.raises(RuntimeError):
        service(fail)()
    assert not desk.journal()
    with pytest.raises(RuntimeError):
        transaction.atomic(fail)()
    assert desk.journal()


def test_playing_a_journal_gives_the_same_journal_files_and_search(desk, cast, small_company):
    content = bytes(range(256))
    Blob.of(content)
    kept, dropped = AccountFactory(name="Ünïcode & Söns", website=""), AccountFactory()
    clock.advance(timedelta(minutes=5))
    Account.objects.filter(pk=kept.pk).update(name="Zebra Works", revenue="1234567890123.45")
    dropped.delete()
    entries = desk.journal()
    with scene(small_company, salt="other", entries=entries):
        assert journal.read() == entries
        assert bytes(Blob.objects.get().content) == content
        assert str(Account.objects.get(fulltext.matching(Account, "zeb")).revenue) == "1234567890123.45"
        assert not Account.objects.filter(fulltext.matching(Account, "unicode"))


def test_ids_are_javascript_safe_and_do_not_sort_planted_rows_last(desk, cast):
    ids = [account.pk for account in AccountFactory.create_batch(12)]
    assert max(ids) < 2**53
    assert len({len(str(pk)) for pk in ids}) == 1
    assert ids != sorted(ids)


def test_an_ended_episode_refuses_even_a_raw_write(desk, cast):
    AccountFactory()
    desk.file.end()
    with pytest.raises(IntegrityError, match="has ended"):
        Account.objects.update(headcount=1)
