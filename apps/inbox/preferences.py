"""Setting a mailbox up: its signature, labels, rules, away reply and templates."""

from typing import Any, TypeVar

from django.core.exceptions import ValidationError

from apps.inbox import grammar, rules, search
from apps.inbox.models import AwayReply, Label, Mailbox, Rule, Template
from apps.workplace import access
from apps.workplace.models import Row, Staff
from apps.workplace.transactions import service, state

MAX_LABELS = 100
MAX_LABEL_DEPTH = 3
MAX_RULES = 50

_Row = TypeVar("_Row", bound=Row)


@service
def set_signature(user: Staff, mailbox: Mailbox, *, signature: str) -> None:
    access.require(user, "edit", mailbox)
    _save(mailbox, {"signature": signature})


@service
def set_shortcuts(user: Staff, *, on: bool) -> None:
    _save(Mailbox.of(user), {"shortcuts": on})


@service
def save_label(user: Staff, label: Label, *, name: str, parent: Label | None, colour: str) -> Label:
    access.require(user, "edit", label.mailbox)
    labels, name = Label.tree(label.mailbox), " ".join(name.split())
    if label.pk is None and len(labels) >= MAX_LABELS:
        raise ValidationError(f"A mailbox can have up to {MAX_LABELS} labels.")
    if "/" in name:
        raise ValidationError({"name": "A name can't have a slash. Choose a label to nest it under instead."})
    siblings = [each for each in labels if each.parent == parent and each.pk != label.pk]
    if any(each.name.casefold() == name.casefold() for each in siblings):
        raise ValidationError({"name": f"There is already a label named “{name}”."})
    if parent:
        family = [each for each in labels if label.pk and f"{each}/".startswith(f"{label}/")]
        if parent not in labels or parent in family:
            raise ValidationError(
                {"parent": "Choose a label of this mailbox, other than this one and its own."}
            )
        below = max((each.depth - label.depth for each in family), default=0)
        if parent.depth + below + 2 > MAX_LABEL_DEPTH:
            raise ValidationError({"parent": f"Labels can nest up to {MAX_LABEL_DEPTH} deep."})
    return _save(label, {"name": name, "parent": parent, "colour": colour})


@service
def save_rule(user: Staff, rule: Rule, *, retroactive: bool = False, **values: Any) -> Rule:
    """`retroactive` also acts on the conversations that match already, though it forwards none."""
    mailbox = rule.mailbox
    access.require(user, "edit", mailbox)
    if rule.pk is None and mailbox.rules.count() >= MAX_RULES:
        raise ValidationError(f"A mailbox can have up to {MAX_RULES} rules.")
    _save(rule, {**values, "actor": state().actor})
    if not grammar.parse(rule.query).parts:
        raise ValidationError("Say which mail the rule is for.")
    if not rule.effects:
        raise ValidationError("Choose what the rule does.")
    if rule.label and rule.label.mailbox != mailbox:
        raise ValidationError({"label": "That label belongs to another mailbox."})
    matches = search.conversations(mailbox, search.condition(mailbox, rule.query))
    for conversation in list(matches) if retroactive else ():
        rules.apply(rule, conversation)
    return rule


@service
def set_away(user: Staff, mailbox: Mailbox, **values: Any) -> AwayReply:
    access.require(user, "edit", mailbox)
    away = AwayReply.objects.filter(mailbox=mailbox).first() or AwayReply(mailbox=mailbox)
    _save(away, {**values, "actor": state().actor})
    if away.active and not away.text:
        raise ValidationError({"text": "Write the message that senders will get."})
    if away.first_day and away.last_day and away.last_day < away.first_day:
        raise ValidationError({"last_day": "The last day can't be before the first."})
    return away


@service
def save_template(user: Staff, template: Template, *, name: str, subject: str, text: str) -> Template:
    if template.pk:
        access.require(user, "edit", template)
    return _save(template, {"owner": user, "name": name, "subject": subject, "text": text})


@service
def remove(user: Staff, row: Label | Rule | Template) -> None:
    """A label takes those nested under it along. Its conversations stay."""
    access.require(user, "delete", row)
    row.delete()


def _save(row: _Row, values: dict[str, Any]) -> _Row:
    for name, value in values.items():
        setattr(row, name, value.replace("\r\n", "\n") if isinstance(value, str) else value)
    row.clean_fields()
    row.save()
    return row
