"""The forms of the settings pages and of the smaller dialogs."""

from typing import Any

from django import forms

from apps.inbox import merging
from apps.inbox.models import Label, Mailbox, Rule
from apps.inbox.models.mailboxes import COLOURS
from apps.workplace.fields import AddressField, DateField, Form, TimeField


def _line(label: str, length: int = 200, *, required: bool = False) -> forms.CharField:
    return forms.CharField(label=label, max_length=length, required=required)


def _lines(label: str, length: int, rows: int, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=length, widget=forms.Textarea({"rows": rows}), **options)


def _tick(label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


def _labels(mailbox: Mailbox, label: str) -> forms.TypedChoiceField:
    labels = {str(each.pk): each for each in Label.tree(mailbox)}
    choices = [("", "None"), *((key, str(each)) for key, each in labels.items())]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=labels.get, empty_value=None, required=False
    )


class MailboxForm(Form):
    def __init__(self, *args: Any, mailbox: Mailbox, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.add_fields(mailbox)

    def add_fields(self, mailbox: Mailbox) -> None:
        """Add the fields whose choices depend on the mailbox."""


class SnoozeForm(Form):
    day = DateField(label="Date")
    time = TimeField(label="Time")


class SignatureForm(Form):
    signature = _lines("Signature", 1000, 4, required=False, help_text="Added below what you write.")


class AwayForm(Form):
    active = _tick("Send an away reply")
    colleagues_only = _tick("Only reply to colleagues")
    first_day = DateField(label="First day", required=False)
    last_day = DateField(label="Last day", required=False)
    subject = _line("Subject")
    text = _lines(
        "Message", 4000, 6, required=False, help_text="Each sender gets it at most once in four days."
    )


class LabelForm(MailboxForm):
    name = _line("Label name", 60, required=True)
    colour = forms.ChoiceField(choices=[(colour, colour.title()) for colour in COLOURS])

    def add_fields(self, mailbox: Mailbox) -> None:
        self.fields["parent"] = _labels(mailbox, "Nest under")


class CriteriaForm(MailboxForm):
    sender = _line("From")
    recipient = _line("To")
    subject = _line("Subject")
    words = _line("Has the words")
    without = _line("Doesn't have")
    has_attachment = _tick("Has attachment")


class SearchForm(CriteriaForm):
    after = DateField(label="On or after", required=False)
    before = DateField(label="Before", required=False)
    place = forms.ChoiceField(
        label="Search in",
        required=False,
        choices=[
            ("", "All mail"),
            *((place, place.title()) for place in ("inbox", "starred", "sent", "drafts", "spam", "trash")),
            ("anywhere", "All mail, spam and trash"),
        ],
    )

    def query(self) -> str:
        given = self.cleaned_data
        terms = [Rule(**{name: given[name] for name in CriteriaForm.base_fields}).query]
        terms += [f"{name}:{given[name]:%Y/%m/%d}" for name in ("after", "before") if given[name]]
        return " ".join(filter(None, [*terms, given["place"] and f"in:{given['place']}"]))


class RuleForm(CriteriaForm):
    archive = _tick("Skip the inbox")
    mark_read = _tick("Mark as read")
    star = _tick("Star it")
    trash = _tick("Delete it")
    forward_to = AddressField(label="Forward it to", required=False)
    retroactive = _tick("Also apply to matching conversations")

    def add_fields(self, mailbox: Mailbox) -> None:
        self.fields["label"] = _labels(mailbox, "Apply the label")
        self.order_fields([*CriteriaForm.base_fields, "archive", "mark_read", "star", "trash", "label"])


class TemplateForm(MailboxForm):
    name = _line("Template name", 80, required=True)
    subject = _line("Subject")
    text = _lines(
        "Message", 8000, 9, help_text="Merge fields: " + ", ".join(f"{{{{{f}}}}}" for f in merging.FIELDS)
    )
