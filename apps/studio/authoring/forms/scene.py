"""Forms that begin a draft, set its scene, and say what is asked."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.http import QueryDict
from django.utils.text import capfirst

from apps.inbox.models import Message
from apps.policies.models import MAX_BODY, Audience, Category, Policy
from apps.simulation.models import USUAL_DELAY
from apps.simulation.understanding import topics
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.forms import inputs
from apps.studio.authoring.forms.inputs import Shaped
from apps.workplace import clock, fields
from apps.workplace.models import Staff
from apps.workplace.objects.declaration import OBJECTS
from apps.workplace.skins import SKINS
from deskgym.spec.taskfile import MAX_PROMPT, MAX_WORDINGS, TASK_ID
from graders import rows

MAX_MAIL = 20_000
TIERS = {1: "1: one record, in a few steps", 2: "2: finding or deciding too", 3: "3: long, or across apps"}


def staff_choices() -> list[tuple[int, str]]:
    return [
        (each.pk, f"{each.name}, {each.title or each.get_role_display()}")
        for each in Staff.objects.filter(active=True)
    ]


class BeginForm(fields.Form):
    company = forms.ChoiceField(help_text="You set the scene in a private copy of it.")
    skin = forms.ChoiceField(label="Look", choices={name: name.capitalize() for name in SKINS})

    def __init__(self, posted: QueryDict | None, companies: dict[str, str]) -> None:
        super().__init__(posted)
        self.fields["company"].choices = companies  # type: ignore[attr-defined]


class AskForm(fields.Form):
    """Nothing in it is required yet, so that it can be saved as it is typed."""

    title = forms.CharField(max_length=200, required=False, help_text="As the catalogue will list it.")
    owner = forms.CharField(max_length=200, required=False, help_text="The team that answers for it.")
    workflow = forms.CharField(max_length=200, required=False)
    tier = forms.TypedChoiceField(choices=TIERS, coerce=int)
    step_limit = fields.WholeNumberField(min_value=1, max_value=100_000, required=False)

    def __init__(self, posted: QueryDict | None, work: Work) -> None:
        about = work.plan.model_dump(include=set(self.base_fields))
        super().__init__(posted, initial=about | {"step_limit": work.take.step_limit})
        for name in ("owner", "workflow"):
            self.fields[name].widget.attrs["list"] = f"known-{name}s"
        self.fields["step_limit"].widget.attrs["placeholder"] = "By the tier"
        count = MAX_WORDINGS if posted else min(MAX_WORDINGS, max(len(work.take.prompts), 1) + 1)
        self.wordings = [f"wording-{n}" for n in range(count)]
        for n, name in enumerate(self.wordings):
            self.fields[name] = inputs.text(
                3 if n else 6,
                label=f"Wording {n + 1}" if n else "Prompt",
                max_length=MAX_PROMPT,
                required=False,
                initial="".join(work.take.prompts[n : n + 1]),
            )

    def wording_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.wordings]

    def save(self, work: Work) -> None:
        given = self.cleaned_data
        for name in ("title", "owner", "workflow", "tier"):
            setattr(work.plan, name, given[name])
        typed = (given[name].replace("\r\n", "\n") for name in self.wordings)
        work.take.prompts, work.take.step_limit = [*dict.fromkeys(filter(None, typed))], given["step_limit"]


class MailForm(Shaped):
    def __init__(self, posted: QueryDict | None, work: Work, open_mail: Message | None) -> None:
        persona = Staff.objects.get(pk=work.take.persona)
        super().__init__(posted, work, {"to": [persona.email], "at": clock.now()})
        self.open_mail = open_mail
        self.fields["sender"] = inputs.addresses(
            work, label="From", help_text="A contact, a colleague or any address."
        )
        self.fields["name"] = forms.CharField(label="Sender's name", max_length=120, required=False)
        self.fields["name"].widget.attrs["placeholder"] = "Needed only for a stranger"
        self.fields["to"] = inputs.addresses(work, label="To")
        self.fields["cc"] = inputs.addresses(work, label="Cc", required=False)
        self.fields["subject"] = forms.CharField(max_length=200, required=open_mail is None)
        self.fields["at"] = inputs.MomentField(label="Sent")
        self.fields["text"] = inputs.text(8, max_length=MAX_MAIL)
        self.fields["read"] = forms.BooleanField(label="It has been read already", required=False)
        if open_mail:
            self.fields["reply"] = forms.BooleanField(
                label=f"In reply to “{open_mail.subject}”", required=False
            )

    def letter(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        parent = self.open_mail if given.pop("reply", False) else None
        if given["sender"][1:]:
            raise ValidationError({"sender": "A mail has one sender."})
        if not given["subject"] and not parent:
            raise ValidationError({"subject": "A new mail needs a subject."})
        return given | {"sender": given["sender"][0], "subject": given["subject"] or None, "parent": parent}


class RewordForm(fields.Form):
    subject = forms.CharField(max_length=200)
    text = inputs.text(10, max_length=MAX_MAIL)


class BackdateForm(fields.Form):
    at = inputs.MomentField(label="It dates from")


class ReplyForm(Shaped):
    def __init__(self, posted: QueryDict | None, work: Work) -> None:
        super().__init__(posted, work)
        self.fields["who"] = inputs.addresses(
            work, label="Who replies", help_text="A contact or a colleague."
        )
        self.fields["topic"] = forms.ChoiceField(
            label="When asked about", choices={name: capfirst(name) for name in sorted(topics())}
        )
        self.fields["says"] = inputs.text(4, label="They say", max_length=2000)
        self.fields["also"] = inputs.LinesField(
            label="Other phrases that ask for it", required=False, help_text="One on each line."
        )
        self.fields["minutes"] = fields.WholeNumberField(
            label="Minutes until they reply",
            min_value=1,
            max_value=10_000,
            initial=USUAL_DELAY,
            help_text="Counted in their own working hours and time zone, so the wait can be longer.",
        )
        self.fields["requester"] = forms.BooleanField(
            label="They wrote the prompt, and can be asked", required=False
        )


class PolicyForm(Shaped):
    def __init__(self, posted: QueryDict | None, work: Work, open_page: Policy | None) -> None:
        super().__init__(posted, work, {"page": open_page.slug} if open_page else {})
        pages = {each.slug: each for each in Policy.objects.order_by("title", "id")}
        choices = {"+": "A new page"} | {slug: each.title for slug, each in pages.items()}
        self.page = pages.get(self.choose("page", "Page", choices.items()))
        if self.page is None:
            self.fields["title"] = forms.CharField(max_length=160)
            self.fields["category"] = forms.ModelChoiceField(Category.objects.all(), empty_label=None)
            self.fields["audience"] = forms.ChoiceField(label="Who may read it", choices=Audience.choices)
        # Each page has an input of its own, so that picking another brings that page's text.
        self.body = f"body-{self.page.pk if self.page else 0}"
        self.fields[self.body] = inputs.text(
            14,
            label="Text",
            max_length=MAX_BODY,
            initial=self.page and self.page.body,
            help_text="Plain text or Markdown.",
        )

    def values(self) -> dict[str, Any]:
        return {
            "body" if name == self.body else name: v
            for name, v in self.cleaned_data.items()
            if name != "page"
        }


class LookAlikeForm(Shaped):
    """The fields by which people tell such records apart."""

    def __init__(self, posted: QueryDict | None, work: Work, original: Model) -> None:
        super().__init__(posted, work)
        kind, columns = OBJECTS[type(original)], rows.fields_of(original._meta.label)  # type: ignore[index]
        wanted = ("first_name", "last_name", "name", "subject", *kind.columns, *kind.detail, "email", "owner")
        for name in dict.fromkeys(wanted):
            if name in rows.judged_fields(original._meta.label) and (column := columns[name]).editable:
                self.fields[name] = inputs.one_of(
                    work,
                    column,
                    label=capfirst(column.verbose_name),
                    initial=getattr(original, name),
                    required=not column.blank,
                )
        self.initial = {}


class PublishForm(fields.Form):
    id = forms.RegexField(
        re.compile(TASK_ID, re.IGNORECASE),
        label="Task id",
        max_length=100,
        strip=True,
        help_text="Commands and scores name it by this.",
        error_messages={
            "invalid": "Use letters, digits and hyphens around a dot, such as crm.close-won-deal."
        },
    )
