import os
import subprocess
import sys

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
        assert apps.get_model("policies.Policy").objects.count() >= 12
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
