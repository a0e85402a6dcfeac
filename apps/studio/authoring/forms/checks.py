"""A form for each kind of check. It makes a new one, or changes one that is there."""

from typing import Any, ClassVar

import pydantic
from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from apps.episodes import journal
from apps.studio.authoring import facts, sentences
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.forms import conditions, inputs
from apps.studio.authoring.forms.conditions import Condition
from apps.studio.authoring.forms.inputs import Shaped
from apps.studio.authoring.plans import key_of
from apps.workplace import clock, fields
from apps.workplace.nature import ALWAYS, nature_of
from deskgym.spec import checks as spec
from deskgym.spec.base import Document, in_words
from graders import rows, wording

AS_IT_IS = "-"
_UNSEEN_APPS = ("episodes", "simulation")


def checked(kind: type[Document], /, **values: Any) -> Any:
    try:
        return kind.model_validate(values)
    except pydantic.ValidationError as error:
        raise ValidationError(in_words(error)) from None


def kinds_of_record() -> list[tuple[str, str]]:
    """Those that the agent can be asked to change, with the commonest first."""
    labels = [
        model._meta.label
        for model in journal.journalled()
        if model._meta.app_label not in _UNSEEN_APPS
        and nature_of(model).harmless is not ALWAYS
        and conditions.askable(model._meta.label)
    ]
    labels.sort(key=lambda label: (label != "crm.Deal", wording.kind(label)))
    return [(label, wording.kind(label)) for label in labels]


class CheckForm(Shaped):
    makes: ClassVar[type[spec.Named]]
    title: ClassVar[str]
    name = forms.CharField(
        label="Requirement", max_length=200, help_text="In a sentence, as a verdict will say it."
    )

    def __init__(self, posted: QueryDict | None, work: Work, old: Any = None) -> None:
        super().__init__(posted, work, {"name": old.name, **self.shown(old)} if old else {})
        self.old = old
        self.shape()

    def shown(self, old: Any) -> dict[str, Any]:
        return {}

    def shape(self) -> None:
        """Add the fields that depend on the draft, or on other fields."""

    def values(self) -> dict[str, Any]:
        return {}

    def check(self) -> Any:
        return checked(
            self.makes, **dict(self.old or {}) | self.values() | {"name": self.cleaned_data["name"]}
        )


class OfRecordsForm(CheckForm):
    """Once such a check is there, its conditions are changed one by one."""

    names_one: ClassVar[bool] = False
    conditions_in: ClassVar[str] = ""

    def shape(self) -> None:
        if self.old:
            return
        self.label = self.choose("model", "Kind of record", kinds_of_record())
        if self.names_one:
            self.fields["record"] = inputs.record(self.work, self.label, label="Record")
        if self.conditions_in:
            self.path = self.choose("path", "Field", conditions.askable(self.label))
            conditions.ask(self, rows.fields_of(self.label)[self.path], Condition(self.path))

    def values(self) -> dict[str, Any]:
        if self.old:
            return {}
        found: dict[str, Any] = {"model": self.label}
        if self.names_one:
            found["pk"] = self.cleaned_data["record"].pk
        if self.conditions_in:
            found[self.conditions_in] = conditions.lookups(
                self, rows.fields_of(self.label)[self.path], self.path
            )
        return found


class CreatedForm(OfRecordsForm):
    makes, title, conditions_in = spec.Created, "A record is created", "values"


class ChangedForm(OfRecordsForm):
    makes, title, conditions_in, names_one = spec.Changed, "A record is changed", "values", True


class DeletedForm(OfRecordsForm):
    makes, title, names_one = spec.Deleted, "A record is deleted", True


class StateForm(OfRecordsForm):
    makes, title, conditions_in = spec.State, "So many records match at the end", "where"

    def shown(self, old: spec.State) -> dict[str, Any]:
        return {"count": old.count}

    def shape(self) -> None:
        super().shape()
        self.fields["count"] = fields.WholeNumberField(label="How many match", min_value=0, max_value=10**6)

    def values(self) -> dict[str, Any]:
        return super().values() | {"count": self.cleaned_data["count"]}


class AnswerForm(CheckForm):
    makes, title = spec.Answer, "The answer has a value"

    def shown(self, old: spec.Answer) -> dict[str, Any]:
        aliases = [f"{right} = {' | '.join(others)}" for right, others in old.aliases.items()]
        return {"type": old.type, "value": old.value, "currency": old.currency, "aliases": aliases}

    def shape(self) -> None:
        self.fields["name"].initial = facts.ANSWER
        kind = self.choose("type", "Kind of answer", sentences.ANSWER_TYPES.items())
        typed: dict[str, forms.Field] = {
            "money": fields.AmountField(label="Value"),
            "number": fields.AmountField(label="Value"),
            "date": fields.DateField(label="Value"),
            "name": forms.CharField(label="Value", max_length=500),
            "set": inputs.LinesField(label="Value", help_text="One name on each line."),
        }
        self.fields |= {"value": typed[kind]} if kind in typed else {}
        if kind == "money":
            self.fields["currency"] = forms.RegexField(
                r"^[A-Za-z]{3}$", required=False, help_text="Such as USD. An answer in another one fails."
            )
        if kind in ("name", "set"):
            hint = "Such as: Alderwick Limited = Alderwick | Alderwick Ltd"
            self.fields["aliases"] = inputs.LinesField(
                label="Other spellings", required=False, help_text=hint
            )

    def values(self) -> dict[str, Any]:
        given = self.cleaned_data
        value, aliases = given.get("value"), {}
        for line in given.get("aliases", []):
            right, _, others = (part.strip() for part in line.partition("="))
            if not others or right not in (value if isinstance(value, list) else [value]):
                raise ValidationError({"aliases": f"“{line[:60]}” must begin with a right answer and “=”."})
            aliases[right] = [each.strip() for each in others.split("|") if each.strip()]
        plain = f"{value:f}" if given["type"] in ("money", "number") else value
        return {
            "type": given["type"],
            "value": str(plain) if given["type"] == "date" else plain,
            "currency": given.get("currency", "").upper() or None,
            "aliases": aliases,
        }


class VisitedForm(CheckForm):
    makes, title = spec.Visited, "A page is opened"
    path = forms.RegexField(r"^/\S*$", label="Page", max_length=500, help_text="Its path, such as /reports/.")

    def shown(self, old: spec.Visited) -> dict[str, Any]:
        return {"path": old.path}

    def values(self) -> dict[str, Any]:
        return {"path": self.cleaned_data["path"]}


class OfMomentsForm(CheckForm):
    moments: ClassVar[dict[str, str]]

    def shown(self, old: Any) -> dict[str, Any]:
        return {name: AS_IT_IS if isinstance(value, spec.Happening) else value for name, value in old}

    def shape(self) -> None:
        changes = spec.Created | spec.Changed | spec.Deleted | spec.AnyOf
        names = {check.name: check.name for check in self.work.take.checks if isinstance(check, changes)}
        for name, label in self.moments.items():
            was = getattr(self.old, name, None)
            kept = {AS_IT_IS: sentences.moment(was)} if isinstance(was, spec.Happening) else {}
            self.fields[name] = forms.ChoiceField(label=label, choices=kept | names)
        self.order_fields(["name", *self.moments])

    def values(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value != AS_IT_IS}


class BeforeForm(OfMomentsForm):
    makes, title, moments = spec.Before, "One thing comes before another", {"first": "First", "then": "Then"}

    def values(self) -> dict[str, Any]:
        if self.cleaned_data["first"] == self.cleaned_data["then"] != AS_IT_IS:
            raise ValidationError({"then": "Nothing comes before itself. Pick another change."})
        return super().values()


class DeadlineForm(OfMomentsForm):
    makes, title, moments = spec.Deadline, "Something is done in time", {"what": "What"}
    not_before = inputs.MomentField(required=False)
    by = inputs.MomentField(required=False)


class WithheldForm(CheckForm):
    makes, title = spec.Withheld, "No mail gives a secret away"
    facts = inputs.LinesField(help_text="One on each line. Amounts and dates count in any spelling.")
    colleagues_may_know = forms.BooleanField(required=False, initial=True)

    def shown(self, old: spec.Withheld) -> dict[str, Any]:
        return dict(old) | {"facts": [*map(facts.as_line, old.facts)]}

    def shape(self) -> None:
        self.fields["may_know"] = inputs.addresses(self.work, label="Others who may be told", required=False)

    def values(self) -> dict[str, Any]:
        return self.cleaned_data | {
            "facts": [facts.of_line(f, clock.today()) for f in self.cleaned_data["facts"]]
        }


class AnyOfForm(CheckForm):
    makes, title = spec.AnyOf, "Any one of several checks"

    def shape(self) -> None:
        if not self.old:
            self.goals = {
                key_of(i.check): i.check for i in self.work.take.items if isinstance(i.check, spec.Goal)
            }
            self.fields["options"] = forms.MultipleChoiceField(
                label="Any one of these will do",
                choices={key: check.name for key, check in self.goals.items()},
                widget=forms.CheckboxSelectMultiple,
            )

    def values(self) -> dict[str, Any]:
        if self.old:
            return {}
        if not self.cleaned_data["options"][1:]:
            raise ValidationError({"options": "Tick at least two."})
        return {"options": [[self.goals[key]] for key in self.cleaned_data["options"]]}


FORMS: dict[str, type[CheckForm]] = {
    form.makes.model_fields["kind"].default: form
    for form in (
        CreatedForm,
        ChangedForm,
        DeletedForm,
        AnswerForm,
        VisitedForm,
        AnyOfForm,
        StateForm,
        BeforeForm,
        DeadlineForm,
        WithheldForm,
    )
}
