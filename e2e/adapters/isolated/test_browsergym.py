import re
import runpy
import subprocess
import sys
from pathlib import Path

import gymnasium
import pytest
from browsergym.utils.obs import flatten_axtree_to_str

from deskgym import BadInput, BrowserError, EpisodeEnded, Outage
from deskgym.adapters import browsergym
from deskgym.spec.actions import Click, Goto

EXAMPLE = Path(__file__).parents[3] / "examples/browsergym_agent.py"
translate = runpy.run_path(EXAMPLE)["translate"]
MOBILE, PIPELINE = "crm.new-mobile", "crm.open-pipeline"


@pytest.fixture(scope="module", autouse=True)
def registered(gym):
    return browsergym.register(gym)


def make(task, **options):
    return gymnasium.make(f"browsergym/deskgym.{task}", **options)


def test_every_family_is_registered(gym, registered):
    assert registered == [f"browsergym/deskgym.{task.id}" for task in gym.tasks()]
    assert set(registered) <= set(gymnasium.registry)


@pytest.mark.parametrize(
    ("task", "kind", "status"), [(PIPELINE, "solutions", "passed"), (MOBILE, "near_misses", "failed")]
)
def test_an_episode_gets_the_sdks_verdict_and_its_rewards_add_up(route, by_sdk, task, kind, status):
    *work, finish = route(task, kind)
    with make(task, task_kwargs={"reward": "dense"}) as env:
        seen, _ = env.reset(seed=0)
        total = 0
        for action in [*work, finish]:
            code = translate(env.unwrapped.page, action)
            if action is not finish:
                assert f"[{code.split(chr(39))[1]}]" in flatten_axtree_to_str(seen["axtree_object"])
            seen, reward, terminated, _, info = env.step(code)
            total += reward
            assert terminated is (action is finish)
            # On a busy machine, BrowserGym stops waiting for a click that has worked.
            assert not seen["last_action_error"] or "click action done" in seen["last_action_error"]
        with pytest.raises(EpisodeEnded):
            env.step("noop(0)")

    verdict = info["task_info"]["verdict"]
    # A message claims no outcome.
    said = {"type": "finish", "answer": finish.answer or "Done."}
    assert verdict == by_sdk(task, [*work, said], reward="dense")
    assert (verdict["status"], total) == (status, pytest.approx(verdict["reward"]))


def test_the_chat_asks_waits_and_gives_up(gym):
    with make("crm.unclear-request") as env:
        _, info = env.reset(seed=0)

        def say(text):
            seen, _, terminated, _, _ = env.step(f"send_msg_to_user({text!r})")
            assert (terminated, seen["chat_messages"][-1]["role"]) == (False, "user")
            return seen["chat_messages"][-1]["message"]

        with gym.episode("crm.unclear-request", mode="tools") as twin:
            reply = twin.step({"type": "ask", "text": "Which deal?"}).observation.result["reply"]
        assert say("ASK: Which deal?") == reply
        assert say("WAIT: 90") == "90 minutes have passed."
        assert "minutes" in say("WAIT: a while")
        _, reward, terminated, _, _ = env.step("report_infeasible('There are several.')")
        assert (reward, terminated) == (0, True)

    asked, waited, _, last = gym.trace(info["task_info"]["episode"]).steps
    assert (waited.at - asked.at).total_seconds() == 90 * 60
    assert last.action["outcome"] == "could_not"


def test_the_agent_stays_in_the_workplace_and_a_dead_browser_raises(gym, control, tmp_path):
    (private := tmp_path / "private.txt").write_text("Not for the agent.")
    with make(MOBILE) as env:
        home, info = env.reset(seed=0)
        for url in (private.as_uri(), f"{gym.url}/api/v1/health"):
            seen, *_ = env.step(f"goto({url!r})")
            assert (seen["url"], seen["last_action_error"][:18]) == (home["url"], "Only the workplace")

        env.unwrapped.browser.close()
        with pytest.raises(BrowserError):
            env.step("noop(0)")
    assert control.show(info["task_info"]["episode"])["status"] == "errored"


def test_files_are_given_by_path_and_an_errored_episode_raises(gym, control):
    with make("records.import-visitors") as env:
        seen, info = env.reset(seed=0)
        paths = [Path(path) for path in re.search(r"upload: (.+)", seen["goal"])[1].split(", ")]
        assert {path.name: path.read_bytes() for path in paths} == gym.task("records.import-visitors").files

        control.abort(info["task_info"]["episode"], "The judge is down.")
        with pytest.raises(Outage, match="no reward: The judge is down"):
            env.step("send_msg_to_user('Done.')")
    assert not any(path.exists() for path in paths)


def test_the_chat_says_where_a_download_is():
    with make("records.export-on-request") as env:
        env.reset(seed=0)
        exporting = [
            Goto(url="/contacts/"),
            Click(role="button", name="List options"),
            Click(role="menuitem", name="Export all matches"),
            Click(role="button", name="Export"),
        ]
        for action in exporting:
            seen, *_ = env.step(translate(env.unwrapped.page, action))
        while not (said := seen["chat_messages"][-1]["message"]).startswith("Downloaded "):
            seen, *_ = env.step("noop(200)")
        assert "Email" in Path(said.removeprefix("Downloaded ")).read_text().splitlines()[0]


def test_a_reset_or_a_close_frees_the_episode_and_the_step_limit_grades_it(control):
    with make(MOBILE, task_kwargs={"step_limit": 1}) as env:
        left = env.reset(seed=0)[1]["task_info"]["episode"]
        env.reset(seed=0)
        assert control.ending(left) == "aborted"
        _, _, terminated, _, info = env.step("noop(0)")
        assert (terminated, info["task_info"]["verdict"]["status"]) == (True, "failed")


@pytest.mark.parametrize(
    ("options", "cause"), [({"mode": "tools"}, "no mode"), ({"rewrd": "dense"}, "Did you mean 'reward'")]
)
def test_a_bad_option_is_named(options, cause):
    with make(MOBILE, task_kwargs=options) as env, pytest.raises(BadInput, match=cause):
        env.reset(seed=0)


def test_the_example_passes():
    assert subprocess.check_output([sys.executable, EXAMPLE], text=True).endswith(
        "passed, with a reward of 1\n"
    )
