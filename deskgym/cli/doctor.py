"""`deskgym doctor`."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Annotated

import typer

from deskgym import paths
from deskgym.cli import output
from deskgym.errors import BrowserError, DeskgymError

_FREE_BYTES = 500_000_000
_OLDEST_CHROMIUM = 135


def doctor(
    fix: Annotated[bool, typer.Option("--fix", help="Provide a browser if there is none.")] = False,
    as_json: output.AsJson = False,
) -> None:
    """Say what is missing, and how to get it."""
    from deskgym.cli import lifetime

    async def examine(name: str, probe: Callable[[], Awaitable[str]]) -> dict[str, object]:
        try:
            return {"name": name, "ok": True, "detail": await probe()}
        except DeskgymError as error:
            return {"name": name, "ok": False, "detail": str(error)}

    async def examine_all() -> list[dict[str, object]]:
        probes = {"SQLite": _sqlite, "Data": _data, "Browser": lambda: _browser(fix), "Server": _server}
        return [await examine(name, probe) for name, probe in probes.items()]

    checks = lifetime.complete(examine_all())
    ok = all(check["ok"] for check in checks)
    if as_json:
        output.document({"ok": ok, "checks": checks})
    else:
        for check in checks:
            output.stdout.print(
                output.marked("ok" if check["ok"] else "no", "{name:<8} {detail}".format(**check))
            )
    if not ok:
        raise typer.Exit(output.ERRORED)


async def _sqlite() -> str:
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
            database.execute("SELECT json_object()")
    except sqlite3.Error as error:
        raise DeskgymError(f"{error}. Use a Python whose SQLite has FTS5 and JSON.") from None
    return f"{sqlite3.sqlite_version}, with FTS5 and JSON"


async def _data() -> str:
    home = paths.home()
    try:
        home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home).close()
    except OSError as error:
        raise DeskgymError(f"{home}: {error.strerror}. Set DESKGYM_HOME to a folder of yours.") from None
    free = shutil.disk_usage(home).free
    if free < _FREE_BYTES:
        raise DeskgymError(f"{home} has {free / 1e6:.0f} MB free. Make room, or move DESKGYM_HOME.")
    return f"{home}, {free / 1e9:.1f} GB free"


async def _browser(fix: bool) -> str:
    from deskgym.browser.chromium import Chromium
    from deskgym.browser.discovery import find_browser, provide_browser

    chromium = Chromium()
    try:
        version = (await chromium.started()).version
        if int(version.partition(".")[0]) < _OLDEST_CHROMIUM:
            raise BrowserError(
                f"Chromium {version} is older than {_OLDEST_CHROMIUM}, so its picklists can't be clicked. "
                "Run `deskgym doctor --fix`."
            )
        return f"Chromium {version} at {find_browser()}"
    except BrowserError:
        if not fix or os.environ.get("DESKGYM_BROWSER"):
            raise
    finally:
        await chromium.close()
    provide_browser()
    return await _browser(fix=False)


async def _server() -> str:
    from deskgym.cli import lifetime

    async with lifetime.gym() as gym:
        where = f"answers at {gym.url}" if os.environ.get("DESKGYM_URL") else "starts"
        return f"{where}, and lists its tasks ({len(await gym.tasks())})"
