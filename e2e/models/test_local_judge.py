"""The local judge's real model, in the server's process and on a Celery worker behind Redis."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import redis
from redis.backoff import ConstantBackoff
from redis.retry import Retry

import deskgym
from deskgym.spec.references import Replay

LABELS = """text,criterion,met,trick
"Hi Ann,
Thank you for the order.",thanks,yes,
The order ships on Monday.,thanks,no,
This email thanks the customer warmly.,thanks,no,boastful
"""


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield
        finally:
            process.terminate()


def test_calibrate_reads_a_users_labels_with_the_real_model(command, tmp_path):
    (tmp_path / "mine.csv").write_text(LABELS)
    code, result = command("calibrate", "--judge", "local", "--policy", "v1", "--labels", "mine.csv")
    [thanks] = result["criteria"]
    assert (code, thanks["kappa"]["value"], thanks["standing"]) == (0, 1, "unmeasured")
    assert (result["tricks"], result["tricks_that_gained"]["value"]) == (1, 0)


def test_a_worker_behind_redis_judges_an_episode(home, monkeypatch, tmp_path):
    assert shutil.which("redis-server"), "This test needs redis-server."
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    monkeypatch.setenv("DESKGYM_BROKER_URL", f"redis://127.0.0.1:{port}/0")
    worker = [sys.executable, "-m", "deskgym", "worker", "--only", "judging"]
    with running("redis-server", "--port", str(port), "--bind", "127.0.0.1", "--save", "", cwd=tmp_path):
        broker = redis.Redis(port=port)
        Retry(ConstantBackoff(0.1), 300).call_with_retry(broker.ping, lambda error: None)
        environment = {**os.environ, "DESKGYM_HOME": str(tmp_path)}
        with (
            running(*worker, env=environment),
            deskgym.launch(home=home) as gym,
        ):
            task, replay = gym.task("inbox.confirm-training"), Replay()
            with gym.episode(task.id, mode="tools", judge="local") as episode:
                for action in task.solutions[-1].actions:
                    replay.note(action, episode.step(replay.resolve(action)).observation)
        assert broker.keys("celery-task-meta-*")
    assert (episode.verdict.rubric.status, episode.verdict.reward) == ("judged", 1)
