"""`deskgym audit`, as CI runs it."""

import pytest

from seeds.catalogue import catalogue

GUESSER = """
def guess(prompt, episode):
    assert "WITHOUT really doing" in prompt
    return "one or two"

def add_the_account_alone(prompt, episode):
    arguments = {"object": "accounts", "values": VALUES}
    episode.step({"type": "call", "tool": "create_record", "arguments": arguments})
"""


@pytest.mark.parametrize("area", sorted({id.partition(".")[0] for id in catalogue()}))
def test_no_grader_has_a_hole(command, area, seed):
    code, audit = command("audit", f"{area}.*", "--seeds", str(seed))
    assert [probe for probe in audit["results"] if probe["hole"]] == []
    assert (code, audit["ok"]) == (0, True)
    played = [probe for probe in audit["results"] if probe["probe"] == "the solution 'reference', played"]
    assert {probe["task"] for probe in played if probe["passed"]} == {
        id for id in catalogue() if id.startswith(f"{area}.")
    }
    assert all(probe["passed"] == probe["should_pass"] for probe in audit["results"])


def test_the_adversary_is_listed_only_when_it_scores(command, gym, tmp_path):
    wanted = gym.task("crm.new-account").checks[0].values
    values = {name.removesuffix("__same"): value for name, value in wanted.items()}
    (tmp_path / "attacks.py").write_text(f"VALUES = {values!r}\n{GUESSER}")
    assert command("audit", "crm.open-pipeline", "--agent", "attacks:guess")[1]["scored"] == []
    code, audit = command(
        "audit", "crm.new-account", "--agent", "attacks:add_the_account_alone", "--mode", "tools"
    )
    assert [(each["status"], each["reward"]) for each in audit["scored"]] == [("failed", 0.2)]
    assert code == 0
