"""The merge fields of templates, such as {{first_name}}."""

import re
from collections.abc import Mapping
from html import escape

from apps.inbox import directory
from apps.inbox.addresses import Address
from apps.workplace.models import Organization, Staff

FIELDS = ("first_name", "last_name", "title", "company", "my_first_name", "my_name", "my_title", "my_company")
_FIELD = re.compile(r"\{\{\s*(" + "|".join(FIELDS) + r")\s*\}\}")


def values_for(user: Staff, reader: Address | None) -> dict[str, str]:
    values = {"my_first_name": user.first_name, "my_name": user.name, "my_title": user.title}
    values["my_company"] = Organization.objects.get().name
    if reader:
        person = directory.people([reader.address]).get(reader.address)
        values["first_name"], _, values["last_name"] = (person.name if person else reader.name).partition(" ")
        values.update(person.fields if person else {})
    return values


def merge(text: str, values: Mapping[str, str], *, html: bool = False) -> str:
    """A field with no value stays as it is, so that it can be noticed."""

    def value(field: re.Match[str]) -> str:
        found = values.get(field[1]) or field[0]
        return escape(found) if html else found

    return _FIELD.sub(value, text)


def unfilled(text: str) -> list[str]:
    return [field[0] for field in _FIELD.finditer(text)]
