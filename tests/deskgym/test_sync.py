import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

import deskgym


def test_episodes_play_from_any_thread_and_only_the_one_that_solves_scores(gym, task, solution):
    def rollout(number):
        with gym.episode(task.id, observe="none") as episode:
            episode.observe()
            for action in solution if number == 2 else []:
                episode.step(action)
            return episode.finish().reward

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(rollout, range(4))) == [0, 0, 1, 0]


def test_two_gyms_work_inside_a_running_event_loop(gym, task):
    async def notebook():
        with deskgym.connect(gym.url, gym.token) as second, gym.episode(task.id) as episode:
            return episode.observe().tree, second.episode(task.id).observe().tree

    one, other = asyncio.run(notebook())
    assert one == other


def test_bad_input_names_its_cause(gym, task, site):
    for attempt, cause in [
        (lambda: gym.episode(task.id + "x"), task.id),
        (lambda: gym.tasks("nothing.*"), "Did you mean"),
        (lambda: gym.episode(task.id, seed=-1), "seed"),
        (lambda: gym.episode(task.id, viewpot=(800, 600)), "Did you mean 'viewport'"),
        (lambda: gym.episode(task.id, observe="trees"), "Did you mean 'tree'"),
        (lambda: deskgym.connect(gym.url, "wrong"), "(?i)token"),
        (lambda: deskgym.connect("localhost", "token"), "not a server's URL"),
    ]:
        with pytest.raises(deskgym.BadInput, match=cause):
            attempt()
    with pytest.raises(deskgym.ServerError, match="control port"):
        deskgym.connect(site.url, "token")


def test_a_dead_server_is_an_error_and_closing_leaves_no_process(task, gone):
    others = set(psutil.Process().children())
    with deskgym.launch() as gym:
        (server,) = set(psutil.Process().children()) - others
        stepping, finishing = gym.episode(task.id), gym.episode(task.id)
        stepping.observe()
        ours = [
            p for child in set(psutil.Process().children()) - others for p in (child, *child.children(True))
        ]
        for process in (server, *server.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        with pytest.raises(deskgym.ServerError):
            stepping.step({"type": "goto", "url": "/"})
        assert [(each.finish().status, each.finish().reward) for each in (stepping, finishing)] == [
            ("errored", None)
        ] * 2
    gone(ours)
