"""A run as JUnit XML, which CI systems show as tests."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from deskgym.runs.results import Result, Results

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render(results: Results) -> str:
    """A continuous task has a suite of its own, with its mean reward. Only an error counts against it."""
    root, rewards = Element("testsuites", _totals(results.episodes)), results.rewards
    rated = [result for result in results.episodes if result.verdict.task not in rewards]
    if rated or not rewards:
        _suite(root, f"deskgym {results.agent}", rated, {})
    for task, mean in rewards.items():
        own = [result for result in results.episodes if result.verdict.task == task]
        _suite(root, f"deskgym {results.agent}: {task}", own, asdict(mean))
    indent(root)
    return _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode", xml_declaration=True)) + "\n"


def _suite(root: Element, title: str, episodes: Sequence[Result], figures: Mapping[str, object]) -> None:
    suite = SubElement(root, "testsuite", _totals(episodes), name=title)
    _properties(suite, figures)
    for result in episodes:
        verdict = result.verdict
        name = f"seed {verdict.seed}" + (f", rollout {result.rollout}" if result.rollout else "")
        case = SubElement(suite, "testcase", classname=verdict.task, name=name, time=f"{result.seconds:.3f}")
        if tag := _fault(result):
            reasons = [text for mark, text in result.lines() if mark != "ok"]
            SubElement(case, tag, message=reasons[0] if reasons else verdict.status).text = str(verdict)
        elif verdict.continuous:
            _properties(case, {"reward": verdict.reward, **verdict.components})
            SubElement(case, "system-out").text = str(verdict)


def _fault(result: Result) -> str | None:
    if result.verdict.status == "errored":
        return "error"
    return None if result.verdict.passed or result.verdict.continuous else "failure"


def _totals(episodes: Sequence[Result]) -> dict[str, str]:
    faults = [*map(_fault, episodes)]
    return {
        "tests": str(len(episodes)),
        "failures": str(faults.count("failure")),
        "errors": str(faults.count("error")),
        "time": f"{sum(result.seconds for result in episodes):.3f}",
    }


def _properties(parent: Element, figures: Mapping[str, object]) -> None:
    if known := {name: value for name, value in figures.items() if value is not None}:
        listed = SubElement(parent, "properties")
        for name, value in known.items():
            SubElement(listed, "property", name=name, value=str(value))
