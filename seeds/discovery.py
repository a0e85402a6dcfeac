"""Find task families: ours, those in `DESKGYM_FAMILIES`, and those of installed packages."""

import hashlib
import importlib
import os
import pkgutil
import sys
import traceback
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from importlib.metadata import entry_points
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from deskgym.paths import SERVER_ROOT
from graders.validation import BadTask
from seeds import families

ENTRY_POINTS = "deskgym.families"

_as_loaded: dict[ModuleType, bytes] = {}


def modules() -> Iterator[ModuleType]:
    yield from _with_submodules(families)
    for folder in folders():
        yield from _with_submodules(_as_package(folder))
    for entry in entry_points(group=ENTRY_POINTS):
        yield from _with_submodules(_imported(entry.module))


def require_unedited() -> None:
    """A server keeps the families that it started with, which prove nothing about an edited one."""
    for module in modules():
        if module in _as_loaded and _as_loaded[module] != _source(module):
            raise BadTask(f"{module.__file__} has changed since the server loaded it. Restart deskgym serve.")


def folders() -> list[Path]:
    return [Path(each) for each in os.environ.get("DESKGYM_FAMILIES", "").split(os.pathsep) if each]


def blamed(error: Exception) -> str:
    """An error in someone's family, with the line of theirs that raised it."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    ours = tuple(str(SERVER_ROOT / name) for name in ("seeds", "apps", "graders", "deskgym"))
    theirs = [frame for frame in frames if not frame.filename.startswith((*ours, "<", sys.base_prefix))]
    written = [frame for frame in theirs if "site-packages" not in frame.filename] or theirs or frames
    return f"{written[-1].filename}:{written[-1].lineno}: {type(error).__name__}: {error}"


def _as_package(folder: Path) -> ModuleType:
    """Under a name of its own, so that its files can import each other and shadow nothing."""
    if not folder.is_dir():
        raise BadTask(f"DESKGYM_FAMILIES names {folder}, which is not a folder.")
    spec = ModuleSpec(f"families_{hashlib.sha256(bytes(folder)).hexdigest()[:8]}", None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    return sys.modules.setdefault(spec.name, module_from_spec(spec))


def _with_submodules(package: ModuleType) -> Iterator[ModuleType]:
    yield package
    for found in pkgutil.iter_modules(getattr(package, "__path__", []), f"{package.__name__}."):
        yield from _with_submodules(_imported(found.name))


def _imported(name: str) -> ModuleType:
    try:
        module = importlib.import_module(name)
    except Exception as error:
        raise BadTask(blamed(error)) from None
    if module not in _as_loaded:
        _as_loaded[module] = _source(module)
    return module


def _source(module: ModuleType) -> bytes:
    return Path(module.__file__).read_bytes() if module.__file__ else b""
