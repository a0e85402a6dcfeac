"""Say each failed probe in a plain sentence, with what mends it and where."""

import re
from dataclasses import dataclass

from django.utils.text import get_text_list

from apps.studio.authoring import sources
from deskgym.spec.audit import Probe
from graders.audit import grounding

_OPTIONAL = "If it is optional, show the task again without it. If not, require it."
_TOO_LAX = [
    (r"^the near miss", "Tighten or add a check, so that this mistake fails. Or delete the near miss."),
    (r"^(doing nothing|claiming success)", "Require a change or an answer that only the work gives."),
    (
        r" not (created|changed|deleted)$| left as it was$",
        f"Your recording does this, and no check needs it. {_OPTIONAL}",
    ),
    (r"answer", "Add a check of the answer, or show the task again without giving one."),
    (r" with .* wrong$", "Have the text mention this value, or show the task again without writing it."),
    (
        r"slightly wrong$",
        "Make this value exact, or narrow its range. If it does not matter, show the task again without "
        "setting it.",
    ),
    (r"too (late|early)$", "Require the change that the deadline is about."),
    (r"", "Something that is allowed covers too much. Narrow it, or drop it."),
]


@dataclass(frozen=True)
class Remedy:
    problem: str
    advice: str
    step: str
    values: tuple[str, ...] = ()
    """Those that want a source."""


def of(probe: Probe) -> Remedy:
    name, reasons = probe.probe, probe.hole.removeprefix("The grader fails it.").strip()
    script = re.sub(r"^the solution (.*), played$", r"the recording \1", name)
    if name == grounding.NAME:
        named = tuple(sources.named_in(probe.hole))
        values = get_text_list([f"“{each}”" for each in named], "and")
        advice = (
            "Say what it was worked out from, put it in the prompt, or open its page when you show the task."
        )
        return Remedy(
            f"Your recording uses {values}, which no page or prompt had given.", advice, "check", named
        )
    if "can't be played" in probe.hole:
        advice = "The scene may have changed since it was recorded. Record it again."
        return Remedy(f"{_first(script)} does not replay. {probe.hole}", advice, "show")
    if not probe.should_pass and not probe.passed:
        return Remedy(f"{_first(script)}: {probe.hole}", "Record it again, or delete it.", "show")
    if probe.should_pass:
        advice = "Loosen the check that it fails, or allow the change."
        if name.endswith("in other words"):
            advice = "Have the text mention its facts, or put the exact words in the prompt, in quotes."
        elif "answer" in name:
            advice = "Check the answer's type, and give the answer alone when you show the task."
        return Remedy(f"Good work would fail: {script}. {reasons}".strip(), advice, "check")
    advice = next(advice for pattern, advice in _TOO_LAX if re.search(pattern, name))
    return Remedy(f"Bad work would pass: {script}.", advice, "check")


def _first(text: str) -> str:
    return text[:1].upper() + text[1:]
