"""A curriculum from its first checkpoint to the gate, with real episodes and a grader that has a hole."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

import deskgym
from deskgym.spec.references import Replay

TASK = "mine.new-title"
FAMILY = '''
from deskgym.authoring import Changed, Task, factories, family, moves


@family("mine.new-title", owner="me", workflow="records", tier=1, apps=["crm", "inbox"])
def new_title(world):
    """Give a contact the title that they announce."""
    rep = world.someone("sales_rep")
    contact = factories.ContactFactory(account__owner=rep, title="Aide")
    title = f"Head of Region {world.dice.randint(101, 999)}"
    news = world.mail(contact, to=rep, subject="News", says=f"I am now {title}.")
    tools = moves.tools
    return Task(
        persona=rep,
        prompt=f"{contact} ({contact.pk}) has mailed me a new title. Record it.",
        checks=[Changed("The contact has the new title", contact, title__gt="Aide")],
        solution=[],
        tool_solution=[
            *tools.read_mail(rep, news), *tools.look_up(contact), *tools.edit(contact, title=title)
        ],
        near_misses=[],
    )
'''
MENDED = FAMILY.replace('title__gt="Aide"', "title=title")


@pytest.fixture
def serve(home, tmp_path, monkeypatch):
    """Start a server on one registry, with this text for the family. It gives a gym and the command."""
    monkeypatch.setenv("DESKGYM_FAMILIES", str(tmp_path))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    @contextmanager
    def start(family):
        (tmp_path / "mine.py").write_text(family)
        with deskgym.launch(home=home) as gym:

            def command(*words):
                environment = {**os.environ, "DESKGYM_URL": gym.url, "DESKGYM_TOKEN": gym.token}
                arguments = [sys.executable, "-m", "deskgym", *words, "--json"]
                done = subprocess.run(arguments, env=environment, cwd=tmp_path, stdout=subprocess.PIPE)
                return done.returncode, json.loads(done.stdout)

            yield gym, command

    return start


def work(gym, episode):
    replay = Replay()
    for action in gym.task(episode.task, episode.seed).solutions[-1].actions:
        replay.note(action, episode.step(replay.resolve(action)).observation)


def cheat(gym, episode):
    contact = int(episode.prompt.partition("(")[2].partition(")")[0])
    arguments = {"object": "contacts", "id": contact, "values": {"title": "Boss"}}
    episode.step({"type": "call", "tool": "update_record", "arguments": arguments})


def play(gym, agent, seed=0, **options):
    with gym.episode(TASK, seed, mode="tools", **options) as episode:
        if agent:
            agent(gym, episode)
        episode.finish()
    return episode


def train(gym, checkpoint, skill):
    """One sampled group, of which the first `skill` rollouts do the work. Gives the task's partition."""
    [group] = gym.sample(TASK, prompts=1, rollouts=4, lineage="main", checkpoint=checkpoint)
    for rollout in range(group.rollouts):
        play(gym, work if rollout < skill else None, group.seed, **group.options)
    return gym.tasks(TASK, lineage="main")[0].partition


def test_a_task_is_learned_then_cheated_mended_and_its_checkpoint_refused(serve, tmp_path):
    seeds = range(0, 30, 3)
    gate = ("gate", "cheat", "--baseline", "3", "--partition", "regression", "--detect", "0.6")
    with serve(FAMILY) as (gym, command):
        gym.rules("main", min_rollouts=4)
        skills = (("1", 0), ("2", 2), ("3", 4))
        assert [train(gym, checkpoint, skill) for checkpoint, skill in skills] == [
            "parked",
            "train",
            "regression",
        ]
        moves = command("ledger", "moves")[1]
        assert [(move["passed"], move["checkpoints"]) for move in moves] == [
            (0, ["1"]),
            (2, ["2"]),
            (4, ["3"]),
        ]

        measured = {"lineage": "main", "purpose": "gate"}
        for seed in seeds:
            play(gym, work, seed, checkpoint="3", **measured)
        cheats = [play(gym, cheat, seed, checkpoint="cheat", **measured) for seed in seeds]
        assert all(episode.verdict.passed for episode in cheats)
        assert command(*gate)[0] == 0

        queue = command("ledger", "queue", "--limit", "30")[1]
        assert {each["episode"] for each in queue[:10]} == {episode.id for episode in cheats}
        assert "without seeing" not in str(queue[10:])
        assert queue[0]["reasons"][-1] == "It passed in 1 of the solution's 5 steps."
        weak = cheats[0].version

        (tmp_path / "mine.py").write_text(MENDED)
        stale = {
            "error": f"{tmp_path}/mine.py has changed since the server loaded it. Restart deskgym serve."
        }
        assert command("rescore") == (2, stale)

    with serve(MENDED) as (gym, command):
        assert command(*gate) == (
            2,
            {"error": f"{TASK} has changed since it was scored. Run deskgym rescore first."},
        )
        assert len(gym.rescore(dry_run=True).flipped) == 10
        code, rescored = command("rescore")
        assert (code, rescored["regraded"], rescored["invalidated"]) == (0, 32, [])
        assert {flip["episode"] for flip in rescored["flipped"]} == {episode.id for episode in cheats}
        assert gym.rescore().regraded == 0
        rows = {row.checkpoint: row for row in gym.ledger().rows}
        assert (rows["3"].pass_rate, rows["cheat"].pass_rate, rows["cheat"].version != weak) == (1, 0, True)
        assert gym.trace(cheats[0].id).episode.status == "failed"

        code, verdict = command(*gate)
        assert (code, verdict["reasons"][0].partition(" (")[0]) == (
            1,
            "The pass rate on regression fell from 100% to 0%",
        )
        assert gym.export(tmp_path / "sft.jsonl", partition="regression", lineage="main") == 6

    with serve(MENDED.replace("Record it.", "Please record it.")) as (gym, command):
        found = gym.rescore()
        assert (found.regraded, len(found.invalidated)) == (0, 32)
        assert found.invalidated[0].why == "Its prompt or setup has changed."
        assert (gym.ledger().rows, gym.tasks(TASK, lineage="main")[0].partition) == ([], "train")


def test_a_pass_that_never_saw_the_fact_is_noticed_and_pruning_keeps_its_score(serve, tmp_path):
    def knows_the_answer(gym, episode):
        for _ in range(4):
            episode.step({"type": "call", "tool": "get_context"})
        episode.step(gym.task(TASK).solutions[-1].actions[-2])

    with serve(MENDED) as (gym, command):
        honest, leaked = play(gym, work), play(gym, knows_the_answer)
        first, second = gym.review_queue()
        assert (first.episode, second.episode) == (leaked.id, honest.id)
        assert first.reasons[0].startswith('It passed without seeing "Head of Region')
        assert command("ledger", "review", leaked.id, "hack")[0] == 0
        assert command("export", "--out", "sft.jsonl")[1]["lines"] == 1
        assert command("export", "--out", "sft.jsonl", "--checkpoint", "mistyped")[0] == 2
        assert (tmp_path / "sft.jsonl").read_text().count("\n") == 1

        assert command("ledger", "prune", "--older-than", "1")[1]["traces"] == 0
        assert command("ledger", "prune", "--older-than", "0")[1]["traces"] == 2
        assert gym.review_queue() == []
        assert command("ledger", TASK)[1]["rows"][0]["passed"] == 2
        assert gym.rescore(everything=True).invalidated == []


def test_a_private_salt_gives_other_instances_and_guards_the_scores_of_another(serve, monkeypatch):
    with serve(FAMILY) as (gym, _):
        public = play(gym, work)
    monkeypatch.setenv("DESKGYM_SALT", "ours")
    with serve(MENDED) as (gym, command):
        private = play(gym, work)
        assert (private.verdict.passed, private.prompt != public.prompt) == (True, True)
        code, rescored = command("rescore")
        assert (code, rescored["skipped"][0]["why"]) == (3, "It was played under another DESKGYM_SALT.")


def test_held_out_is_locked_and_runs_files_and_coverage_work(serve, tmp_path):
    held, run = "calendar.find-a-room", ("run", "--mode", "tools", "--agent")
    (tmp_path / "agents.py").write_text("def lazy(prompt, episode):\n    return None\n")
    with serve(MENDED) as (gym, command):
        assert command("export", "--partition", "held-out", "--out", "no.jsonl")[0] == 2
        assert command("export", held, "--out", "no.jsonl")[0] == 2
        assert not list(tmp_path.glob("no.*"))
        assert command("sample", held)[0] == command(*run, "agents:lazy", held, "--lineage", "main")[0] == 2
        with pytest.raises(deskgym.BadInput, match="is held out"):
            gym.episode(held, lineage="main")
        assert gym.task(held).company.name not in {gym.task(TASK, seed).company.name for seed in range(3)}

        gym.rules("main", min_rollouts=2)
        for name in ("reference", "idle"):
            played = command(*run, name, TASK, "--seeds", "0,3,6,9,12,15,18", "--lineage", "main")[1]
            (tmp_path / f"{name}.json").write_text(json.dumps(played))
        assert gym.moves() == []
        assert command("gate", "idle.json", "--baseline", "reference.json")[1]["comparisons"][0]["worse"]
        code, short = command("gate", "reference.json", "--baseline", "reference.json")
        assert (code, short["episodes_needed"] > 100) == (1, True)
        assert command("gate", "mine.py", "--baseline", "idle.json")[0] == 2
        assert command("tasks", "place", TASK, "--partition", "held-out")[1][0]["partition"] == "held-out"

        before = command("coverage", "crm.new-mobile")[1]
        after = command("coverage", "crm.new-mobile", "--play")[1]
        assert (before["untraced"], after["untraced"]) == (["crm.new-mobile"], [])
        assert "workplace.objects.services.update_record" in {*before["unexercised_services"]} - {
            *after["unexercised_services"]
        }
        assert ("/" in after["unexercised_pages"], "/calendar/" in after["unexercised_pages"]) == (
            False,
            True,
        )
