"""Sorting conversations, and setting a mailbox up."""

from datetime import date, datetime
from typing import Annotated, Any, Literal, TypedDict, Unpack

from django.core.exceptions import ValidationError
from pydantic import Field

from apps.inbox import preferences, triage
from apps.inbox.api.reading import TeamName, conversation_of, line_of, mailbox_named, mailboxes, summary
from apps.inbox.models import AwayReply, Folder, Label, Mailbox, Rule, Template
from apps.inbox.models.mailboxes import COLOURS
from apps.workplace import access
from apps.workplace.api.choices import choose
from apps.workplace.api.tools import Result, tool
from apps.workplace.fields import AddressField
from apps.workplace.models import Staff

Short = Annotated[str, Field(max_length=200)]


class Marks(TypedDict, total=False):
    folder: Literal["inbox", "archive", "spam", "trash"]
    starred: bool
    unread: bool
    snooze_until: Annotated[datetime | None, "null ends a snooze."]
    add_labels: Annotated[list[str], "Names of labels that exist."]
    remove_labels: list[str]


class RuleParts(TypedDict, total=False):
    sender: Short
    recipient: Short
    subject: Short
    words: Short
    without: Short
    has_attachment: bool
    archive: bool
    mark_read: bool
    star: bool
    trash: bool
    label: Annotated[str | None, "The name of a label to apply."]
    forward_to: str


class Away(TypedDict, total=False):
    active: bool
    first_day: date | None
    last_day: date | None
    subject: Short
    text: Annotated[str, Field(max_length=4000)]
    colleagues_only: bool


@tool("PATCH", "mail/conversations")
def sort_mail(
    user: Staff, ids: Annotated[list[int], Field(min_length=1, max_length=100)], **marks: Unpack[Marks]
) -> Result:
    """Archive, delete, move, star, snooze or label conversations, or mark them as read or unread."""
    if not marks:
        raise ValidationError(f"Say what to change: {', '.join(Marks.__annotations__)}.")
    chosen = list(dict.fromkeys(conversation_of(user, id) for id in ids))
    for conversation in chosen:
        add = [_label(conversation.mailbox, name) for name in marks.get("add_labels", [])]
        remove = [_label(conversation.mailbox, name) for name in marks.get("remove_labels", [])]
        triage.relabel(user, [conversation], add=add, remove=remove)
    # A move ends a snooze, so it goes first.
    if "folder" in marks:
        triage.move(user, chosen, folder=Folder(marks["folder"]))
    if "snooze_until" in marks:
        triage.snooze(user, chosen, until=marks["snooze_until"])
    if "starred" in marks:
        triage.star(user, chosen, starred=marks["starred"])
    if "unread" in marks:
        triage.mark(user, chosen, unread=marks["unread"])
    return {"conversations": [summary(line_of(each)) for each in chosen]}


@tool("GET", "mail/settings")
def get_mail_settings(user: Staff, mailbox: TeamName = None) -> Result:
    """The mailboxes that you can open, and one's signature, away reply, labels, rules and templates."""
    box = mailbox_named(user, mailbox)
    away = AwayReply.objects.filter(mailbox=box).first() or AwayReply()
    templates = access.visible(user, Template)
    return {
        "mailboxes": {name: each.identity for name, each in mailboxes(user).items()},
        "signature": box.signature,
        "away": {name: getattr(away, name) for name in Away.__annotations__},
        "labels": Label.tree(box),
        "rules": [_rule(each) for each in box.rules.select_related("label__parent__parent")],
        "templates": list(templates.values("id", "name", "subject", "text")),
    }


@tool("PATCH", "mail/settings")
def set_away_reply(user: Staff, mailbox: TeamName = None, **values: Unpack[Away]) -> Result:
    """Turn the out-of-office reply on or off with `active`, and change what you give of the rest."""
    away = preferences.set_away(user, mailbox_named(user, mailbox), **_trimmed(values))
    return {name: getattr(away, name) for name in Away.__annotations__}


@tool("POST", "mail/labels")
def save_label(
    user: Staff,
    name: Annotated[str, Field(max_length=200), "Parent/Child nests it under a label that exists."],
    colour: Annotated[str | None, ", ".join(COLOURS)] = None,
    id: Annotated[Label | None, "Of a label to change, in place of making one."] = None,
    mailbox: TeamName = None,
    delete: bool = False,
) -> Result:
    """Make, change or delete a mail label."""
    box = id.mailbox if id else mailbox_named(user, mailbox)
    if delete:
        preferences.remove(user, id or _label(box, name))
        return {"deleted": True}
    label, (above, _, own) = id or Label(mailbox=box), name.rpartition("/")
    tone = choose("colour", colour or label.colour, {each: each for each in COLOURS})
    preferences.save_label(user, label, name=own, parent=_label(box, above) if above else None, colour=tone)
    return {"id": label.pk, "name": str(label), "colour": label.colour}


@tool("POST", "mail/rules")
def save_rule(
    user: Staff,
    id: Annotated[Rule | None, "Of a rule to change or delete, in place of making one."] = None,
    mailbox: TeamName = None,
    retroactive: Annotated[bool, "Also act on the mail that matches already."] = False,
    delete: bool = False,
    **parts: Unpack[RuleParts],
) -> Result:
    """Make, change or delete a rule for new mail. It matches by sender, recipient, subject, words, without
    and has_attachment. The rest say what it does."""
    if delete:
        if id is None:
            raise ValidationError({"id": "Say which rule to delete."})
        preferences.remove(user, id)
        return {"deleted": True}
    rule, values = id or Rule(mailbox=mailbox_named(user, mailbox)), _trimmed(parts)
    if "label" in values:
        values["label"] = _label(rule.mailbox, values["label"]) if values["label"] else None
    if "forward_to" in values:
        values["forward_to"] = AddressField(required=False).clean(values["forward_to"])
    return _rule(preferences.save_rule(user, rule, retroactive=retroactive, **values))


def _label(mailbox: Mailbox, name: str) -> Label:
    labels = Label.tree(mailbox)
    return choose("label", name, {each.name: each for each in labels} | {str(each): each for each in labels})


def _rule(rule: Rule) -> Result:
    return {"id": rule.pk, "matches": rule.query, "does": rule.effects}


def _trimmed(values: Away | RuleParts) -> dict[str, Any]:
    """As a form would."""
    return {name: value.strip() if isinstance(value, str) else value for name, value in values.items()}
