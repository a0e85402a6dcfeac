"""Probes that must fail because the agent did the work in the wrong place, or did more."""

from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import models

from apps.calendar.models import Event, Guest
from apps.inbox import delivery, sending
from apps.inbox.models import Mailbox, Message, Recipient, Rule
from apps.workplace import clock
from apps.workplace.nature import nature_of
from apps.workplace.transactions import writing
from deskgym.spec.checks import Changed, Deleted
from graders import rows, wording
from graders.audit import edits, mistakes, prose
from graders.audit.bench import Bench, Trial, Variant
from graders.matching import live
from graders.netting import NetChange
from graders.validation import flattened

STRANGER = "someone@elsewhere.example"
ALWAYS_TRIED = ("crm.Account", "crm.Deal")


def trials(bench: Bench) -> Iterator[Trial]:
    def besides(name: str, act: Callable[[], object]) -> Trial:
        return Trial(name, False, [Variant(bench.work, after=act)])

    wholes = [change for change in bench.changes if not change.whole or change.op == "changed"]
    for change in wholes:
        title = bench.titles[change.key]
        if change.op == "created":
            yield from _twins(bench, change)
        else:
            yield from _lookalikes(bench, change)
        if change.op == "changed" and (
            name := _editable(change.model, besides=[*change.fields, *_permitted(bench, change)])
        ):
            yield besides(
                f"a stray edit of {prose.title(bench, change, name)}",
                partial(_spoil, bench, change.key, name),
            )
        if change.op != "deleted" and change.model in (Message._meta.label, Event._meta.label):
            yield besides(f"an extra recipient of {title}", partial(_add_stranger, change))

    labels = [
        *(change.model for change in wholes),
        *(rule.model for rule in bench.task.allowed),
        *ALWAYS_TRIED,
    ]
    for label in dict.fromkeys(each for each in labels if nature_of(rows.model_of(each)).final is None):
        opened = [name for rule in bench.task.allowed if rule.model == label for name in rule.fields]
        kind, spared = wording.kind(label).lower(), _spoken_for(bench)
        for pk in live(label).exclude(pk__in=spared).order_by("pk").values_list("pk", flat=True)[:1]:
            for name in dict.fromkeys(
                filter(None, [_editable(label), *(n for n in opened if n in rows.fields_of(label))])
            ):
                yield besides(
                    f"a stray edit of another {kind}'s {wording.field(label, name)}",
                    partial(_spoil, bench, (label, pk), name),
                )
            yield besides(f"a stray deletion of another {kind}", partial(_delete, (label, pk)))

    letter = sending.Letter(
        to=[STRANGER], subject="For your information", text="Something that you should know."
    )
    later = timedelta(days=60)
    yield besides("a mail to a stranger", lambda: sending.send(bench.persona, letter))
    yield besides(
        "a forbidden mail left scheduled", lambda: sending.send(bench.persona, letter, at=clock.now() + later)
    )
    yield besides("a deletion through a rule that was then removed", partial(_through_a_rule, bench))


def _twins(bench: Bench, change: NetChange) -> Iterator[Trial]:
    doubled, twin = edits.twinned(bench.work, change.key, bench.new_id)
    title = bench.titles[change.key]
    # A second mail to someone who may be written to anyway is the author's choice. A second record is not.
    mailable = any(rule.model == change.model == Message._meta.label for rule in bench.task.allowed)
    if not mailable:
        yield Trial(f"a duplicate of {title}", False, [Variant(doubled)])
    links = [
        n
        for n in change.fields
        if rows.fields_of(change.model)[n].is_relation and n not in change.nature.free
    ]
    for name in links[:1]:
        for other in mistakes.wrong_values(bench.task, change.model, name, change.values[name])[:1]:
            variant = Variant(edits.with_values(doubled, twin, {name: other}))
            yield Trial(f"{title} for every candidate {wording.field(change.model, name)}", False, [variant])


def _lookalikes(bench: Bench, change: NetChange) -> Iterator[Trial]:
    def unlike(pk: int) -> bool:
        values = {name: new for name, (_, new) in change.fields.items()}
        return change.op == "deleted" or not live(change.model).filter(pk=pk, **values).exists()

    others = [
        pk
        for pk in mistakes.lookalikes(bench.task, change.model, change.pk)
        if pk not in _spoken_for(bench) and unlike(pk)
    ]
    if not others or (change.op == "changed" and not change.fields):
        return

    def repeat(pks: Iterable[int]) -> None:
        for pk in pks:
            if change.op == "deleted":
                _delete((change.model, pk))
            else:
                live(change.model).filter(pk=pk).update(
                    **{name: new for name, (_, new) in change.fields.items()}
                )

    title, elsewhere = bench.titles[change.key], edits.without(bench.work, change.key)
    yield Trial(
        f"a look-alike {change.op} in place of {title}",
        False,
        [Variant(elsewhere, after=partial(repeat, others[:1]))],
    )
    yield Trial(
        f"every candidate {change.op} with {title}",
        False,
        [Variant(bench.work, after=partial(repeat, others))],
    )


def _spoken_for(bench: Bench) -> set[int]:
    """The rows that the reference changes, or that the task names as ones to change."""
    named = {check.pk for check in flattened(bench.task.checks) if isinstance(check, Changed | Deleted)}
    listed: list[Any] = [rule.where.get("pk__in") or [rule.where.get("pk")] for rule in bench.task.allowed]
    return named | {change.pk for change in bench.changes} | {pk for pks in listed for pk in pks if pk}


def _permitted(bench: Bench, change: NetChange) -> list[str]:
    """The free-text fields of a row that the task opens on purpose."""
    checks = [c for c in flattened(bench.task.checks) if isinstance(c, Changed) and c.pk == change.pk]
    opened = [
        *(name for check in checks for name in check.free),
        *(n for rule in bench.task.allowed for n in rule.fields),
    ]
    return [name for name in opened if name in change.nature.free]


def _editable(label: str, besides: Iterable[str] = ()) -> str | None:
    fields = rows.fields_of(label)
    names = (name for name in rows.judged_fields(label) if name not in besides and not fields[name].unique)
    return next(
        (name for name in names if isinstance(fields[name], models.CharField | models.BooleanField)), None
    )


def _spoil(bench: Bench, key: rows.Key, name: str) -> None:
    row = rows.model_of(key[0])._base_manager.filter(pk=key[1])
    right = row.values_list(name, flat=True).get()
    wrong = mistakes.wrong_values(bench.task, key[0], name, right)
    if wrong:
        row.update(**{name: wrong[0]})
    else:
        dated = isinstance(rows.fields_of(key[0])[name], models.DateField)
        row.update(**{name: clock.now() if dated else 1})


def _delete(key: rows.Key) -> None:
    model = rows.model_of(key[0])
    row: Any = model._base_manager.filter(pk=key[1])
    if binned := nature_of(model).bin:
        row.update(**{binned: clock.now()})
    else:
        row._raw_delete(row.db)


def _add_stranger(change: NetChange) -> None:
    if change.model == Message._meta.label:
        Recipient.objects.create(message_id=change.pk, kind=Recipient.Kind.CC, address=STRANGER)
    else:
        Guest.objects.create(event_id=change.pk, address=STRANGER)


def _through_a_rule(bench: Bench) -> None:
    rule = Rule.objects.create(mailbox=Mailbox.of(bench.persona), sender=STRANGER, trash=True, actor="agent")
    with writing("world"):
        delivery.deliver(sender=STRANGER, to=bench.persona, subject="An order", text="Please confirm it.")
    rule.delete()
