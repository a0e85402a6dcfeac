import pytest

from deskgym import labels
from deskgym.errors import BadInput
from deskgym.spec.calibration import Label

EXPECTED = [
    Label(text="Hi, Zoë\nBye", criterion="greets", met=True),
    Label(text="No", criterion="thanks", met=False),
]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "labels").write_bytes(content if isinstance(content, bytes) else content.encode())
        return labels.read(tmp_path / "labels")

    return read


@pytest.mark.parametrize(
    "content",
    [
        'text,criterion,met\n"Hi, Zoë\nBye",greets,true\nNo,thanks,false',
        '\ufeffMy labels\r\n\r\nCriterion;Label;Text;By\r\nGreets;YES;"Hi, '
        'Zoë\r\nBye";me\r\n;;;\r\nthanks ;not met;No;me\r\n',
        'text\tcriterion\tmet\tsplit\n"Hi, Zoë\nBye"\tgreets\t1\tTest\nNo\tthanks\t0\t\n',
        '{"text": "Hi, Zoë\\nBye", "criterion": "greets", "met": true}\n\n'
        '{"Text": "No", "criterion": "thanks", "label": "no"}\n',
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(read, content):
    assert read(content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,met\nHi,1", "no header row with the columns text, criterion, met"),
        ("text,criterion,met\nHi,greets,perhaps", "labels:2: met"),
        ("text,criterion,met\nHi, there,greets,1", "labels:2: more cells than columns"),
        ("text,criterion,met\n", "has 0 labels"),
        ('{"text": "a", "criterion": "b", "met": 1}\n[1]', "labels:2: this line is not one JSON object"),
        ("text,criterion,met\nZoë,greets,1".encode("utf-16"), "not in UTF-8"),
    ],
)
def test_a_bad_file_names_its_line_and_cause(read, content, cause):
    with pytest.raises(BadInput, match=cause):
        read(content)
