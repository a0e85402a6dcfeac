import sys
import threading
from textwrap import dedent

import pytest

from deskgym import BadInput, agents


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Write a module in the user's folder, and load its `act` as an agent."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def load(source, name="act"):
        (tmp_path / "my_agent.py").write_text(dedent(source))
        return agents.load(f"my_agent:{name}")

    yield load
    sys.modules.pop("my_agent", None)


@pytest.mark.parametrize(
    "source",
    [
        "def act(prompt, e): seen[:] = [prompt, e, e.observe(), e.step(BACK)]; return 12",
        "def act(prompt, url, observe, step): seen[:] = [prompt, url, observe(), step(BACK)]; return 12",
        "async def act(prompt, e): seen[:] = [prompt, e, await e.observe(), await e.step(BACK)]; return 12",
    ],
)
def test_a_function_plays_and_answers_and_is_shown_nothing_of_the_grader(play, task, written, source):
    result = play(written("seen, BACK = [], {'type': 'back'}\n" + source), keep_traces=True)
    prompt, episode, first, turn = sys.modules["my_agent"].seen
    assert (prompt, first.url) == (task.prompt, turn.observation.url)
    assert result.trace[-1].action == {"type": "finish", "answer": 12}
    assert set(vars(turn)) == {"observation", "done"}
    assert not any(hasattr(episode, name) for name in ("progress", "verdict", "finish", "trace", "task"))


def test_a_hung_function_is_stopped_and_graded(play, written, eventually):
    agent = written("""
        import time
        def act(prompt, episode):
            while True:
                try:
                    time.sleep(0.01)
                except Exception:
                    pass
    """)
    result = play(agent, seconds=0.3)
    assert (result.verdict.status, result.verdict.reward) == ("failed", 0)
    assert "time limit" in result.note
    eventually(lambda: "deskgym-agent" not in [thread.name for thread in threading.enumerate()])


def test_a_crash_is_errored_and_only_errors_are_retried(play, written):
    agent = written("""
        calls = []
        def act(prompt, episode):
            calls.append(prompt)
            if len(calls) < 3:
                raise TimeoutError("no GPU")
    """)
    crashed = play(agent).verdict
    assert (crashed.status, crashed.reward) == ("errored", None)
    assert "TimeoutError: no GPU (my_agent.py, line 6)" in crashed.error
    assert play(agent, retries=5).verdict.status == "failed"
    assert len(sys.modules["my_agent"].calls) == 3


@pytest.mark.parametrize(
    ("source", "name", "cause"),
    [
        ("def act(prompt, episode): pass", "akt", "Did you mean 'act'"),
        ("def act(): pass", "act", r"must take \(prompt, episode\)"),
        ("import no_such_module", "act", "no_such_module"),
        ("1 / 0", "act", "ZeroDivisionError"),
    ],
)
def test_a_function_that_cannot_be_an_agent_is_refused_before_any_episode(written, source, name, cause):
    with pytest.raises(BadInput, match=cause):
        written(source, name)
