"""Mail addresses, as people type or paste them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from email.utils import getaddresses

from django.core.exceptions import ValidationError

from apps.workplace import parsing

MAX_ADDRESS = 254
MAX_NAME = 120
MAX_TYPED = 20_000


@dataclass(frozen=True)
class Address:
    """A lower-cased address, and the name shown for it."""

    address: str
    name: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "address", self.address.strip().lower())

    def __str__(self) -> str:
        name = self.name.replace('"', "")
        if re.search(r"[,;<>]", name):
            name = f'"{name}"'
        return f"{name} <{self.address}>" if name else self.address

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    @property
    def valid(self) -> bool:
        try:
            return parsing.parse_address(self.address) == self.address
        except ValueError:
            return False


def parse(typed: str) -> list[Address]:
    """Split a list of addresses. What is no address is kept, so that an error can name it."""
    if len(typed) > MAX_TYPED:
        raise ValidationError(f"The list of addresses is longer than {MAX_TYPED:,} characters.")
    names = {address: " ".join(name.split()) for name, address in getaddresses([typed])}
    entries = parsing.split_addresses(typed)
    return distinct(Address(entry, names.get(entry, "")[:MAX_NAME]) for entry in entries)


def distinct(addresses: Iterable[Address], *, without: Iterable[str] = ()) -> list[Address]:
    """Each address once, in the order given."""
    seen = set(without)
    kept = []
    for each in addresses:
        if each.address not in seen:
            seen.add(each.address)
            kept.append(each)
    return kept
