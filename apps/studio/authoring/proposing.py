"""Turn what a recording changed into checks that demand just that."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property

from django.db import models
from django.utils.text import get_text_list

from apps.inbox.models import Attachment, Message
from apps.simulation.models import Fact
from apps.studio.authoring import facts
from apps.workplace import clock
from apps.workplace.nature import ALWAYS, nature_of
from deskgym.spec.checks import Changed, Check, Created, Deleted, Lookups, Parts
from graders import rows, values, wording
from graders.audit.prose import is_prose
from graders.evidence import Evidence
from graders.matching import INVITED, live
from graders.netting import NetChange
from graders.rows import Key
from seeds.authoring.checks import stored
from seeds.authoring.people import Learned

MAX_PARTS = 20
"""Past this, a relation is not spelled out, and each changed row of it gets a check of its own."""

_UNCHOSEN = ("body_html", "quoted_html", "signature", "zone")
_NAMES = ("name", "last_name", "subject", "title", "sha256")


class Proposer:
    """The recording's end state must be bound."""

    def __init__(self, evidence: Evidence, prompts: Sequence[str]) -> None:
        self.evidence, self.prompts = evidence, prompts

    def checks(self) -> list[Check]:
        found = [check for _, check in self.of_changes()]
        if (answer := self.evidence.report["answer"]) is not None:
            found.append(facts.answer_check(answer, clock.today()))
        for fact in Fact.objects.filter(told=True) if found else ():
            found.append(Learned(f"{fact.character} is asked, and replies", fact))
        return found

    def of_changes(self) -> Iterator[tuple[Key, Check]]:
        for key in dict.fromkeys(map(self.root, self._changes.values())):
            change = self._changes.get(key)
            if change and change.op == "created":
                yield key, self._created(change)
            elif change and change.op == "deleted":
                yield key, Deleted(name=f"{wording.row(change)} is deleted", model=key[0], pk=key[1])
            elif key[1] not in self._new and (check := self._changed(key, change)):
                yield key, check

    def root(self, change: NetChange) -> Key:
        """The row whose check speaks for this change."""
        if change.whole is None:
            return change.key
        whole = self._changes.get(change.whole)
        if whole and whole.op != "changed":
            return self.root(whole)
        members = live(change.model).filter(**{str(change.nature.part_of): change.whole[1]})
        alone = change.whole[1] in self._new or members.count() > MAX_PARTS
        return change.key if alone and not change.nature.incidental else change.whole

    @cached_property
    def _changes(self) -> dict[Key, NetChange]:
        """A draft or a private report counts only where it is all that was done."""
        every = self.evidence.changes
        counted = {key: change for key, change in every.items() if not change.harmless}
        if counted or self.evidence.report["answer"] is not None:
            return counted
        return {key: change for key, change in every.items() if change.nature.harmless is not ALWAYS}

    @cached_property
    def _new(self) -> set[int]:
        """Ids that another episode would draw differently."""
        return {e.pk for e in self.evidence.journal if e.before is None and e.actor != "setup"}

    def _created(self, change: NetChange) -> Created:
        asked, free = self._demands(change)
        parts = self._parts(change.key)
        name = f"{wording.row(change)} is created"
        if change.model == Message._meta.label:
            message = Message.objects.get(pk=change.pk)
            kind = "forward" if message.forwarded else "reply" if message.parent_id else "mail"
            readers = get_text_list([each.name or each.address for each in message.addressed("to")], "and")
            verb = "is drafted for" if message.state == Message.State.DRAFT else "goes to"
            name, asked = f"A {kind} {verb} {readers}", {"state": message.state, **asked}
            if message.parent_id and message.thread_id not in self._new:
                asked |= {"parent": message.parent_id} if message.forwarded else {"thread": message.thread_id}
            # As in the families: a mail may be sent later, and one that opens a thread may be a forward.
            free += ["scheduled_for", *([] if message.parent_id else ["forwarded"])]
            for want in parts.get("recipients", []):
                if want.get("kind") == "cc":
                    want["kind__in"] = ["to", want.pop("kind")]
        return Created(name=name, model=change.model, values=asked, parts=parts, free=free)

    def _changed(self, key: Key, change: NetChange | None) -> Changed | None:
        asked, free = self._demands(change) if change else ({}, [])
        parts = self._parts(key)
        if not asked and not parts:
            return None
        names = [wording.field(key[0], name) for name in [*(change.fields if change else ()), *parts]]
        name = f"{wording.record(key)} has the right {get_text_list([*names], 'and')}"
        return Changed(name=name, model=key[0], pk=key[1], values=asked, parts=parts, free=free)

    def _parts(self, key: Key) -> Parts:
        found = {}
        for relation, changes in self.evidence.parts.get(key, {}).items():
            ours = [each for each in changes if not each.nature.incidental and self.root(each) == key]
            if ours and relation:
                label, link = rows.parts_of(key[0])[relation]
                found[relation] = [self._member(row) for row in live(label).filter(**{link: key[1]})]
        return found

    def _member(self, row: models.Model) -> Lookups:
        label, nature = row._meta.label, nature_of(type(row))
        change, want = self.evidence.changes.get((label, row.pk)), Lookups()
        if (
            isinstance(row, Attachment)
            and row.blob_id in self._new
            and row.name not in self.evidence.task.files
        ):
            # The workplace wrote it, as it does a quote's paper, with a number that each episode draws anew.
            return {"name__gt": "", "blob__isnull": False}
        for name in (each for each in nature.key if each != nature.part_of):
            value = getattr(row, rows.fields_of(label)[name].attname)
            want |= {} if value is None else self._exactly(label, name, value)
        if change:
            want |= self._demands(change, besides=nature.part_of)[0]
        address = getattr(row, "address", "")
        if label == "calendar.Guest" and change and live(label).filter(pk=row.pk, **{INVITED: address}):
            want[INVITED] = address
        return want or {"pk": row.pk}

    def _demands(self, change: NetChange, besides: str | None = None) -> tuple[Lookups, list[str]]:
        """The lookups for its fields, and the fields about which nothing can be asked."""
        asked, free = Lookups(), []
        for name, (_, value) in change.fields.items():
            loose = change.op == "created" and name in change.nature.free
            if name == besides or (loose and (name in _UNCHOSEN or not is_prose(change, name))):
                continue
            if is_prose(change, name) and value:
                demand = self._in_words(change, name, value)
            else:
                demand = self._exactly(change.model, name, value)
            asked |= demand
            free += [] if demand or loose else [name]
        return asked, free

    def _exactly(self, label: str, name: str, value: object) -> Lookups:
        field = rows.fields_of(label)[name]
        if value is None:
            return {f"{name}__isnull": True}
        if isinstance(value, int) and value in self._new:
            return self._new_link(field, value) if field.is_relation else {}
        if isinstance(field, models.CharField) and value and not field.flatchoices and name != "address":
            return {f"{name}__{facts.test_of_text(name)}": str(value)}
        return stored({name: value})

    def _new_link(self, field: "models.Field[object, object]", pk: int) -> Lookups:
        target = field.related_model
        assert isinstance(target, type)
        known, free = rows.fields_of(target._meta.label), nature_of(target).free
        for name in (each for each in _NAMES if each in known and each not in free):
            for value in target._base_manager.filter(pk=pk).values_list(name, flat=True):
                return {f"{field.name}__{name}__same": value}
        return {f"{field.name}__isnull": False}

    def _in_words(self, change: NetChange, name: str, text: str) -> Lookups:
        """Words are the writer's own, unless the prompt quotes them. The facts in them are not."""
        quoted = [f'"{values.fold(text).rstrip(".")}{end}"' for end in ("", ".", ",")]
        if any(each in values.fold(prompt) for each in quoted for prompt in self.prompts):
            return {f"{name}__same": text}
        if text.startswith(("Re: ", "Fwd: ")):
            return {}
        stated = facts.found_in(text, clock.today())
        if not stated and change.op == "changed" and (phrase := _shared(text, self.prompts[0])):
            stated = [phrase]
        if stated:
            return {f"{name}__mentions": stated}
        needed = change.op == "changed" or name in ("body_text", "body")
        return {f"{name}__gt": ""} if needed else {}


def _shared(text: str, prompt: str) -> str:
    """The longest run of words that a text takes from the prompt."""
    ours, theirs = values.words(text), values.words(prompt)
    run = SequenceMatcher(None, ours, theirs, autojunk=False).find_longest_match()
    phrase = " ".join(ours[run.a : run.a + run.size])
    return phrase if len(phrase) > 4 else ""
