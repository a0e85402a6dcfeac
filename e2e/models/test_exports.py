"""Exports, as the `datasets` library and a real chat template read them."""

import json

import datasets
import pytest
from transformers import AutoTokenizer

import deskgym
from deskgym.spec.references import Replay
from e2e.test_curriculum import work

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
TASKS = ("crm.new-mobile", "crm.open-pipeline")


@pytest.fixture
def gym(home):
    with deskgym.launch(home=home) as gym:
        for id in TASKS:
            with gym.episode(id, mode="tools") as episode:
                work(gym, episode)
            with gym.episode(id, mode="tools") as episode:
                episode.step("not an action")
                episode.finish("no idea")
            with gym.episode(id) as episode:
                for action in gym.task(id).solutions[0].actions:
                    episode.step(Replay().resolve(action))
        yield gym


def test_every_export_loads_and_fits_a_chat_template_and_holds_nothing_hidden(gym, tmp_path):
    tokenizer, task = AutoTokenizer.from_pretrained(TOKENIZER), gym.task(TASKS[0])

    def load(name, **options):
        gym.export(tmp_path / name, **options)
        return datasets.load_dataset("json", data_files=str(tmp_path / name), cache_dir=tmp_path)["train"]

    def rendered(messages, row):
        return tokenizer.apply_chat_template(messages, tools=row["tools"], tokenize=False)

    sft, groups = load("sft.jsonl"), load("groups.jsonl", format="groups")
    assert len(sft) == 4
    assert all(rendered(row["messages"], row).count("<|im_start|>assistant") > 1 for row in sft)
    assert task.prompt in rendered(sft[0]["messages"], sft[0])
    assert sft[0]["messages"][-1]["tool_calls"][0]["function"] == {
        "name": "finish",
        "arguments": {"outcome": "done"},
    }
    assert sorted(row["rewards"] for row in groups) == [[1], [1], [1, 0], [1, 0]]
    assert all(rendered(row["prompt"] + each, row) for row in groups for each in row["completions"])

    pictured = load("pictured.jsonl", images=True).cast_column("images", datasets.List(datasets.Image()))
    browsing = next(row for row in pictured if row["images"])
    places = sum(part["type"] == "image" for message in browsing["messages"] for part in message["content"])
    assert (len(browsing["images"]), browsing["images"][0].size) == (places, (1280, 800))
    assert len(load("pictured-groups.jsonl", format="groups", images=True)) == 4

    hidden = [task.id, task.checks[0].name, task.near_misses[0].name, "/enter/", gym.token]
    for path in tmp_path.glob("*.jsonl"):
        assert [text for text in hidden if json.dumps(text)[1:-1] in path.read_text()] == []
