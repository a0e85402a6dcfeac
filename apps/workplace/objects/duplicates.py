"""Finding the records that look like one, and warning before another is saved."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q

from apps.workplace import access, fulltext
from apps.workplace.models import Row, Staff
from apps.workplace.objects.attributes import Attribute, plain
from apps.workplace.objects.cells import Reader, prepared
from apps.workplace.objects.declaration import Alike, ObjectType, declared, url_of
from apps.workplace.objects.services import create_record, update_record
from apps.workplace.transactions import service

MAX_MATCHES = 5

_OPENING = re.compile(r"^(?:https?://)?(?:www\.)?(?:the )?")
_LEGAL_FORMS = {"inc", "incorporated", "llc", "ltd", "limited", "corp", "corporation", "plc", "gmbh"}


@dataclass(frozen=True)
class Match:
    record: Row
    detail: str
    reason: str

    @property
    def url(self) -> str:
        return url_of(self.record)

    @property
    def noun(self) -> str:
        return declared(self.record).singular


class Duplicate(ValidationError):
    def __init__(self, matches: list[Match]) -> None:
        self.matches = matches
        named = "; ".join(f"the {each.noun} {each.record} ({each.reason})" for each in matches)
        super().__init__(f"This may be a duplicate of {named}.")


@service
def save_checked(
    user: Staff,
    kind: ObjectType,
    record: Row | None,
    values: Mapping[str, Any],
    *,
    seen: Mapping[str, str] | None = None,
    accepted: Collection[int] | None = (),
) -> Row:
    """Create or update, unless that makes a new match that is not among `accepted`. None accepts any."""
    rules = kind.alike
    if record is None:
        saved = create_record(user, kind.model, **values)
    else:
        saved = update_record(user, record, seen=seen, **values)
        rules = tuple(rule for rule in rules if _key(kind, rule, saved) != _key(kind, rule, record))
    if accepted is not None:
        found = matches(user, saved, rules)
        if any(each.record.pk not in accepted for each in found):
            raise Duplicate(found)
    return saved


def matches(user: Staff, record: Row, rules: Collection[Alike] | None = None) -> list[Match]:
    """Only among the records that the user can see."""
    kind, found = declared(record), dict[int, Match]()
    for rule in kind.alike if rules is None else rules:
        other, key = declared(rule.among or kind.model), _key(kind, rule, record)
        if not all(key):
            continue
        detail = other.shown(user, other.detail)
        rows = access.visible(user, other.model).filter(other.offered).exclude(pk=record.pk)
        rows = rows.filter(*(_near(other, other.attributes[name], record) for name in rule.fields))
        same = [each for each in prepared(other, rows, detail) if _key(other, rule, each) == key]
        reader = Reader(user, other, same[:MAX_MATCHES], detail)
        for each in same[:MAX_MATCHES]:
            found.setdefault(each.pk, Match(each, reader.line(each), rule.reason))
    return list(found.values())[:MAX_MATCHES]


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", _OPENING.sub("", unicodedata.normalize("NFC", text).lower().strip()))
    return words[:-1] if words[1:] and words[-1] in _LEGAL_FORMS else words


def _key(kind: ObjectType, rule: Alike, record: Row) -> list[str]:
    return [_folded(kind.attributes[name], record) for name in rule.fields]


def _folded(attribute: Attribute, record: Row) -> str:
    text = plain(getattr(record, attribute.field.attname))
    if attribute.kind in ("link", "email"):
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", " ".join(_words(text))))


def _near(kind: ObjectType, attribute: Attribute, record: Row) -> Q:
    """The word index narrows the search, and `_key` decides."""
    value = getattr(record, attribute.field.attname)
    if attribute.kind == "link":
        return Q((attribute.name, value))
    return fulltext.matching(kind.model, " ".join(_words(value)), field=attribute.name)
