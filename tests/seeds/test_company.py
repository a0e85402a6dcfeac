import os
import subprocess
import sys

import pytest
from django.apps import apps
from django.conf import settings

from apps.episodes import companies
from apps.episodes.scenes import scene
from seeds import pool

SIZES = {"workplace.Staff": 25, "crm.Account": 300, "crm.Contact": 1000, "crm.Deal": 500}
SIZES |= {"inbox.Message": 3000, "calendar.Event": 800}


def test_a_company_has_its_stated_size_and_fits_in_12_mb(tmp_path):
    digest = pool.company("halcyon").digest
    with scene(digest, salt=""):
        for label, size in SIZES.items():
            assert 0.9 * size <= apps.get_model(label).objects.count() <= 1.25 * size, label
    companies.copy_pinned(digest, tmp_path / "pinned")
    assert (tmp_path / "pinned").stat().st_size < 12_000_000


def test_the_same_seed_gives_the_same_digest_in_another_process(tmp_path):
    script = (
        "import django; django.setup(); from seeds import pool; print(pool.build(pool.pool()['halcyon']))"
    )
    environment = {**os.environ, "DESKGYM_HOME": str(tmp_path), "PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    built = subprocess.check_output(
        [sys.executable, "-c", script], env=environment, cwd=settings.FIXTURES.parent
    )
    assert built.decode().strip() == pool.company("halcyon").digest


def test_a_seed_picks_the_held_out_company_only_when_asked_to():
    assert [pool.name_for(seed) for seed in range(12)] == ["halcyon", "tessera", "corvane"] * 4
    assert {pool.name_for(seed, held_out=True) for seed in range(12)} == {"wrenfield"}


def test_a_size_is_part_of_the_name():
    assert (pool.plan_for("tessera-x10").size, pool.plan_for("tessera-x10").business) == (10, "hardware")
    assert pool.company("halcyon-x1") == pool.company("halcyon")


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("halcyon-x11", "from x1 to x10"),
        ("halcyon-x0", "from x1 to x10"),
        ("halcyon-x" + "9" * 5000, "from x1 to x10"),
        ("halcion-x2", "Did you mean 'halcyon'"),
    ],
    ids=["large", "zero", "huge", "misspelt"],
)
def test_a_size_out_of_range_is_refused(name, says):
    with pytest.raises(pool.UnknownCompany, match=says):
        pool.company(name)


def test_a_company_of_twice_the_size_has_twice_as_much():
    with scene(pool.company("corvane-x2").digest, salt=""):
        for label, size in SIZES.items():
            assert 1.55 * size <= apps.get_model(label).objects.count() <= 2.5 * size, label
