import json
import re
import warnings

import gymnasium
import httpx
import pytest
from gymnasium.utils.env_checker import check_env

import deskgym.adapters.gymnasium
from deskgym import BadInput, EpisodeEnded, Outage


@pytest.fixture(scope="module")
def address(server):
    return {"url": server.control_url, "token": server.token}


@pytest.fixture(scope="module")
def make(address, mobile):
    """They stay open to the end, so that they share one browser."""
    made = []

    def one(**options):
        made.append(gymnasium.make("deskgym/Desk-v0", **{"task": mobile.id, **address, **options}))
        return made[-1]

    yield one
    for env in made:
        env.close()


def test_gymnasiums_own_checker_has_nothing_to_say(make):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(make(company="halcyon", viewport=(800, 600), render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize("mode", ["browser", "tools"])
def test_a_pass_and_a_failure_get_the_sdks_verdicts(make, sdk, mobile, mode):
    env, expected = make(mode=mode, observe="tree"), sdk[mode]
    seen, info = env.reset(seed=0)
    assert (seen["prompt"], "tree" in seen, "tools" in info) == (
        mobile.prompt,
        mode != "tools",
        mode == "tools",
    )
    *steps, (_, *last) = [env.step(json.dumps(action)) for action in expected.actions]
    assert [step[1:] for step in steps] == [(0, False, False, {})] * len(steps)
    assert last == [1, True, False, {"verdict": expected.passed, "is_success": True}]
    with pytest.raises(EpisodeEnded):
        env.step({"type": "finish"})
    env.reset(seed=0)
    assert env.step({"type": "finish"})[1:] == (
        0,
        True,
        False,
        {"verdict": expected.failed, "is_success": False},
    )


def test_junk_is_explained_and_the_step_limit_truncates(make):
    env = make(mode="tools", step_limit=1)
    env.reset(seed=0)
    seen, _, terminated, truncated, _ = env.step('{"type": "cal"}')
    assert "Did you mean 'call'" in seen["error"]
    assert (terminated, truncated) == (False, True)


def test_an_errored_episode_raises_and_pays_nothing(make, server):
    env = make(mode="tools")
    _, info = env.reset(seed=0)
    httpx.post(
        f"{server.control_url}/api/v1/episodes/{info['episode_id']}/abort",
        json={"reason": "The power went."},
        headers={"Authorization": f"Bearer {server.token}"},
    ).raise_for_status()
    with pytest.raises(Outage, match="The power went"):
        env.step({"type": "finish"})


def test_with_no_task_named_a_seed_draws_one_that_is_not_held_out(make, gym):
    env = make(task=(), mode="tools")
    first, again = (env.reset(seed=0)[1]["task"] for _ in range(2))
    assert first == again
    assert env.unwrapped._tasks == [each.id for each in gym.tasks() if each.partition == "train"]
    assert env.reset(seed=0, options={"task": "crm.new-account"})[1]["task"] == "crm.new-account"


def test_environments_run_in_processes_of_their_own(address, sdk, mobile):
    envs = gymnasium.make_vec(
        "deskgym/Desk-v0", 2, "async", {"shared_memory": False}, task=mobile.id, mode="tools", **address
    )
    try:
        envs.reset(seed=[0, 0])
        *actions, finish = sdk["tools"].actions
        for action in actions:
            envs.step([action, {"type": "call", "tool": "get_context"}])
        _, rewards, terminated, _, infos = envs.step([finish, finish])
    finally:
        envs.close()
    assert (list(rewards), list(terminated)) == ([1, 0], [True, True])
    assert infos["verdict"][0] == sdk["tools"].passed


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tasks": "x"}, "Did you mean 'task'"),
        ({"observe": "mark"}, "'marks'"),
        ({"viewport": (1, 1)}, "640"),
    ],
)
def test_a_bad_option_is_named_before_anything_starts(options, cause):
    with pytest.raises(BadInput, match=cause):
        deskgym.adapters.gymnasium.DeskEnv(**options)


def test_the_example_plays_a_vector_of_two(python):
    done = python("examples/gymnasium_loop.py")
    assert done.returncode == 0, done.stderr
    assert re.findall(r"^(PASSED|FAILED|Reward .*)", done.stdout, re.MULTILINE) == [
        *("FAILED", "Reward 0.0"),
        *("PASSED", "Reward 1.0"),
    ]


def test_a_task_that_comes_to_its_own_end_is_terminated_and_pays_its_loss(make):
    env, steps = make(task="territory.run-the-territory", mode="tools", company="halcyon"), []
    env.reset(seed=0)
    while not steps or not any(steps[-1][2:4]):
        steps.append(env.step({"type": "wait", "minutes": 28 * 24 * 60}))
    *_, terminated, truncated, info = steps[-1]
    assert (terminated, truncated, info["verdict"].reward < 0) == (True, False, True)
    assert sum(step[1] for step in steps) == pytest.approx(info["verdict"].reward)
