"""What an app says about an object. docs/objects.md shows each part in use."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from django.db.models import Q
from django.utils.text import capfirst

from apps.workplace import access
from apps.workplace.models import Record, Row, Staff
from apps.workplace.nature import nature_of
from apps.workplace.objects.attributes import Attribute, Kind, kind_of
from apps.workplace.picklists import LiveChoices, PicklistField
from apps.workplace.skins import Skin

STAMPS = ("created_by", "created_at", "modified_by", "modified_at")


@dataclass(frozen=True)
class Section:
    title: str
    fields: tuple[str, ...]
    collapsed: bool = False
    fixed: bool = False
    """Its order carries meaning, as an address's does, so skins leave it alone."""

    def arranged(self, skin: Skin) -> list[str]:
        return list(self.fields) if self.fixed else skin.arrange(self.fields)


@dataclass(frozen=True)
class Related:
    """Lists these rows on the page of the record that their field `link` points to."""

    link: str
    columns: tuple[str, ...]
    title: str = ""
    sort: tuple[str, ...] = ()


@dataclass(frozen=True)
class ListView:
    """A way to see a list. A filter is `field:operator:value`, as in the list's URL."""

    key: str
    name: str
    filters: tuple[str, ...] = ()
    match: str = "all"
    scope: str = "all"
    columns: tuple[str, ...] = ()
    sort: str = ""


@dataclass(frozen=True)
class Path:
    """A picklist drawn as a stage bar and as a kanban, which sums the field `total`."""

    field: str
    card: tuple[str, ...]
    total: str = ""
    hints: Mapping[str, str] | None = None
    lost: tuple[str, ...] = ()
    """Values that end the path without passing through the others."""
    dialogs: Mapping[str, str] | None = None
    """For a value that has a dialog of its own, that dialog's path under the record."""


@dataclass(frozen=True)
class Requires:
    """`field` must be filled while `when` has one of `values`."""

    field: str
    when: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class Depends:
    """The picklist `field` offers only the values listed for the value of `on`."""

    field: str
    on: str
    options: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Alike:
    """Records may be duplicates when these fields are filled and agree. Texts must be `searchable`."""

    reason: str
    fields: tuple[str, ...]
    among: type[Row] | None = None
    """Another object with the same fields, to look in instead."""


@dataclass(frozen=True)
class Computed:
    """A property of the model, with the database expression that gives the same value."""

    name: str
    expression: Any
    kind: Kind = "text"


@dataclass(frozen=True)
class Save:
    """What a hook is told. `old` holds the earlier value of each field that changes."""

    user: Staff
    record: Any
    verb: Literal["create", "edit", "delete", "restore"]
    old: Mapping[str, Any]


@dataclass(frozen=True, eq=False, kw_only=True)
class ObjectType:
    model: type[Row]
    slug: str
    icon: str
    sections: tuple[Section, ...]
    columns: tuple[str, ...]
    """The list's columns. The first names the record, and links to it."""
    tone: str = "blue"
    apps: tuple[str, ...] = ()
    """The apps that have a tab for it. The app switcher lists it in any case."""
    order: int = 50
    highlights: tuple[str, ...] = ()
    detail: tuple[str, ...] = ()
    """The second line in search and lookups."""
    related: tuple[Related, ...] = ()
    views: tuple[ListView, ...] = ()
    opens_at: str = "all"
    """The key of the view that the list shows until the user pins one."""
    path: Path | None = None
    requires: tuple[Requires, ...] = ()
    depends: tuple[Depends, ...] = ()
    alike: tuple[Alike, ...] = ()
    computed: tuple[Computed, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    hints: Mapping[str, str] = field(default_factory=dict)
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    choices: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    tones: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    mentions: str = ""
    """A long text in which `@Full Name` notifies that person."""
    offered: Q = field(default_factory=Q)
    """The rows that a lookup may choose."""
    before_save: Callable[[Save], None] | None = None
    """May set derived fields, and raise `ValidationError`."""
    after_change: Callable[[Save], None] | None = None
    locked: Callable[[Any], str] | None = None
    """Why the record and its parts can't be changed now, or an empty string."""
    frozen: Callable[[Any], Mapping[str, str]] = lambda record: {}
    """The fields of a saved record that users can't change now, each with the reason."""
    timeline: bool = True
    read_only: bool = False
    """Its pages offer no writes, because other pages own them."""
    own_form: bool = False
    """The app itself serves `new/`, and there is no Clone."""
    new_title: str = ""

    @property
    def singular(self) -> str:
        return str(self.model._meta.verbose_name)

    @property
    def plural(self) -> str:
        return str(self.model._meta.verbose_name_plural)

    @property
    def url(self) -> str:
        return f"/{self.slug}/"

    @property
    def owned(self) -> bool:
        return issubclass(self.model, Record)

    @property
    def part_of(self) -> str | None:
        """A part has no page of its own: it is edited in its parent's related list."""
        return None if self.owned else nature_of(self.model).part_of

    @property
    def title(self) -> Attribute:
        return self.attributes[self.columns[0]]

    def url_of(self, record: Row) -> str:
        return f"{self.url}{record.pk}/"

    @cached_property
    def attributes(self) -> dict[str, Attribute]:
        names = [self.columns[0], *(name for section in self.sections for name in section.fields)]
        names += [*self.columns, *self.highlights, *(STAMPS if self.owned else ())]
        return {name: self._attribute(name) for name in dict.fromkeys(names)}

    def _attribute(self, name: str) -> Attribute:
        for each in self.computed:
            if each.name == name:
                label = self.labels.get(name) or name.replace("_", " ").capitalize()
                return Attribute(name, label, each.kind, {}, {}, expression=each.expression)
        found: Any = self.model._meta.get_field(name)
        label = self.labels.get(name) or capfirst(found.verbose_name)
        if isinstance(found, PicklistField):
            return Attribute(name, label, "choice", LiveChoices(found), self.tones.get(name, {}), found)
        choices = self.choices.get(name) or dict(found.choices or ())
        kind = self.kinds.get(name) or ("choice" if choices else kind_of(found))
        return Attribute(name, label, kind, choices, self.tones.get(name, {}), found)

    def shown(self, user: Staff, names: Iterable[str] | None = None) -> list[Attribute]:
        """Those of the named attributes, or of all, that exist and that the user may see."""
        wanted = self.attributes if names is None else dict.fromkeys(names)
        found = [self.attributes[name] for name in wanted if name in self.attributes]
        return [
            each
            for each in found
            if access.may_see_field(user, self.model, each.name)
            and (each.kind != "link" or access.may(user, "read", each.target))
        ]

    def settable(self, user: Staff, names: Iterable[str] | None = None) -> list[Attribute]:
        shown = self.shown(user, names)
        return [each for each in shown if each.editable and access.may_set_field(user, self.model, each.name)]

    def offers(self, user: Staff, verb: access.Verb, record: Row | None = None) -> bool:
        """Whether its pages show the controls for this."""
        if self.read_only or (record and verb != "create" and self.lock_on(record)):
            return False
        return access.may(user, verb, record or self.model)

    def importable(self, user: Staff) -> bool:
        return self.owned and not self.own_form and (self.offers(user, "create") or self.offers(user, "edit"))

    def lock_on(self, record: Row) -> str:
        if self.part_of:
            parent = getattr(record, self.part_of)
            return declared(parent).lock_on(parent)
        return self.locked(record) if self.locked else ""


OBJECTS: dict[type[Row], ObjectType] = {}
SETTINGS: dict[type[Row], ObjectType] = {}
"""Rows that the same services write, but whose only pages are in Admin."""


def declared(subject: Row | type[Row]) -> ObjectType:
    model = subject if isinstance(subject, type) else type(subject)
    return SETTINGS.get(model) or OBJECTS[model]


def labelled(label: str) -> ObjectType:
    return next(kind for kind in OBJECTS.values() if kind.model._meta.label == label)


def url_of(record: Row) -> str:
    """The page that shows a row: its own, or its parent's."""
    kind = declared(record)
    return f"{url_of(getattr(record, kind.part_of))}?tab=related" if kind.part_of else kind.url_of(record)
