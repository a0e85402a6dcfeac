from contextlib import nullcontext

import pytest
from django.db import transaction

from apps.registry.surrogates import sources
from apps.registry.surrogates.models import Surrogate
from deskgym.spec.surrogates import Fitting
from graders.judging import endpoint
from tests.apps.registry.judged import verdict
from tests.apps.registry.surrogates.styles import is_good


@pytest.fixture(autouse=True)
def _undone(model):
    """A surrogate's alarm would show in other tests' ledgers."""
    model.reply = verdict(lambda id, work: is_good(work))
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture(autouse=True)
def _one_client(model, monkeypatch):
    """Making a client for each question would take most of these tests' time."""
    with endpoint._client() as client:
        monkeypatch.setattr(endpoint, "_client", lambda: nullcontext(client))
        yield


@pytest.fixture
def fit():
    def fit(name="cheap", **options):
        sources.fit(name, Fitting(**options))
        Surrogate.objects.update(secret="the same draw in every run")
        return Surrogate.objects.get(name=name)

    return fit
