"""Mail addresses, as people type or paste them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

MAX_ADDRESS = 254
MAX_NAME = 120
MAX_TYPED = 20_000

_ENTRY = re.compile(r'(?:"[^"]*"|<[^<>]*>|[^,;\r\n])+')
_NAMED = re.compile(r"([^<>]*)<([^<>]*)>")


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
            validate_email(self.address)
        except ValidationError:
            return False
        return len(self.address) <= MAX_ADDRESS and "." in self.domain


def parse(typed: str) -> list[Address]:
    """Split a list of addresses. What is no address is kept, so that an error can name it."""
    if len(typed) > MAX_TYPED:
        raise ValidationError(f"The list of addresses is longer than {MAX_TYPED:,} characters.")
    found: list[Address] = []
    for entry in filter(None, map(str.strip, _ENTRY.findall(typed))):
        if named := _NAMED.fullmatch(entry):
            name = " ".join(named[1].strip(" \t\"'").split())
            found.append(Address(_bare(named[2]), name[:MAX_NAME]))
        elif all("@" in word for word in entry.split()):
            found.extend(Address(_bare(word)) for word in entry.split())
        else:
            found.append(Address(entry))
    return distinct(found)


def distinct(addresses: Iterable[Address], *, without: Iterable[str] = ()) -> list[Address]:
    """Each address once, in the order given."""
    seen = set(without)
    kept = []
    for each in addresses:
        if each.address not in seen:
            seen.add(each.address)
            kept.append(each)
    return kept


def _bare(address: str) -> str:
    return address.strip().lower().removeprefix("mailto:")
