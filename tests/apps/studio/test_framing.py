import pytest
from django.urls import Resolver404, resolve

from apps.server.settings import world


@pytest.mark.parametrize(
    ("world_url", "studio", "framed"),
    [
        ("http://127.0.0.1:8000", "127.0.0.1:8001", "http://127.0.0.1:8000"),
        ("http://127.0.0.1:8000", "gym.example:8001", "http://gym.example:8000"),
        ("http://localhost:9000", "127.0.0.1:9001", "http://127.0.0.1:9000"),
        ("https://gym.example", "gym.example:8443", "https://gym.example"),
        ("https://gym.example", "127.0.0.1:8001", "http://127.0.0.1:8000"),
        ("http://192.0.2.7:8000", "gym.example:8001", "http://gym.example:8000"),
    ],
)
def test_the_workplace_is_framed_on_the_studios_own_host(client, settings, world_url, studio, framed):
    settings.WORLD_URL, settings.WORLD_PORT = world_url, 8000
    policy = client.get("/studio/sign-in/", headers={"Host": studio})["Content-Security-Policy"]
    assert policy.endswith(f"frame-ancestors 'none'; frame-src 'self' {framed}")


def test_the_world_port_has_no_studio_and_cannot_read_its_sessions(settings):
    with pytest.raises(Resolver404):
        resolve("/studio/", world.ROOT_URLCONF)
    assert not {"apps.studio", "apps.registry", "django.contrib.sessions"} & set(world.INSTALLED_APPS)
    assert world.SECRET_KEY != settings.SECRET_KEY
