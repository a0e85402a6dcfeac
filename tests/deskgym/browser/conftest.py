from contextlib import ExitStack

import pytest

from deskgym.browser import Driver


@pytest.fixture(scope="module")
def chromium():
    with Driver() as driver:
        yield driver


@pytest.fixture
def show(chromium, site):
    """Serve some HTML as the home page, and open it."""
    with ExitStack() as windows:

        def opened(html, **options):
            site.routes["/"] = html
            return windows.enter_context(chromium.open(site.url, **options))

        yield opened
