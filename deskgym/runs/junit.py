"""A run as JUnit XML, which CI systems show as tests."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from deskgym.runs.results import Results

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render(results: Results) -> str:
    totals = {
        "tests": str(len(results.episodes)),
        "failures": str(results.count("failed")),
        "errors": str(results.count("errored")),
        "time": f"{sum(result.seconds for result in results.episodes):.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, name=f"deskgym {results.agent}")
    for result in results.episodes:
        verdict = result.verdict
        name = f"seed {verdict.seed}" + (f", rollout {result.rollout}" if result.rollout else "")
        case = SubElement(suite, "testcase", classname=verdict.task, name=name, time=f"{result.seconds:.3f}")
        if not verdict.passed:
            reasons = [text for mark, text in result.lines() if mark != "ok"]
            tag = "error" if verdict.status == "errored" else "failure"
            SubElement(case, tag, message=reasons[0] if reasons else verdict.status).text = str(verdict)
    indent(root)
    return _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode", xml_declaration=True)) + "\n"
