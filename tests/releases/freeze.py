"""Keep a sample of what this release stores, and a listing of what it offers, to hold later ones to."""

import argparse
import gzip
import json
import os
import shutil
import sqlite3
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import django

import deskgym
from deskgym.paths import SERVER_ROOT
from deskgym.spec import Task
from tests.releases import archive, authors
from tests.releases.playing import solve

TASK, ADDED = "crm.new-mobile", "frozen.new-mobile"
LABELS = {"checkpoint": "frozen", "lineage": "frozen"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replace", action="store_true", help="Only for a version that is not released yet.")
    replace = parser.parse_args().replace
    version = tomllib.loads((SERVER_ROOT / "pyproject.toml").read_text())["project"]["version"]
    release = archive.FROZEN / version
    if release.exists() and not replace:
        sys.exit(
            f"{version} is frozen already. Raise the version. If it is unreleased: make freeze REPLACE=1"
        )

    with tempfile.TemporaryDirectory() as folder:
        home, exported, draft = (Path(folder) / name for name in ("home", "exported", "draft"))
        for name in [
            name for name in os.environ if name.startswith("DESKGYM_") and name != "DESKGYM_BROWSER"
        ]:
            del os.environ[name]
        os.environ["DESKGYM_HOME"] = str(home)
        with deskgym.launch() as gym:
            tasks = list(_one_task_for_each_kind_of_check(gym))
        # Looking at every task stored an instance of each.
        for path in home.glob("registry.sqlite*"):
            path.unlink()
        with deskgym.launch() as gym:
            answers = _work(gym, tasks, exported)
        draft.mkdir()
        archive.write(draft, _without_secrets(_stored(home, exported) | {"answers.json": answers}, home))
        shutil.copy(exported / f"{TASK}.yaml", draft / "task.yaml")
        (draft / "surface.json").write_text(_surface())
        shutil.rmtree(release, ignore_errors=True)
        shutil.copytree(draft, release)
    size = sum(path.stat().st_size for path in release.iterdir())
    print(f"Froze {version} in {release.relative_to(SERVER_ROOT)}: {size // 1000} kB.")


def _one_task_for_each_kind_of_check(gym: deskgym.Gym) -> Iterator[Task]:
    """Seed 0 sets them all in one company."""
    covered: set[str] = set()
    for summary in gym.tasks():
        if summary.partition == "train":
            task = gym.task(summary.id)
            kinds = {check.kind for check in task.checks} | {"rubric" if task.rubric else "no rubric"}
            wanted = kinds - covered or task.continuous
            if wanted and any(each.mode == "tools" for each in task.solutions):
                covered |= kinds
                yield task


def _work(gym: deskgym.Gym, tasks: list[Task], exported: Path) -> str:
    """Use the product as people do, and give what it then answers about that work."""
    command = partial(authors.command, gym)
    command("tasks", "export", TASK, "--to", exported)
    command("tasks", "add", exported / f"{TASK}.yaml", "--id", ADDED)
    played = [each["id"] for each in command("run", ADDED, "--agent", "idle", "--mode", "tools")["episodes"]]

    labels = LABELS | {"run": gym.run("frozen", **LABELS)}
    first = gym.task(TASK)
    plays = [(first, first.solutions[0], "passed"), (first, first.near_misses[0], "failed")]
    plays += [(task, next(s for s in task.solutions if s.mode == "tools"), "passed") for task in tasks]
    for task, solution, status in plays:
        with gym.episode(task.id, mode=solution.mode, observe="tree", **labels) as episode:
            if (verdict := solve(episode, solution)).status != status:
                sys.exit(f"This should have {status}:\n{verdict}")
        played.append(episode.id)
    with gym.episode(TASK, **labels) as aborted:
        # Screenshots don't pack, so this is the only one.
        aborted.observe()
        aborted.abort("The model's endpoint died.")
    gym.review(episode.id, "sound", "Read in full.")
    gym.add_benchmark("elsewhere", checkpoint=LABELS["checkpoint"], score=0.5)
    gym.rules(LABELS["lineage"], min_rollouts=32)
    replies = [(f"Shall we talk on day {n}?", True) for n in range(40)]
    gym.fit_surrogate("replies", replies + [(f"See file {n}.", False) for n in range(40)])
    gym.place(ADDED, partition="regression")
    studio = authors.work(gym, TASK, exported)

    traces = {id: gym.trace(id).model_dump(mode="json") for id in [*played, aborted.id]}
    added = gym.task(ADDED).model_dump(mode="json")
    ledger, surrogates = gym.ledger().model_dump(mode="json"), gym.surrogates()
    fitted = [each.model_dump(mode="json") for each in surrogates]
    answers = {"traces": traces, "ledger": ledger, "task": added, "surrogates": fitted, "studio": studio}
    return json.dumps(answers)


def _stored(home: Path, exported: Path) -> dict[str, str]:
    (company,) = (exported / "companies").iterdir()
    if gzip.decompress(company.read_bytes()) != (home / "storage/companies" / company.stem).read_bytes():
        sys.exit("An exported company is no longer the pinned file, gzipped. Keep a copy of each.")
    paths = [home / "registry.sqlite", *(path for path in (home / "storage").rglob("*") if path.is_file())]
    return {path.relative_to(home).as_posix(): archive.text_of(path) for path in paths}


def _without_secrets(texts: dict[str, str], home: Path) -> dict[str, str]:
    with closing(sqlite3.connect(home / "registry.sqlite")) as registry:
        for origin, ticket, node in registry.execute("SELECT origin, ticket, node FROM registry_episode"):
            for old, new in {origin: "http://world.example", ticket: "ticket", node: "node"}.items():
                texts = {name: text.replace(old, new) for name, text in texts.items()}
    keys = [path.read_text().strip() for path in home.glob("*.key")]
    for private in (*keys, str(home), str(SERVER_ROOT), "127.0.0.1"):
        if holders := [name for name, text in texts.items() if private in text]:
            sys.exit(f"A key, path or address of this machine is in {', '.join(holders)}.")
    return texts


def _surface() -> str:
    os.environ["DJANGO_SETTINGS_MODULE"] = "apps.server.settings.control"
    django.setup()
    from tests.releases import surface

    lines = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in surface.current().items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    main()
