import time

import jsonschema
import pytest
import yaml

from deskgym.client import taskfiles
from deskgym.errors import BadInput
from deskgym.spec import taskfile
from deskgym.spec.taskfile import Parcel
from tests.task_files import task_file

GOOD = taskfile.to_yaml(task_file())
LAUGHS = "a: &a [x, x, x]\n" + "".join(
    f"{b}: &{b} [*{a}, *{a}, *{a}]\n" for a, b in zip("abcdefg", "bcdefgh", strict=True)
)


@pytest.mark.parametrize(
    "text",
    ["no", "14:30", "007", "12", "1.50", "null", "a: b # c", " x ", "a\r\nb\n\n", "é\u2028\x85", "{a}, [b]"],
)
def test_any_text_comes_back_as_it_was_written(text):
    task = task_file(prompts=[text], setup=[{"do": "change", "model": "m", "id": 1, "values": {"a": text}}])
    assert taskfile.from_yaml(taskfile.to_yaml(task).encode(), "t.yaml") == task


def test_a_file_meets_its_schema_and_a_misspelt_key_does_not():
    jsonschema.validate(yaml.safe_load(GOOD), taskfile.schema())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(GOOD.replace("prompts", "promts")), taskfile.schema())


def test_the_seed_picks_a_variant_and_then_a_wording():
    first, second = task_file().variants[0], task_file(prompts=["Other"]).variants[0]
    task = task_file().model_copy(update={"variants": [first, second]})
    assert [task.chosen(seed)[1] for seed in task.seeds()] == [first.prompts[0], "Other", first.prompts[1]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(LAUGHS, r"t.yaml:2: Aliases are not allowed", id="aliases"),
        pytest.param("[" * 100_000, "nest(ed|ing)", id="deep"),
        pytest.param("#" * (taskfile.MAX_BYTES + 1), "5 MB at most", id="large"),
        pytest.param("[" + "1," * 2_000_000 + "]", "values at most", id="wide"),
        pytest.param("id: !!python/object/apply:builtins.print [ran]", "Tags are not allowed", id="code"),
        pytest.param("", "empty", id="empty"),
        pytest.param("id: \udcff", "UTF-8", id="binary"),
        pytest.param("- a", "has keys such as", id="list"),
        pytest.param(GOOD + "id: other.one", "given twice", id="twice"),
        pytest.param(GOOD.replace("tier: 1", "tier: 9"), r"t.yaml:7: tier", id="value"),
        pytest.param(GOOD.replace("prompts", "promts"), "Did you mean 'prompts'", id="key"),
        pytest.param(GOOD.replace("people.new-phone", "../../outside.x"), r"t.yaml:3: id", id="id-as-path"),
        pytest.param(GOOD.replace("0" * 32, "../../registry"), "digest", id="company-as-path"),
    ],
)
def test_a_bad_file_is_refused_quickly_with_its_cause(tmp_path, capsys, content, cause):
    (tmp_path / "t.yaml").write_bytes(content.encode(errors="surrogateescape"))
    began = time.process_time()
    with pytest.raises(BadInput, match=cause):
        taskfiles.read(tmp_path / "t.yaml")
    assert time.process_time() - began < 3
    assert capsys.readouterr().out == ""


def test_a_folder_is_read_as_it_was_written(tmp_path):
    parcel = Parcel(task=task_file(), companies={"0" * 32: b"packed"})
    assert taskfiles.read(taskfiles.write(parcel, tmp_path / "new")[-1]) == parcel


def test_an_export_follows_no_link_out_of_its_folder(tmp_path):
    folder, outside = tmp_path / "tasks", tmp_path / "outside"
    folder.mkdir(), outside.mkdir()
    (folder / "companies").symlink_to(outside)
    with pytest.raises(BadInput, match="leads out of"):
        taskfiles.write(Parcel(task=task_file(), companies={"0" * 32: b"packed"}), folder)
    assert not any(outside.iterdir())


def test_a_company_is_not_read_through_a_link_out_of_the_folder(tmp_path):
    company, *_, task = taskfiles.write(Parcel(task=task_file(), companies={"0" * 32: b""}), tmp_path / "in")
    company.symlink_to(company.rename(tmp_path / "outside"))
    with pytest.raises(BadInput, match="leads out of"):
        taskfiles.read(task)
