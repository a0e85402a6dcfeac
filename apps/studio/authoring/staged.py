"""List what a scene holds, and take things out of it again."""

from dataclasses import dataclass

from django.http import Http404
from django.utils.text import Truncator

from apps.crm.models import Contact
from apps.episodes.scenes import scene
from apps.inbox.models import Message
from apps.registry.errors import BadInput
from apps.simulation.models import Fact
from apps.studio.authoring import props, sets
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.plans import Take
from apps.workplace import access
from apps.workplace.models import Record, Staff
from apps.workplace.nature import ALWAYS, nature_of
from deskgym.spec.taskfile import Edit
from graders import rows, wording
from graders.validation import BadTask
from seeds.filed import stage

_BEHIND_THE_SCENE = (
    "inbox.Conversation",
    "inbox.Copy",
    "crm.CaseMail",
    "simulation.Character",
    "simulation.Surroundings",
)
_HISTORY = ("workplace.FieldChange", "policies.Revision")


@dataclass(frozen=True)
class Prop:
    edit: Edit
    title: str
    detail: str
    warning: str = ""


def listed(take: Take) -> list[Prop]:
    """The scene must be bound."""
    persona = Staff.objects.get(pk=take.persona)
    made = {edit.id for edit in take.setup if edit.do != "change"}
    return [_prop(edit, persona) for edit in take.setup if _is_shown(edit, made)]


def locked(persona: Staff, record: Record) -> str:
    """A warning, if the agent could not change this record."""
    if access.may(persona, "edit", record):
        return ""
    named = wording.record((record._meta.label, record.pk))
    return f"The agent works as {persona.name}, who can't edit {named}."


def remove(work: Work, id: int) -> None:
    """Undo one edit, with whatever was staged on top of it."""
    take = work.take
    edit = next((each for each in take.setup if each.id == id), None)
    if edit is None:
        raise Http404("That is no longer in the scene.")
    if edit.do == "create":
        left = _without_empty_threads(_without(take.setup, {id}), take.setup)
    else:
        history = {each.id for each in take.setup if each.model in _HISTORY and id in each.values.values()}
        left = [each for each in take.setup if each.id not in {id, *history}]
    try:
        with scene(take.company.digest, salt="", start=take.start):
            stage(left, take.start)
    except BadTask:
        raise BadInput("Something else in the scene depends on that. Remove it first.") from None
    if edit.do == "create" and id == take.persona:
        raise BadInput("The agent works as this person. Pick another persona first.")
    sets.strike(work)
    take.setup, work.plan.stage_page = left, "/"


def _without(edits: list[Edit], gone: set[int]) -> list[Edit]:
    while more := {e.id for e in edits if e.do == "create" and not gone.isdisjoint(e.values.values())} - gone:
        gone = gone | more
    return [
        edit.model_copy(update={"values": {c: v for c, v in edit.values.items() if v not in gone}})
        for edit in edits
        if edit.id not in gone
    ]


def _without_empty_threads(left: list[Edit], before: list[Edit]) -> list[Edit]:
    """A thread or a conversation that was staged only for mail which is gone."""

    def in_use(edits: list[Edit]) -> set[object]:
        links = {"inbox.Message": "thread_id", "inbox.Copy": "conversation_id"}
        return {edit.values.get(links[edit.model]) for edit in edits if edit.model in links}

    idle = in_use(before) - in_use(left)
    left = [edit for edit in left if not (edit.id in idle and edit.do == "change")]
    return _without(left, {edit.id for edit in left if edit.id in idle})


def _is_shown(edit: Edit, made: set[int]) -> bool:
    nature = nature_of(rows.model_of(edit.model))
    if edit.model in (*_BEHIND_THE_SCENE, *_HISTORY) or nature.harmless is ALWAYS or nature.incidental:
        return False
    if nature.part_of and edit.values.get(f"{nature.part_of}_id") in made:
        return False
    return edit.do != "change" or bool(_changed(edit))


def _changed(edit: Edit) -> list[str]:
    fields = rows.fields_of(edit.model)
    names = [*rows.judged_fields(edit.model), *(["created_at"] if "created_at" in fields else [])]
    return [wording.field(edit.model, name) for name in names if fields[name].column in edit.values]


def _prop(edit: Edit, persona: Staff) -> Prop:
    if fact := edit.model == Fact._meta.label and Fact.objects.filter(pk=edit.id).first():
        return Prop(edit, f"{fact.character} replies", Truncator(fact.says).chars(80))
    done = {"create": "Added", "delete": "Deleted"}.get(edit.do) or f"Changed: {', '.join(_changed(edit))}"
    mail = Message.objects.filter(pk=edit.id).first() if edit.do == "create" else None
    return Prop(
        edit, wording.record((edit.model, edit.id)), done, _out_of_reach(mail, persona) if mail else ""
    )


def _out_of_reach(mail: Message, persona: Staff) -> str:
    mailboxes = mail.copies.values_list("conversation__mailbox__owner", flat=True)
    # A shared mailbox has no owner.
    if mailboxes and not {persona.pk, None} & set(mailboxes):
        return f"The agent works as {persona.name}, who did not get this mail."
    sender = props.person_at(mail.sender_address)
    return locked(persona, sender) if isinstance(sender, Contact) else ""
