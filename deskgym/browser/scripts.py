"""The JavaScript that the harness runs in a page."""

from functools import cache
from pathlib import Path


@cache
def script(name: str) -> str:
    return (Path(__file__).parent / "js" / f"{name}.js").read_text(encoding="utf-8").rstrip().rstrip(";")
