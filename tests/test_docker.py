"""What can be known of the Compose file without an engine. e2e/fleet runs its commands."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer
import yaml

from deskgym.cli import app

ROOT = Path(__file__).parent.parent
COMPOSE = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())


def test_the_compose_file_is_valid():
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    done = subprocess.run([*command, ROOT / "docker/compose.yaml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_an_agents_network_has_the_relay_of_the_world_port_and_no_way_out():
    (desk,) = [each for each in COMPOSE["services"].values() if "agents" in each["networks"]]
    assert desk["command"][-1] == "TCP:control:8000"
    assert ("environment" in desk, desk["sysctls"]) == (False, {"net.ipv4.ip_forward": 0})
    assert COMPOSE["networks"]["agents"]["internal"]
    assert all(
        port.startswith("127.0.0.1:") for s in COMPOSE["services"].values() for port in s.get("ports", [])
    )


@pytest.mark.parametrize("service", ["control", "worker"])
def test_its_commands_are_ones_that_deskgym_takes(service):
    _, name, *options = COMPOSE["services"][service]["command"]
    parsed = typer.main.get_command(app).commands[name].make_context(name, options)
    assert (parsed.params["host"], parsed.params["control_port"]) == ("0.0.0.0", 8001)


def test_the_image_is_given_all_that_the_wheel_needs():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    kept = (ROOT / "docker/Dockerfile.dockerignore").read_text().split()
    assert {f"!{name}" for name in wheel["only-include"]} <= set(kept)
