"""Forms that tighten or loosen what is graded: a condition, an allowance, a criterion, a source."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import Http404, QueryDict
from django.utils.text import slugify

from apps.studio.authoring import facts, sentences
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.forms import conditions, inputs
from apps.studio.authoring.forms.checks import checked, kinds_of_record
from apps.studio.authoring.forms.conditions import Condition
from apps.studio.authoring.forms.inputs import Shaped
from apps.workplace import clock, fields
from deskgym.spec import Allowed
from deskgym.spec.checks import Changed, Check, Created, Lookups, State
from deskgym.spec.rubric import Criterion
from deskgym.spec.task import Computed
from graders import rows, wording
from graders.judging.rubrics import shared_criteria
from graders.matching import field_of, fields_behind

GONE = "That has changed since this page was loaded. Reload the page."


class ConditionForm(Shaped):
    """Changes the `lookup` of a check or of one of its parts. With no lookup, it adds one, on `path`."""

    def __init__(
        self, posted: QueryDict | None, work: Work, check: Check, part: str, lookup: str, path: str
    ) -> None:
        super().__init__(posted, work, {"path": path})
        if not isinstance(check, Created | Changed | State):
            raise Http404(GONE)
        self.kind, self.document, self.lookup, self.part = type(check), check.model_dump(), lookup, part
        if not lookup and not part and not isinstance(check, State) and (places := _new_parts(check.model)):
            self.part = self.choose(
                "part", "About", {"-": wording.kind(check.model), **places}.items()
            ).strip("-")
        label, self.asked = lookups_at(self.document, self.part)
        if lookup and lookup not in self.asked:
            raise Http404(GONE)
        if lookup:
            self.was = Condition.of(lookup, self.asked[lookup])
        else:
            self.was = Condition(self.choose("path", "Field", conditions.askable(label)))
        self.column = conditions.column_at(label, self.was.path)
        others = {"anything": "Anything"} if lookup else {}
        if lookup and (self.column is None or not conditions.fits(self.column, self.was)):
            others, self.initial = {"kept": "As it is", **others}, {"test": "kept", **self.initial}
        if self.column is None:
            self.choose("test", "It must be", others.items())
        else:
            conditions.ask(self, self.column, self.was, others)
        self.about = sentences.subject(label, self.was.path)

    def check(self) -> Any:
        test = self.cleaned_data["test"]
        if test == "anything":
            del self.asked[self.lookup]
        elif self.column and test != "kept":
            self._put(conditions.lookups(self, self.column, self.was.path))
        if not self.part and "free" in self.document:
            freed = fields_behind([self.lookup]) if test == "anything" else set()
            free = (freed | set(self.document["free"])) - set(map(field_of, self.asked))
            label = self.document["model"]
            self.document["free"] = sorted(free & {*rows.fields_of(label), *rows.parts_of(label)})
            if self.kind is Changed and not self.asked and not self.document["parts"]:
                raise ValidationError("This is the check's only condition. Allow or drop the check instead.")
        return checked(self.kind, **self.document)

    def _put(self, new: Lookups) -> None:
        """Where the old condition stood, so that the page's lines keep their order."""
        before = dict(self.asked)
        self.asked.clear()
        for lookup, value in before.items():
            self.asked |= new if lookup == self.lookup else {lookup: value}
        self.asked |= new


def lookups_at(document: dict[str, Any], part: str) -> tuple[str, Lookups]:
    """The model and the very lookups of a dumped check, or of its part, such as `parts.recipients.0`."""
    if not part:
        return document["model"], document["where" if "where" in document else "values"]
    try:
        group, relation, place = part.split(".")
        wants = {"parts": document["parts"], "spare_parts": document["spare_parts"]}[group]
        label = rows.parts_of(document["model"])[relation][0]
        if place == "new":
            wants.setdefault(relation, []).append({})
        return label, wants[relation][-1 if place == "new" else int(place)]
    except (ValueError, LookupError):
        raise Http404(GONE) from None


def with_part_moved(check: Check, part: str, to: str) -> Any:
    """To the required or the optional parts, or else out."""
    document = check.model_dump()
    want = lookups_at(document, part or "?")[1]
    group, relation, _ = part.split(".")
    document[group][relation].remove(want)
    if to in ("parts", "spare_parts"):
        document[to].setdefault(relation, []).append(want)
    return checked(type(check), **document)


def _new_parts(label: str) -> dict[str, str]:
    own = {
        name: part
        for name, (part, _) in rows.parts_of(label).items()
        if name not in rows.incidental_parts(label)
    }
    return {
        f"{group}.{name}.new": f"A {wording.kind(part).lower()} that it {word} have"
        for name, part in own.items()
        for group, word in (("parts", "must"), ("spare_parts", "may"))
        if conditions.askable(part)
    }


class AllowanceForm(Shaped):
    def __init__(self, posted: QueryDict | None, work: Work) -> None:
        super().__init__(posted, work)
        self.label = self.choose("model", "Kind of record", kinds_of_record())
        verbs = ("changed", "created", "deleted")
        change = self.choose("change", "It may be", [(verb, verb.capitalize()) for verb in verbs])
        askable = conditions.askable(self.label)
        if change == "created":
            self.path = self.choose("path", "Field", askable)
            conditions.ask(self, rows.fields_of(self.label)[self.path], Condition(self.path))
        else:
            self.fields["record"] = inputs.record(work, self.label, label="Record")
        if change == "changed":
            self.fields["names"] = forms.MultipleChoiceField(
                label="Fields that may change", choices=askable, widget=forms.CheckboxSelectMultiple
            )

    def allowance(self) -> Allowed:
        given = self.cleaned_data
        if "record" in given:
            where: Lookups = {"pk": given["record"].pk}
        else:
            where = conditions.lookups(self, rows.fields_of(self.label)[self.path], self.path)
        return Allowed(model=self.label, change=given["change"], where=where, fields=given.get("names", []))


class CriterionForm(fields.Form):
    text = inputs.text(
        2, label="Criterion", max_length=500, help_text="A statement that is true of good writing."
    )
    weight = forms.FloatField(min_value=0.1, max_value=100, initial=1)
    required = forms.BooleanField(label="The task fails without it", required=False)
    shown_by = inputs.LinesField(
        label="Shown by",
        required=False,
        help_text="For the local judge: short claims about one sentence, such as “The writer apologizes.”",
    )
    refuted_by = inputs.LinesField(
        label="Refuted by", required=False, help_text="Claims that no sentence may fit."
    )

    def criterion(self, old: Criterion | None, taken: list[str]) -> Criterion:
        stem = slugify(self.cleaned_data["text"]).replace("_", "-")[:50].strip("-") or "criterion"
        ids = (f"{stem}-{n}" if n > 1 else stem for n in range(1, len(taken) + 2))
        return Criterion(id=old.id if old else next(id for id in ids if id not in taken), **self.cleaned_data)


class StandardCriteriaForm(fields.Form):
    ids = forms.MultipleChoiceField(label="Criteria", widget=forms.CheckboxSelectMultiple)

    def __init__(self, posted: QueryDict | None, taken: list[str]) -> None:
        super().__init__(posted)
        offered = [(id, each.text) for id, each in shared_criteria().items() if id not in taken]
        self.fields["ids"].choices = offered  # type: ignore[attr-defined]


class SourceForm(fields.Form):
    sources = inputs.LinesField(
        label="It was worked out from",
        help_text="Amounts, dates or words from the prompt or from a page that you opened, one a line.",
    )

    def computed(self, value: str) -> Computed:
        sources = [facts.of_line(line, clock.today()) for line in self.cleaned_data["sources"]]
        return Computed(value=facts.of_line(value, clock.today()), sources=sources)
