"""The studio of the real server, in Chromium."""

from contextlib import ExitStack

import pytest
from django.contrib.auth.hashers import make_password
from playwright.sync_api import expect, sync_playwright

from apps.studio import credentials
from apps.studio.models import Member
from deskgym.browser.discovery import find_browser

PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def chromium():
    """Playwright's sync API holds this thread's event loop, so it is let go before other modules run."""
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        expect.set_options(timeout=PATIENCE_MS)
        yield playwright.chromium.launch(executable_path=find_browser())


@pytest.fixture
def studio(server, chromium):
    """`studio("author")` is a signed-in Playwright page. `page.goto("/studio/...")` needs no origin.

    The test fails if a script throws, or if the security policy blocks anything.
    """
    errors = []
    with ExitStack() as contexts:

        def sign_in(role="admin"):
            member, _ = Member.objects.get_or_create(
                username=f"the-{role}", role=role, defaults={"password": make_password(None)}
            )
            context = chromium.new_context(
                base_url=server.control_url, viewport={"width": 1440, "height": 900}
            )
            contexts.callback(context.close)
            context.set_default_timeout(PATIENCE_MS)
            page = context.new_page()
            page.on("pageerror", lambda error: errors.append(error.message))
            page.on("console", lambda said: "Content Security" in said.text and errors.append(said.text))
            page.goto(credentials.new_link(member), wait_until="commit")
            page.get_by_role("navigation", name="Studio").wait_for(state="attached")
            return page

        yield sign_in
    assert errors == []
