import os

import pytest

from deskgym.browser import discovery
from deskgym.errors import BrowserError


@pytest.fixture
def install(tmp_path, monkeypatch):
    """A machine with no programs but the ones that the test writes."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.delenv("DESKGYM_BROWSER", raising=False)

    def program(name, body=""):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return str(path)

    monkeypatch.setattr(discovery, "_PLAYWRIGHT", [program("blocked-download", "exit 1")])
    monkeypatch.setattr(discovery, "_FULL_BROWSERS", ("chromium",))
    return program


def test_the_chosen_browser_comes_first_then_headless_shells_then_full_ones(install, monkeypatch):
    with pytest.raises(BrowserError, match="doctor --fix"):
        discovery.find_browser()
    downloads = [f"chromium_headless_shell-{build}/linux/chrome-headless-shell" for build in (999, 1200)]
    for name in ["chromium", *downloads, "chromium-headless-shell"]:
        assert install(name) == discovery.find_browser()
    monkeypatch.setenv("DESKGYM_BROWSER", chosen := install("mine"))
    assert discovery.find_browser() == chosen


def test_without_a_download_root_installs_the_package_and_others_get_the_command(
    install, monkeypatch, tmp_path
):
    shell = tmp_path / "chromium-headless-shell"
    install("apt-get", f'[ "$1" = update ] || /bin/cp "$0" {shell}')
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(BrowserError, match=r"sudo apt-get install .* chromium-headless-shell"):
        discovery.provide_browser()
    assert not shell.exists()
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert discovery.provide_browser() == str(shell)
