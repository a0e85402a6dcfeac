import pytest
from django.utils import timezone

from apps.episodes.scenes import scene
from seeds import pool


@pytest.fixture(params=["halcyon", "tessera", "corvane"])
def each_company(request):
    plan = pool.plan_for(request.param)
    with scene(pool.company(plan.key).digest, salt=""), timezone.override(plan.zone):
        yield plan
