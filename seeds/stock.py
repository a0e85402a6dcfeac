"""The texts and lists in `fixtures/`."""

import re
import unicodedata
from functools import cache
from typing import Any

import yaml
from django.conf import settings


@cache
def stock(name: str) -> Any:
    """The contents of `fixtures/<name>.yaml`. They are shared: don't change them."""
    return yaml.load((settings.FIXTURES / f"{name}.yaml").read_bytes(), yaml.CSafeLoader)


def plain(text: str) -> str:
    """Lower-case letters and digits alone, as in an address or a domain."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", text.lower().replace("ø", "o")))
