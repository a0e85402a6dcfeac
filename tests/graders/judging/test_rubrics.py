import pytest

from graders.judging.rubrics import rubric, version_of
from graders.validation import BadTask

OWN = "include: [courtesy]\ncriteria:\n  - id: brief\n    text: It is short.\n    weight: 2\n"


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "own.yaml").write_text(text)
        return tmp_path / "own.yaml"

    return write


def test_sets_compose_with_each_criterion_once(file):
    joined = rubric("customer-reply", file(OWN), required=["brief"])
    assert [
        (each.id, each.weight, each.required) for each in joined.criteria if each.id in ("courteous", "brief")
    ] == [
        ("courteous", 3, False),
        ("brief", 2, True),
    ]


def test_a_version_follows_the_wording_and_not_the_weight(file):
    versions = [
        version_of(rubric(file(text)).criteria[-1])
        for text in (OWN, OWN.replace("2", "5"), OWN.replace("short", "terse"))
    ]
    assert versions[0] == versions[1] != versions[2]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (OWN.replace("    weight: 2\n", ""), "own.yaml:3: weight: Field required"),
        (OWN.replace("weight", "wieght"), "own.yaml:3: Unknown field 'wieght'. Did you mean 'weight'?"),
        (OWN.replace("courtesy", "courtsy"), "own.yaml:1: Unknown set of criteria 'courtsy'"),
        (OWN.replace("courtesy", "own.yaml"), "which includes it"),
        (OWN.replace("It is", "It: is"), "own.yaml:4: mapping values"),
        ("criteria: [&a {id: a, text: a, weight: 1}, *a]", "not an alias"),
        ("- just a list", "has the keys"),
        ("[" * 5000, "own.yaml:1"),
        ("#" * 200_000, "100,000 bytes"),
        (
            "criteria:\n" + "".join(f"- {{id: c{n}, text: t, weight: 1}}\n" for n in range(31)),
            "1 to 30 criteria",
        ),
    ],
    ids=range(10),
)
def test_a_bad_rubric_is_refused_with_its_file_and_line(file, text, fault):
    with pytest.raises(BadTask) as refusal:
        rubric(file(text))
    assert fault in str(refusal.value)
