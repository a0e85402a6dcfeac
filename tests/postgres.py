"""A PostgreSQL cluster of the tests' own."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Cluster:
    def __init__(self):
        # Debian keeps the server's programs off the PATH.
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        assert initdb, "These tests need PostgreSQL's server programs."
        self._programs, self._folder = (
            Path(initdb).resolve().parent,
            Path(tempfile.mkdtemp(prefix="postgres-")),
        )
        self._user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self._user:
            shutil.chown(self._folder, self._user)
        self._port = free_port()
        self._names = (f"registry{number}" for number in count())
        self._run("initdb", "--username=deskgym", "--auth=trust", "--encoding=UTF8", "--no-sync", "data")
        options = f"-p {self._port} -h 127.0.0.1 -k {self._folder} -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--pgdata=data", "--log=log", f"--options={options}")

    def new_database(self):
        name = next(self._names)
        self._run("createdb", "--host=127.0.0.1", f"--port={self._port}", "--username=deskgym", name)
        return f"postgres://deskgym@127.0.0.1:{self._port}/{name}"

    def stop(self):
        self._run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate")
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL)
