"""Finds a Chromium on this machine, or provides one."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path

from deskgym.errors import BrowserError

_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
_FULL_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)
_PACKAGES = {
    "apt-get": [["update"], ["install", "-y", "--no-install-recommends", "chromium-headless-shell"]],
    "dnf": [["install", "-y", "chromium"]],
    "apk": [["add", "chromium"]],
    "pacman": [["-S", "--noconfirm", "chromium"]],
}
_PLAYWRIGHT = [sys.executable, "-m", "playwright"]
_DOWNLOAD_SECONDS = 300


def find_browser() -> str:
    """`DESKGYM_BROWSER`, else a headless shell, which starts pages sooner, else a full browser."""
    if chosen := os.environ.get("DESKGYM_BROWSER"):
        if found := shutil.which(chosen):
            return found
        raise BrowserError(f"DESKGYM_BROWSER is {chosen!r}, which is not a program.")
    for candidate in (*_SHELLS, *_downloaded(), *_FULL_BROWSERS):
        if found := shutil.which(candidate):
            return found
    raise BrowserError("No Chromium was found. Run `deskgym doctor --fix`, or set DESKGYM_BROWSER.")


def _downloaded() -> list[str]:
    """Playwright's own headless shells, newest first."""
    folder = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or user_cache_path("ms-playwright"))
    found = [str(path) for path in folder.glob("chromium_headless_shell-*/*/*headless?shell")]
    return sorted(found, key=lambda path: [int(number) for number in re.findall(r"\d+", path)], reverse=True)


def provide_browser() -> str:
    """Try Playwright's download, then the system's package. Their output goes to stderr."""
    root = os.geteuid() == 0
    if _succeeds([*_PLAYWRIGHT, "install", "--only-shell", "chromium"], _DOWNLOAD_SECONDS):
        if not _succeeds([find_browser(), "--version"]) and root:
            _succeeds([*_PLAYWRIGHT, "install-deps", "chromium"])
        return find_browser()
    manager = next(filter(shutil.which, _PACKAGES), None)
    if manager is None:
        raise BrowserError("Playwright's download failed. Install Chromium or Chrome, then run this again.")
    commands = [[manager, *arguments] for arguments in _PACKAGES[manager]]
    if root and all(_succeeds(command) for command in commands):
        return find_browser()
    line = " && ".join(shlex.join(["sudo", *command]) for command in commands)
    raise BrowserError(f"Playwright's download failed. Install the system's package:\n{line}")


def _succeeds(command: list[str], seconds: float | None = None) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=2, timeout=seconds).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False
