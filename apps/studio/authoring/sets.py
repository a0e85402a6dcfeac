"""The copies of a company in which an author clicks. The draft holds the scene, so a lost one is rebuilt."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.utils import timezone

from apps.episodes import journal
from apps.episodes.files import EpisodeFile, set_scene
from apps.episodes.models import Header
from apps.simulation.correspondence import READ
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.plans import Set
from apps.workplace import clock
from apps.workplace.models import Staff
from deskgym.spec.journal import Columns, Entry
from deskgym.spec.taskfile import Edit
from seeds.dice import seeded
from seeds.filed import edits_of, stage

REQUEST_LIMIT = 1_000_000
_NO_PART_OF_A_SCENE = ("workplace.Attempt", "episodes.Report")
_UNREAD = {"inbox.Conversation": {"unread": 1}, "inbox.Copy": {"opened": 0}}


def build(work: Work) -> Set:
    take, file = work.take, EpisodeFile.copy_of(work.take.company.digest)
    try:
        with file.bound():
            # A new salt, or the next record would draw the id of one that is already staged.
            set_scene(start=take.start, salt=secrets.token_hex(8))
            stage(take.setup, take.start)
        ticket = file.admit(persona=take.persona, skin=take.skin, mode="browser", request_limit=REQUEST_LIMIT)
    except BaseException:
        file.delete()
        raise
    return Set(file=file.id, ticket=ticket, take=work.number, acting=take.persona)


def stands(built: Set) -> bool:
    """Asking also keeps its files from being taken for leftovers."""
    path = EpisodeFile(built.file).path
    for each in path.parent.glob(f"{path.name}*"):
        with suppress(FileNotFoundError):
            os.utime(each)
    return path.exists()


def stage_of(work: Work) -> Set:
    built = work.plan.stage
    if built is None or built.take != work.number or not stands(built):
        strike(work)
        built = work.plan.stage = build(work)
        work.save()
    return built


def strike(work: Work) -> None:
    if work.plan.stage:
        EpisodeFile(work.plan.stage.file).delete()
    work.plan.stage = None


@contextmanager
def on_stage(work: Work) -> Iterator[None]:
    """Bind the scene as it stands, in the persona's time zone."""
    with (
        EpisodeFile(stage_of(work).file).bound(),
        seeded(secrets.token_hex(8)),
        timezone.override(Staff.objects.get(pk=work.take.persona).tzinfo),
    ):
        yield


def act_as(work: Work, staff: int) -> None:
    with on_stage(work):
        Header.objects.update(persona=staff)
    stage_of(work).acting = staff


def gather(work: Work) -> None:
    """Copy what has been done on the stage into the draft."""
    built = work.plan.stage
    if built and stands(built):
        take = work.plan.takes[built.take]
        with EpisodeFile(built.file).bound():
            take.setup = [*map(_not_the_agents, filter(_belongs, edits_of(_unread(journal.read()))))]
            take.start = clock.now()
        work.save()


def _unread(entries: list[Entry]) -> list[Entry]:
    """Mail that the author has looked at is still new to the agent."""

    def is_unread(entry: Entry, row: Columns | None) -> bool:
        return row is not None and entry.model in _UNREAD and _UNREAD[entry.model].items() <= row.items()

    read = {
        e.pk for e in entries if e.actor == "agent" and is_unread(e, e.before) and not is_unread(e, e.after)
    }
    return [
        e.model_copy(update={"after": e.after | _UNREAD[e.model]}) if e.after and e.pk in read else e
        for e in entries
    ]


def _belongs(edit: Edit) -> bool:
    """Scripted people answer the agent's mail, and not the author's."""
    unanswered = edit.model == "workplace.Timer" and edit.values.get("kind") == READ
    return edit.model not in _NO_PART_OF_A_SCENE and not unanswered


def _not_the_agents(edit: Edit) -> Edit:
    """A mail rule or a scheduled send keeps its actor, and the agent must not answer for the author's."""
    if edit.values.get("actor") != "agent":
        return edit
    actor = "world" if edit.model == "workplace.Timer" else "setup"
    return edit.model_copy(update={"values": edit.values | {"actor": actor}})
