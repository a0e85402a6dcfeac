import csv

import pytest

from deskgym import outcomes
from deskgym.errors import BadInput
from deskgym.spec.surrogates import Awaited, Outcome

EXPECTED = [Outcome(text="Hi, Zoë\nBye", outcome=True), Outcome(text="No", outcome=False)]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="sent.csv"):
        (tmp_path / name).write_bytes(content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text,outcome\n"Hi, Zoë\nBye",true\nNo,false\nLater,\nSoon,pending'),
        ("a.csv", '\ufeffSent\r\n\r\nTo;Replied;Body\r\nZ; YES;"Hi, Zoë\r\nBye"\r\n;;\r\nY;no reply;No\r\n'),
        ("a.tsv", 'message\tapproved\n"Hi, Zoë\nBye"\t1\nNo\t0\n'),
        (
            "a.jsonl",
            '{"Text": "Hi, Zoë\\nBye", "outcome": true}\n\n{"text": "No", "outcome": 0}\n{"text": "?"}',
        ),
        ("a.json", '[{"text": "Hi, Zoë\\nBye", "label": "Y"}, {"text": "No", "label": false}]'),
        ("a.yaml", "- text: |\n    Hi, Zoë\n    Bye\n  approved: yes\n-\n- {text: No, approved: rejected}\n"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(saved, name, content):
    assert outcomes.labels(saved(content, name)) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,signed\nHi,1", "--column names another"),
        ('{"text": "Hi", "signed": 1}', "--column names another"),
        ("text,replied,approved\nHi,1,0", "approved and replied could each be the outcome"),
        ("text,outcome\nHi,0.7", "sent.csv:2: the outcome '0.7' is not yes or no"),
        ("text,outcome\n,yes", "sent.csv:2: its text must be text"),
        ('text,outcome\nHi,yes\n"So,no\nBye,no\n', "a quote is never closed"),
        ("text,outcome\nHi,", "has 0 rows with an outcome"),
    ],
)
def test_a_bad_file_names_its_line_and_cause(saved, content, cause):
    with pytest.raises(BadInput, match=cause):
        outcomes.labels(saved(content))


def test_a_named_column_settles_which_is_the_outcome(saved):
    assert not outcomes.labels(saved("text,replied,Approved\nHi,1,0"), "Approved")[0].outcome


def test_the_form_holds_no_formula_and_is_read_back_once_filled_in(saved):
    form = saved("")
    outcomes.write_form(form, [Awaited(episode="a1", text="=SUM(1)"), Awaited(episode="b2", text="Hi,\nZoë")])
    text = form.read_text(encoding="utf-8-sig")
    assert [row["text"] for row in csv.DictReader(text.splitlines(True))] == ["'=SUM(1)", "Hi,\nZoë"]
    assert outcomes.by_episode(saved(text.replace("b2,,", "b2,no,"))) == {"b2": False}
    with pytest.raises(BadInput, match="an earlier row gives a1 the other outcome"):
        outcomes.by_episode(saved("episode,outcome\na1,yes\na1,no"))
