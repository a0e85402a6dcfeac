"""Small sites on loopback for the harness and the agents to talk to, and clients of the real server."""

import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

import psutil
import pytest

import deskgym
from deskgym.loop import LoopThread
from deskgym.paths import SERVER_ROOT
from deskgym.runs.results import Results
from deskgym.runs.runner import Job, Runner
from deskgym.spec.runs import Settings

SCRIPTS = {
    "/settled.js": SERVER_ROOT / "static/js/settled.js",
    "/htmx.js": files("django_htmx") / "static/django_htmx/htmx-2.min.js",
}
HEAD = '<!doctype html><meta charset="utf-8">' + "".join(f'<script src="{src}"></script>' for src in SCRIPTS)


@dataclass
class Site:
    """Each route is HTML, or a function of the request's body that gives (status, headers, body)."""

    routes: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)

    def __post_init__(self):
        site = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                site.requests.append((self.command, self.path, body))
                status, headers, content = site.reply(self.path.partition("?")[0], body)
                self.send_response(status)
                for name, value in {"Content-Type": "text/html", **headers}.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(content.encode())))
                self.end_headers()
                self.wfile.write(content.encode())

            do_GET = do_POST = do_HEAD = answer

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def reply(self, path, body):
        if path in SCRIPTS:
            return 200, {"Content-Type": "text/javascript"}, SCRIPTS[path].read_text()
        route = self.routes.get(path, lambda _: (404, {}, "Not found"))
        return route(body) if callable(route) else (200, {}, HEAD + route)

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


@pytest.fixture
def site():
    made = Site()
    yield made
    made.stop()


@pytest.fixture
def other_site():
    made = Site({"/": "<h1>Elsewhere</h1>"})
    yield made
    made.stop()


@pytest.fixture(scope="session")
def gym(server):
    with deskgym.connect(server.control_url, server.token) as connected:
        yield connected


@pytest.fixture(scope="session")
def task(gym):
    """A task that is solved by saving something, not by answering."""
    tasks = (gym.task(summary.id) for summary in gym.tasks("crm.*"))
    return next(task for task in tasks if all(check.kind in ("created", "changed") for check in task.checks))


@pytest.fixture(scope="session")
def solution(task):
    return [action for action in task.solutions[0].actions if action.type != "finish"]


@pytest.fixture(scope="session")
def play(server, task):
    """Run one episode of `task` with an agent, as `deskgym run` does, and give its result."""
    loop = LoopThread()
    connected = loop.run(deskgym.aio.connect(server.control_url, server.token))

    async def one(agent, rollout, task=task, keep_traces=False, **settings):
        results = Results(await connected.run("test"), "test")
        runner = Runner(connected, results, agent, Settings(**settings), keep_traces=keep_traces)
        await runner.play([Job(task.id, task.version, 0, rollout)], lambda _: None)
        await agent.close()
        return results.episodes[0]

    yield lambda agent, rollout=0, **settings: loop.run(one(agent, rollout, **settings))
    loop.close(last=connected.close())


@pytest.fixture
def cli(server, tmp_path):
    """Start `deskgym` in an empty folder. It uses the tests' server unless `DESKGYM_URL=""` is passed."""
    started = []

    def start(*arguments, **variables):
        ours = {
            "DESKGYM_URL": server.control_url,
            "DESKGYM_TOKEN": server.token,
            "PYTHONPATH": str(SERVER_ROOT),
        }
        process = psutil.Popen(
            [sys.executable, "-P", "-m", "deskgym", *arguments],
            cwd=tmp_path,
            env=os.environ | ours | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        started.append(process)
        return process

    def run(*arguments, **variables):
        process = start(*arguments, **variables)
        stdout, stderr = process.communicate(timeout=300)
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    run.start = start
    yield run
    for process in started:
        if process.poll() is None:
            process.kill()
            process.communicate()


@pytest.fixture(scope="session")
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline, "It never happened."
            time.sleep(0.05)

    return wait


@pytest.fixture(scope="session")
def gone(eventually):
    """Wait until these processes have ended. One that nobody has reaped yet has ended too."""

    def ended(process):
        try:
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return lambda processes: eventually(lambda: all(map(ended, processes)))
