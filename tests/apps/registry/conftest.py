import httpx
import pytest

from tests.apps.registry.judged import model, play  # noqa: F401


@pytest.fixture(scope="session")
def api(server):
    headers = {"Authorization": f"Bearer {server.token}"}
    with httpx.Client(base_url=f"{server.control_url}/api/v1/", headers=headers, timeout=300) as client:
        yield client


@pytest.fixture
def start(api):
    started = []

    def start(task="crm.new-mobile", **options):
        response = api.post("episodes", json={"task": task, **options})
        assert response.status_code == 200, response.text
        started.append(response.json())
        return started[-1]

    yield start
    for episode in started:
        api.post(f"episodes/{episode['id']}/abort", json={"reason": "The test is over."})
