"""Run both ports. Prints one line of JSON when they answer: their URLs, or why they don't."""

import argparse
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import httpx

from deskgym.lifeline import stop_with_parent

START_SECONDS = 120
IDLE_SECONDS = 2
FIRST_EPISODE_SECONDS = 60


class CannotStart(Exception):
    """With no message, the cause is in the log, and whoever started us knows where that is."""


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--control-port", type=int, default=0)
    parser.add_argument("--public-url")
    parser.add_argument("--exit-with-stdin", action="store_true")
    parser.add_argument("--exit-when-idle", action="store_true")
    return parser.parse_args()


def _free_ports(host: str, *wanted: int) -> tuple[str, list[int]]:
    """The host's address, and the ports. granian would silently share a port with another granian."""
    with ExitStack() as held:
        bound = []
        for port in wanted:
            try:
                family = socket.AF_INET6 if ":" in host else socket.AF_INET
                bound.append(
                    held.enter_context(socket.create_server((host, port), family=family)).getsockname()
                )
            except (OSError, OverflowError) as error:
                cause = str(getattr(error, "strerror", error)).partition(" (")[0]
                raise CannotStart(f"Port {port} on {host} can't be used: {cause}.") from None
        return bound[0][0], [address[1] for address in bound]


def _url(address: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _spawn(side: str, address: str, port: int, environment: dict[str, str]) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", "apps.server.port", side, address, str(port)]
    return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=sys.stderr)


def _await(client: httpx.Client, url: str, child: subprocess.Popen[bytes], stop: threading.Event) -> None:
    deadline = time.monotonic() + START_SECONDS
    while child.poll() is None and time.monotonic() < deadline and not stop.wait(0.02):
        try:
            client.get(url)
        except httpx.TransportError:
            continue
        return
    raise CannotStart


def _is_busy(client: httpx.Client, api: str) -> tuple[bool, bool]:
    """Whether an episode is live, and whether a company is being built for one."""
    try:
        return client.get(f"{api}/load").json()["live"] > 0, bool(client.get(f"{api}/builds").json())
    except (httpx.HTTPError, KeyError):
        return False, True


def serve(options: argparse.Namespace, stop: threading.Event, children: list[subprocess.Popen[bytes]]) -> int:
    address, (world_port, control_port) = _free_ports(options.host, options.port, options.control_port)
    control_url = _url(address, control_port)
    world_url = (options.public_url or _url(address, world_port)).rstrip("/")
    secrets = (
        "DESKGYM_TOKEN",
        "DESKGYM_DATABASE_URL",
        "DESKGYM_BROKER_URL",
        "DESKGYM_JUDGE_KEY",
        "DESKGYM_SALT",
        "AWS_SECRET_ACCESS_KEY",
        "OPENAI_API_KEY",
    )
    ports = {
        "DESKGYM_CONTROL_URL": control_url,
        "DESKGYM_WORLD_URL": world_url,
        "DESKGYM_WORLD_PORT": str(world_port),
    }
    children += [
        _spawn("world", address, world_port, {k: v for k, v in os.environ.items() if k not in secrets}),
        _spawn("control", address, control_port, {**os.environ, **ports}),
    ]
    headers = {"Authorization": f"Bearer {os.environ.get('DESKGYM_TOKEN', '-')}"}
    with httpx.Client(headers=headers, trust_env=False, verify=False) as client:
        _await(client, _url(address, world_port), children[0], stop)
        _await(client, control_url, children[1], stop)
        print(json.dumps({"control_url": control_url, "world_url": world_url}), flush=True)
        idle_at = time.monotonic() + FIRST_EPISODE_SECONDS
        while not stop.wait(0.5):
            if any(child.poll() is not None for child in children):
                return 3
            if options.exit_when_idle:
                live, building = _is_busy(client, f"{control_url}/api/v1")
                if live or building:
                    idle_at = time.monotonic() + (IDLE_SECONDS if live else FIRST_EPISODE_SECONDS)
                if time.monotonic() > idle_at:
                    break
    return 0


def main() -> int:
    options, stop = _arguments(), threading.Event()
    children: list[subprocess.Popen[bytes]] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    if options.exit_with_stdin:
        stop_with_parent()
    try:
        return serve(options, stop, children)
    except CannotStart as error:
        print(json.dumps({"error": str(error)}), flush=True)
        return 3
    finally:
        for child in children:
            child.terminate()
        for child in children:
            child.wait()


if __name__ == "__main__":
    sys.exit(main())
