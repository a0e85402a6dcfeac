"""Record a solution or a near miss as the author does it."""

import json

from pydantic import JsonValue

from apps.episodes import journal
from apps.episodes import recording as served
from apps.episodes.files import EpisodeFile
from apps.registry.errors import BadInput
from apps.simulation import answering
from apps.studio.authoring import sets
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.plans import Purpose, Recording, unique
from deskgym.spec.actions import Action, Ask, Fill, Finish, Select, parse_action

MAX_ACTIONS = 300
MAX_SEEN = 100_000
MAX_FILES = 2 * 2**20


def start(work: Work, purpose: Purpose, name: str = "") -> None:
    if not work.take.prompts:
        raise BadInput("Write the prompt first, in Ask.")
    cancel(work)
    taken = ["reference", *(each.name for each in work.take.recordings)]
    name = "reference" if purpose == "reference" else unique(name, taken)
    work.plan.show, work.plan.show_page = sets.build(work), "/"
    work.plan.show.recording = Recording(name=name, purpose=purpose)


def cancel(work: Work) -> None:
    if work.plan.show:
        EpisodeFile(work.plan.show.file).delete()
    work.plan.show = None


def under_way(work: Work) -> Recording | None:
    built = work.plan.show
    return built.recording if built and built.take == work.number and sets.stands(built) else None


def reported(message: str) -> Action:
    """What the recorder said was done."""
    try:
        return parse_action(json.loads(message))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"That can't be recorded: {error}") from None


def add(work: Work, action: Action, seen: str, file: tuple[str, bytes] | None = None) -> None:
    recording, _ = _current(work)
    if len(recording.actions) >= MAX_ACTIONS:
        raise BadInput(f"A recording has {MAX_ACTIONS} actions at most. Start again, by a shorter route.")
    if file:
        files = work.take.files | dict([file])
        if sum(map(len, files.values())) > MAX_FILES:
            raise BadInput(f"A task's files can be {MAX_FILES // 2**20} MB in all.")
        work.take.files = files
    if isinstance(action, Fill) and (earlier := _overwritten(recording.actions, action)) is not None:
        del recording.actions[earlier]
        recording.seen.append(seen[:MAX_SEEN])
        recording.seen[earlier : earlier + 2] = ["\n".join(recording.seen[earlier : earlier + 2])]
    else:
        recording.seen.append(seen[:MAX_SEEN])
    recording.actions.append(action)


def ask(work: Work, text: str, seen: str) -> str:
    with _current(work)[1].bound():
        reply = answering.ask(text)
    add(work, Ask(text=text), seen)
    return reply


def finish(work: Work, answer: JsonValue, seen: str) -> Recording:
    recording, file = _current(work)
    if not recording.actions and answer is None:
        raise BadInput("Nothing has been recorded yet. Do the task in the workplace, or give its answer.")
    if answer is not None:
        add(work, Finish(answer=answer), seen)
    file.end(answer)
    with file.bound():
        recording.work = [entry for entry in journal.read() if entry.actor != "setup"]
        recording.requests = served.requests()
    others = [each for each in work.take.recordings if each.name != recording.name]
    if recording.purpose == "reference":
        work.take.recordings = [recording, *(each for each in others if each.purpose != "reference")]
    else:
        work.take.recordings = [*others, recording]
    cancel(work)
    return recording


def _current(work: Work) -> tuple[Recording, EpisodeFile]:
    recording = under_way(work)
    if recording is None or work.plan.show is None:
        raise BadInput("This recording is over. Reload the page, and start again.")
    return recording, EpisodeFile(work.plan.show.file)


def _overwritten(actions: list[Action], fill: Fill) -> int | None:
    """An earlier text of the same field, if nothing but filling in has happened since."""
    for n, action in reversed([*enumerate(actions)]):
        if not isinstance(action, Fill | Select):
            break
        if action.model_dump(exclude={"text"}) == fill.model_dump(exclude={"text"}):
            return n
    return None
