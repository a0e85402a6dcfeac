"""The form of any declared object."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.db.models import Q

from apps.workplace import access, fields
from apps.workplace.models import Row, Staff
from apps.workplace.objects.attributes import Attribute, plain
from apps.workplace.objects.declaration import OBJECTS, ObjectType
from apps.workplace.objects.duplicates import Duplicate, Match, save_checked
from apps.workplace.skins import Skin

NONE = ("", "None")


class LongTextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return plain(super().to_python(value))


def form_field(user: Staff, attribute: Attribute, *, kept: Q | None = None, **options: Any) -> forms.Field:
    """The input for an attribute. A link takes what its lookup offers, and what `kept` matches."""
    match attribute.kind:
        case "link":
            target = OBJECTS.get(attribute.target)
            offered = access.visible(user, attribute.target).filter(target.offered if target else Q())
            offered = offered.complex_filter(attribute.field.get_limit_choices_to())
            rows = attribute.target._base_manager.filter(Q(pk__in=offered) | (kept or Q()))
            if target:
                return fields.LookupField(rows, f"{target.url}lookup/", **options)
            return forms.ModelChoiceField(rows, empty_label=NONE[1], **options)
        case "choice":
            optional = attribute.field.blank or not attribute.field.has_default()
            return forms.ChoiceField(choices=[NONE] * optional + list(attribute.offered.items()), **options)
        case "flag":
            options["required"] = False
            return forms.BooleanField(**options)
        case "long":
            return LongTextField(widget=forms.Textarea({"rows": 4}), **options)
        case "number" if not getattr(attribute.field, "decimal_places", 0):
            return fields.WholeNumberField(**options)
        case "number" | "money" | "percent":
            return fields.AmountField(**options)
        case "date" | "moment":
            return fields.DateField(**options)
        case "time":
            return fields.TimeField(**options)
        case "email":
            return fields.AddressField(**options)
    return forms.CharField(**options)


def read_seen(text: str) -> dict[str, str]:
    """The values that a form was drawn with, as its hidden field carries them."""
    try:
        seen = json.loads(text or "{}")
    except (ValueError, RecursionError):
        seen = None
    if not isinstance(seen, dict):
        raise forms.ValidationError("This form is damaged. Reload the page.")
    return seen


class RecordForm(fields.Form):
    """Reads what was typed. The services do the checking."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(
        self,
        user: Staff,
        skin: Skin,
        kind: ObjectType,
        record: Row | None = None,
        *,
        only: Iterable[str] | None = None,
        initial: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.user, self.kind, self.skin, self.record = user, kind, skin, record
        self.duplicates: list[Match] = []
        self.attributes = [each for each in kind.settable(user, only) if _open_to(user, kind, record, each)]
        frozen = kind.frozen(record) if record else {}
        for each in self.attributes:
            value = getattr(record, each.name) if record else each.field.get_default()
            options = {"label": skin.words(each.label), "required": not each.field.blank}
            options["help_text"] = kind.hints.get(each.name, "")
            field = form_field(user, each, kept=Q(pk=getattr(value, "pk", None)), **options)
            if (
                isinstance(field, forms.ChoiceField)
                and each.choices
                and value not in (*each.offered, "", None)
            ):
                kept = [(value, each.write(value))]
                field.choices = [NONE] * each.field.blank + list(each.offered.items()) + kept
            if each.name in frozen:
                field.disabled, field.help_text = True, frozen[each.name]
            self.fields[each.name], self.initial[each.name] = field, value
        if record:
            self.initial["seen"] = json.dumps(
                {each.name: plain(self.initial[each.name]) for each in self.attributes}
            )
        elif kind.owned:
            self.initial["owner"] = user
        self.initial.update(initial or {})
        self._describe_rules()

    def _describe_rules(self) -> None:
        """Tell static/js/rules.js which inputs follow others."""
        for needs in self.kind.requires:
            rule = {"on": self.add_prefix(needs.when), "values": needs.values}
            self._mark(needs.field, needs.when, "data-required-when", json.dumps(rule))
        for depends in self.kind.depends:
            options = {"on": self.add_prefix(depends.on), "options": depends.options}
            self._mark(depends.field, depends.on, "data-depends", json.dumps(options))
        self._mark(self.kind.mentions, self.kind.mentions, "data-mentions", f"{OBJECTS[Staff].url}lookup/")

    def _mark(self, name: str, other: str, key: str, value: str) -> None:
        if name in self.fields and other in self.fields:
            self.fields[name].widget.attrs[key] = value

    def clean_seen(self) -> dict[str, str]:
        return read_seen(self.cleaned_data["seen"])

    def changes(self) -> dict[str, Any]:
        """What the user altered, so that saving leaves a colleague's other changes alone."""
        seen = self.cleaned_data["seen"]
        names = [each.name for each in self.attributes if each.name in seen or not seen]
        return {
            name: self.cleaned_data[name]
            for name in names
            # Text left as it was is no change, even where cleaning would tidy it.
            if name not in seen or seen[name] not in (plain(self.cleaned_data[name]), self[name].data)
        }

    @property
    def accepting(self) -> str:
        """The name of the inputs that carry the duplicates that the user has been warned of."""
        return self.add_prefix("accepted")

    def save(self, values: Mapping[str, Any], seen: Mapping[str, str] | None = None) -> Row | None:
        """None means that nothing was saved, because there are `duplicates` to warn of."""
        accepted = fields.whole_numbers(str(self.data.get(self.accepting, "")).split())
        try:
            return save_checked(self.user, self.kind, self.record, values, seen=seen, accepted=accepted)
        except Duplicate as warning:
            self.duplicates = warning.matches
            return None

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        found = [
            (
                self.skin.words(section.title),
                [self[name] for name in section.arranged(self.skin) if name in self.fields],
            )
            for section in self.kind.sections
        ]
        return [(title, bound) for title, bound in found if bound]


def _open_to(user: Staff, kind: ObjectType, record: Row | None, attribute: Attribute) -> bool:
    """A part stays with its parent, and a link to what the user can't see is left as it is."""
    if record is None or attribute.kind != "link":
        return True
    linked = getattr(record, attribute.name)
    return attribute.name != kind.part_of and (linked is None or access.may(user, "read", linked))
