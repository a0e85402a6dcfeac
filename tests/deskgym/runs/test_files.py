from xml.etree.ElementTree import fromstring

from deskgym.browser import Driver
from deskgym.runs import junit, report
from deskgym.runs.results import Result, Results
from deskgym.spec.actions import Observation
from deskgym.spec.control import TraceStep
from deskgym.spec.verdict import Change, CheckResult, Verdict

HOSTILE = '<img src=x onerror="document.title=1">\x1b]]>'


def results(screenshot=None):
    stray = Change(model="crm.Deal", pk=1, standing="stray", text=HOSTILE)
    seen = Observation(url="http://world/deals", screenshot=screenshot, error=HOSTILE)
    trace = [TraceStep(number=1, action={"type": "fill", "text": HOSTILE}, observation=seen)]
    verdicts = [
        {"status": "passed", "passed": True, "reward": 1, "checks": [CheckResult(name="Won", passed=True)]},
        {"status": "failed", "passed": False, "reward": 0, "changes": [stray]},
        {"status": "errored", "passed": False, "reward": None, "error": "The browser died."},
    ]
    episodes = [
        Result("id", "1", 0, Verdict(task="crm.win", seed=seed, **fields), prompt=HOSTILE, trace=trace)
        for seed, fields in enumerate(verdicts)
    ]
    return Results("run", HOSTILE, episodes=episodes)


def test_an_error_is_left_out_of_the_pass_rate():
    assert results().pass_rate == 0.5


def test_the_report_names_refs_and_keeps_the_last_screenshots():
    seen = Observation(url="/", tree='- main:\n  - button "Save" [active] [ref=e2]', screenshot=b"jpeg")
    steps = [TraceStep(number=n, action={"type": "click", "ref": "e2"}, observation=seen) for n in range(3)]
    kept = report.abridged(steps, screenshots=2)
    assert [step.observation.screenshot for step in kept] == [None, b"jpeg", b"jpeg"]
    assert (kept[1].action["role"], kept[1].action["name"]) == ("button", "Save")


def test_junit_tells_failures_from_errors_whatever_the_agent_wrote():
    suite = fromstring(junit.render(results())).find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [[child.tag for child in case] for case in suite] == [[], ["failure"], ["error"]]
    assert suite[1][0].get("message").startswith("<img src=x")


def test_the_report_stands_alone_and_shows_the_agents_text_as_text(site):
    site.routes["/"] = "<h1>A page</h1>"
    with Driver() as driver:
        window = driver.open(site.url)
        html = report.render(results(window.observe("screenshot").screenshot))
        site.routes["/report"] = lambda _: (200, {}, html)
        site.requests.clear()
        window.play({"type": "goto", "url": "/report"}, {"type": "click", "role": "img", "nth": 0})
        assert window.evaluate("[document.images.length, document.images[0].naturalWidth]") == [3, 1280]
        assert window.evaluate("document.images[0].width") > 1000
        assert "<img src=x" in window.evaluate("document.querySelector('blockquote').innerText")
    assert [path for _, path, _ in site.requests] == ["/report"]
