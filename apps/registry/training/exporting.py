"""Episodes as training data, in the chat layout that TRL reads. A line holds only what its agent saw."""

import base64
import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet

from apps.episodes.scenes import scene
from apps.registry import instances, traces
from apps.registry.errors import BadInput
from apps.registry.models import Episode, Score
from apps.registry.training import scores
from apps.registry.training.partitions import Partitions, mark_trained
from apps.workplace.api.tools import offered
from apps.workplace.models import Staff
from deskgym.spec import Observation, Trace, chat, parse_action
from deskgym.spec.actions import Call, Finish
from deskgym.spec.chat import Message
from deskgym.spec.control import Tool
from deskgym.spec.ledger import Exporting, Selection

GROUP = ("task", "version", "instance", "checkpoint", "mode", "judge")
UNSOUND = ("hack", "grader-mistake")


def lines(request: Exporting) -> Iterator[bytes]:
    """Refusals come now, and the lines one by one."""
    if request.partition == "held-out":
        raise BadInput("Held-out episodes are never exported.")
    families = Partitions(request.lineage).within(request.patterns, request.partition)
    chosen = (
        scores.selected(Selection(checkpoint=request.checkpoint, lineage=request.lineage))
        .filter(scores.PASSED if request.format == "sft" else scores.GRADED)
        .filter(task__in=[family.id for family in families], episode__pruned=False, steps__gt=0)
        .exclude(partition="held-out")
        .exclude(purpose="gate")
        .exclude(episode__review__finding__in=UNSOUND)
        .exclude(purpose="human", episode__forked_from__review__finding__in=UNSOUND)
    )
    present = set(chosen.values_list("task", "version").distinct())
    current = [family for family in families if (family.id, family.summary.version) in present]
    mark_trained(current)
    # A reward from before a grader was mended is not one to learn from.
    chosen = chosen.filter(version__in=[family.summary.version for family in current])
    write = {"sft": _demonstrations, "groups": _groups, "pairs": _pairs}[request.format]
    # In ASCII, so that no reader takes a character in a mail for the end of a line.
    return (f"{json.dumps(row)}\n".encode() for row in write(chosen, request.images))


def _demonstrations(chosen: QuerySet[Score], images: bool) -> Iterator[Message]:
    """Passes of a continuous task differ in worth, so only the best of each group is one to copy."""
    plain = chosen.filter(continuous=False).select_related("episode").order_by("id").iterator(100)
    best = (_ranked(members) for members in _grouped(chosen.filter(continuous=True)))
    for candidates in chain(([score] for score in plain), best):
        for score, found in islice(_readable(candidates, images), 1):
            row = {"messages": found.prompt + found.completion, "tools": _tools(score.episode)}
            yield row | ({"images": found.images} if images else {})


def _pairs(chosen: QuerySet[Score], images: bool) -> Iterator[Message]:
    for ranked in map(_ranked, _grouped(chosen)):
        for score, best in islice(_readable(ranked, images), 1):
            lower = [each for each in reversed(ranked) if _paid(each) < _paid(score)]
            for _, worst in islice(_readable(lower, images), 1):
                yield {
                    "prompt": best.prompt,
                    "chosen": best.completion,
                    "rejected": worst.completion,
                    "tools": _tools(score.episode),
                } | ({"images": [best.images, worst.images]} if images else {})


def _groups(chosen: QuerySet[Score], images: bool) -> Iterator[Message]:
    for members in _grouped(chosen):
        if played := [*_readable(members, images)]:
            row = {
                "prompt": played[0][1].prompt,
                "completions": [found.completion for _, found in played],
                "rewards": [_paid(score) for score, _ in played],
                "tools": _tools(played[0][0].episode),
            }
            yield row | ({"images": [found.images for _, found in played]} if images else {})


def _grouped(chosen: QuerySet[Score]) -> Iterator[list[Score]]:
    ordered = chosen.select_related("episode").order_by(*GROUP, "id").iterator(100)
    for _, members in groupby(ordered, key=attrgetter(*GROUP)):
        for _, paid_alike in groupby(sorted(members, key=_terms), key=_terms):
            yield list(paid_alike)


def _terms(score: Score) -> str:
    """The same work earns more on one kind of reward than on another, so they are never compared."""
    asked = score.episode.options["reward"]
    if isinstance(asked, dict):
        return json.dumps(asked, sort_keys=True)
    return "dense" if asked == "dense" and not score.continuous else ""


def _ranked(members: list[Score]) -> list[Score]:
    return sorted(members, key=lambda score: -_paid(score))


def _paid(score: Score) -> float:
    """With the trainer's weights, which a continuous task's score leaves out."""
    return score.episode.reward or 0


def _readable(members: list[Score], images: bool) -> Iterator[tuple[Score, "_Transcript"]]:
    return ((score, found) for score in members if (found := _Transcript.of(score.episode, images)))


class _Transcript:
    """`prompt` ends with the request. In the browser, `completion` begins with the first page."""

    def __init__(self, trace: Trace, images: bool) -> None:
        info, self._with_images = trace.episode, images
        self._by_tools = info.mode == "tools"
        self.images: list[str] = []
        self.prompt = [self._parted(each) for each in chat.opening(info.mode, info.prompt, info.files)]
        self.completion: list[Message] = []
        for step in trace.steps:
            if step.action is not None:
                self._act(step.number, step.action, step.observation)
            elif step.observation and not self._by_tools:
                self.completion.append(self._showing({"role": "user"}, step.observation))
        if trace.episode.ending == "agent" and not any(_is_finish(step.action) for step in trace.steps):
            self._act(info.steps + 1, Finish(answer=trace.answer).model_dump(), None)

    @classmethod
    def of(cls, episode: Episode, images: bool) -> "_Transcript | None":
        """None where another harness played it in actions of its own, or recorded no pages."""
        trace = traces.trace(episode)
        acts = [step for step in trace.steps if step.action is not None and not _is_finish(step.action)]
        seen = [step.observation for step in acts]
        if trace.episode.mode == "browser" and not all(
            o and (o.tree or (images and o.screenshot)) for o in seen
        ):
            return None
        unrecorded = not acts and any(
            entry.model != "episodes.Report" and entry.actor == "agent" for entry in trace.journal
        )
        return None if unrecorded or not all(seen) else cls(trace, images)

    def _act(self, number: int, given: Any, seen: Observation | None) -> None:
        try:
            action = parse_action(given)
        except ValueError:
            said = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
            self.completion.append(self._parted({"role": "assistant", "content": said}))
            reply = {"role": "user"}
        else:
            name, arguments = str(action.type), action.model_dump(mode="json", exclude_defaults=True)
            if isinstance(action, Call):
                name, arguments = action.tool, action.arguments
            id = f"call{number:05}"
            call = {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}
            self.completion.append(self._parted({"role": "assistant", "content": "", "tool_calls": [call]}))
            reply = {"role": "tool", "tool_call_id": id, "name": name}
        if seen and not _is_finish(given):
            self.completion.append(self._showing(reply, seen))

    def _showing(self, message: Message, seen: Observation) -> Message:
        told = [chat.outcome(seen)] if self._by_tools or seen.error or seen.result is not None else []
        shown = self._parted(
            message | {"content": "\n".join(told if self._by_tools else [*told, chat.page(seen)])}
        )
        if self._with_images and seen.screenshot:
            self.images.append(f"data:image/jpeg;base64,{base64.b64encode(seen.screenshot).decode()}")
            shown["content"].append({"type": "image"})
        return shown

    def _parted(self, message: Message) -> Message:
        """With images, every content is a list of parts, so that a column has one type."""
        parts = [{"type": "text", "text": message["content"]}]
        return message | {"content": parts} if self._with_images else message


def _is_finish(action: Any) -> bool:
    return isinstance(action, dict) and action.get("type") == "finish"


def _tools(episode: Episode) -> list[Message]:
    if episode.options["mode"] == "browser":
        return chat.tools("browser", [], by_role=True)
    return chat.tools("tools", _offered(episode.instance_id))


@lru_cache(maxsize=256)
def _offered(key: str) -> list[Tool]:
    task = instances.load(key)
    with scene(task.company.digest, salt="", start=task.start, entries=task.setup):
        return [Tool(**each) for each in offered(Staff.objects.get(pk=task.persona))]
