from decimal import Decimal
from types import SimpleNamespace

import pytest

from deskgym.spec import Observation
from deskgym.spec.control import TraceStep
from deskgym.spec.task import Computed
from graders.audit import grounding
from seeds.authoring import Answer, fact

PAGE = '- link "Ann Lee" [ref=e77]\n  - /url: /contacts/1234567890123456/\n- cell "$1,200" Oct 21, 2026'


@pytest.fixture
def hole(task_of):
    def check(action, *, page_first=True, computed=()):
        seen = TraceStep(number=0, action=None, observation=Observation(url="/", tree=PAGE))
        steps = [seen, TraceStep(number=1, action=action, observation=None)][:: 1 if page_first else -1]
        declared = [Computed(value=fact(value), sources=[*map(fact, sources)]) for value, sources in computed]
        task = task_of(Answer("Right", 1), prompt="Give Oakby 10% off.", computed=declared)
        return grounding.probe(task, SimpleNamespace(steps=steps, journal=[])).hole

    return check


@pytest.mark.parametrize("text", ["1200.00", "21 October", "Ann Lee", "ann.lee@x.example", 'from:"Lee"'])
def test_a_fact_must_be_on_a_page_before_it_is_typed(hole, text):
    action = {"type": "fill", "text": text}
    assert not hole(action)
    assert "at step 1, which no page had shown" in hole(action, page_first=False)


@pytest.mark.parametrize(
    "action",
    [
        {"text": "77"},
        {"text": "Bo Lee"},
        {"answer": "Oct 22"},
        {"answer": ["Ann Lee", "Bo"]},
        {"url": "/deals/9876543210987654/"},
    ],
)
def test_a_fact_from_nowhere_is_a_hole(hole, action):
    assert hole(action)
    assert not hole({"text": "Oakby", "url": "/contacts/1234567890123456/"})


def test_a_computed_fact_needs_all_its_sources(hole):
    total = {"answer": "$1,080"}
    assert hole(total)
    assert not hole(total, computed=[(Decimal(1080), [Decimal(1200), 10])])
    assert hole(total, computed=[(Decimal(1080), [Decimal(1350), 10])])
