import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from apps.inbox.addresses import Address, parse


@pytest.mark.parametrize(
    "typed",
    [
        "ann@a.example, bo@b.example",
        "ANN@A.example;bo@b.example;",
        "ann@a.example bo@b.example",
        "ann@a.example\r\n\r\nmailto:bo@b.example",
        '"Lee, Ann" <ann@a.example>, Bo O\'Neil <bo@b.example>, ann@a.example',
    ],
)
def test_a_list_is_read_however_it_was_pasted(typed):
    assert [each.address for each in parse(typed)] == ["ann@a.example", "bo@b.example"]


@pytest.mark.parametrize("typed", ["ann", "ann@", "ann@localhost", "Ann Lee", "Ann <>", "a@b@c.example"])
def test_what_is_no_address_is_kept_and_marked(typed):
    assert [each.valid for each in parse(typed)] == [False]


def test_a_name_with_a_comma_survives_being_written_out():
    ann = Address("ann@a.example", "Lee, Ann")
    assert parse(str(ann)) == [ann]


def test_an_overlong_list_is_refused():
    with pytest.raises(ValidationError, match="longer than"):
        parse("a@b.example," * 2000)


@given(st.text())
def test_no_valid_address_holds_a_line_break(typed):
    assert not any("\n" in str(each) for each in parse(typed) if each.valid)
