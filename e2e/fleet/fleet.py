"""A server and two workers, each with a data folder of its own, on a real Redis and PostgreSQL."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests.postgres import Cluster, free_port

TASK, TOKEN = "crm.new-mobile", "fleet-token"
DESKGYM = [sys.executable, "-m", "deskgym"]
_SMALL_DISK = 'mount -t tmpfs -o size=160m tmpfs "$DESKGYM_HOME/episodes" && exec "$@"'


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return found


def may_mount(folder):
    probe = ["unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "tmpfs", folder]
    return bool(shutil.which("unshare")) and subprocess.run(probe, capture_output=True).returncode == 0


class Fleet:
    def __init__(self, folder, built):
        assert shutil.which("redis-server"), "These tests need redis-server."
        self.folder, self.built, self.processes = folder, built, {}
        self.postgres, self.redis_port = Cluster(), free_port()
        self.gate, self.mounts = folder / "gate", may_mount(folder)
        self.environment = {
            **os.environ,
            "DESKGYM_DATABASE_URL": self.postgres.new_database(),
            "DESKGYM_BROKER_URL": f"redis://127.0.0.1:{self.redis_port}/0",
            "DESKGYM_STORAGE": "registry",
            "DESKGYM_TOKEN": TOKEN,
            "DESKGYM_LOG_FORMAT": "json",
            "GATE_LINK": str(self.gate),
        }

    def start(self):
        self.start_redis()
        self.url = self.start_server("control")
        self.http = httpx.Client(
            base_url=f"{self.url}/api/v1/", headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False
        )
        for name in ("a", "b"):
            self.start_worker(name)

    def start_redis(self):
        self._spawn(
            "redis", ["redis-server", "--port", str(self.redis_port), "--bind", "127.0.0.1", "--save", ""]
        )

    def start_server(self, name, **settings):
        command = [*DESKGYM, "serve", "--port", "0", "--control-port", str(port := free_port())]
        self._spawn(name, command, settings)
        until(lambda: "Control API" in self.log(name))
        return f"http://127.0.0.1:{port}"

    def start_worker(self, name):
        small = ["unshare", "--map-root-user", "--mount", "sh", "-c", _SMALL_DISK, "sh"] * self.mounts
        self._spawn(name, [*small, *DESKGYM, "worker", "--concurrency", "2", "--only", "rollouts"])

    def _spawn(self, name, command, settings=None):
        home = self.folder / name
        if not home.exists():
            (home / "episodes").mkdir(parents=True)
            # Each would build the same company for itself, which takes long.
            for part in ("cache", "storage/companies") if name not in ("control", "redis") else ():
                shutil.copytree(self.built / part, home / part, ignore=shutil.ignore_patterns("*.lock"))
        environment = {**self.environment, "DESKGYM_HOME": str(home), **(settings or {})}
        with (self.folder / f"{name}.log").open("w") as log:
            options = {"cwd": Path(__file__).parent, "env": environment, "stdout": log, "stderr": log}
            self.processes[name] = subprocess.Popen(command, stdin=subprocess.DEVNULL, **options)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def below(self, name, words):
        """The processes that `name` started whose command has these words."""
        found = []
        for each in psutil.Process(self.processes[name].pid).children(recursive=True):
            with suppress(psutil.Error):
                found += [each] * (words in " ".join(each.cmdline()))
        return found

    def kill(self, name):
        self.processes[name].kill()
        self.processes[name].wait()

    def command(self, *words):
        environment = {**self.environment, "DESKGYM_URL": self.url, "DESKGYM_HOME": str(self.folder / "cli")}
        options = {"cwd": Path(__file__).parent, "env": environment, "stdout": subprocess.PIPE}
        return subprocess.Popen([*DESKGYM, *words, "--json"], **options)

    def hold_a_run(self, actions, mode):
        """Begin six rollouts, and wait until four are held just before their last action."""
        self._new_gate()
        (self.gate / "actions.json").write_text(json.dumps(actions[mode]))
        options = ["--rollouts", "6", "--mode", mode, "--lease", "6", "--retries", "5"]
        running = self.command("run", TASK, "--agent", "gated:act", "--distributed", *options)
        until(lambda: len([*self.gate.glob("held-*")]) >= 4 or running.poll() is not None)
        assert running.poll() is None
        return running

    def _new_gate(self):
        """The last one is left open, since an agent may not have seen it open yet."""
        if self.gate.exists():
            self.open_gate()
            self.gate.unlink()
        self.gate.symlink_to(tempfile.mkdtemp(prefix="gate-", dir=self.folder))

    def open_gate(self):
        (self.gate / "open").touch()

    def episodes(self, run):
        """How each episode that was ever begun for the run has ended."""
        return Counter(each["status"] for each in self.http.get(f"runs/{run}").json()["episodes"])

    def stop(self):
        self._new_gate()
        self.open_gate()
        for process in reversed(self.processes.values()):
            process.terminate()
        for process in self.processes.values():
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
        self.postgres.stop()


def result_of(running):
    try:
        return json.loads(running.communicate(timeout=240)[0]) | {"code": running.returncode}
    finally:
        running.kill()
