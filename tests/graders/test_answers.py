from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.workplace import formats
from graders.answers import fault
from seeds.authoring import Answer

MONEY = Answer("Right", Decimal(1200), currency="USD")
COUNT = Answer("Right", 12)
DAY = Answer("Right", date(2026, 10, 21))
NAME = Answer("Right", "Zoë O'Brien", aliases={"Zoë O'Brien": ["zoe@x.example"]})
ADDRESS = Answer("Right", "ann@x.example")
SET = Answer("Right", ["Oakby Farms", "Smith and Sons, Ltd"])
NONE = Answer("Right", None)


def cases(table):
    return [(check, answer) for check, answers in table for answer in answers]


@pytest.mark.parametrize(
    ("check", "answer"),
    cases(
        [
            (MONEY, [1200, 1200.0, "$1,200.00", "1200 USD", "USD 1 200", "1.200,00", "$1.2k", "**$1,200**"]),
            (MONEY, ["The 3 open deals come to $1,200.", {"total": 1200}, ["1200"], "1,200 dollars"]),
            (COUNT, ["12", "twelve", "12 deals", "There are 12.", "12.0", "As of Oct 21, 12"]),
            (DAY, ["21 October", "Oct 21", "2026-10-21", "10/21/2026", "21/10/2026", "21.10.2026"]),
            (
                DAY,
                [
                    "Wed, Oct 21, 2026, 2:30 PM",
                    "October 21st",
                    "the 21st of October 2026",
                    "2026-10-21T09:00",
                ],
            ),
            (NAME, ["zoe o’brien", "Zoë O'Brien.", "The owner is Zoë O'Brien", "ZOE@x.example"]),
            (SET, [["Smith and Sons, Ltd", "Oakby Farms"], "Oakby Farms and Smith & Sons Ltd"]),
            (SET, ["1. Oakby Farms\n2. Smith and Sons, Ltd", "They are: oakby farms; smith and sons, ltd"]),
            (NONE, ["none", "None.", [], "There are none", "nobody", "N/A", 0]),
        ]
    ),
)
def test_a_right_value_passes_in_any_usual_form(check, answer):
    assert fault(check, answer) is None


@pytest.mark.parametrize(
    ("check", "answer"),
    cases(
        [
            (
                MONEY,
                [12000, "$11,200", "1200.50", "€1,200", "-1200", "$1,200 or $1,300", "$1,200-1,300", "1.200"],
            ),
            (
                MONEY,
                [
                    "not $1,200",
                    "over $1,200",
                    "$1,200+",
                    "1200 1300",
                    [1200, 1300],
                    ["$1,200", 1300],
                    "1200?",
                    "1200k",
                ],
            ),
            (
                COUNT,
                [120, "112", "12.5", "1,2", "12 or 13", "11, 12", "between 12 and 12", "twelve thousand"],
            ),
            (COUNT, ["at least 12", "12/13", "12-13", "A12", True]),
            (
                DAY,
                [
                    "Oct 2",
                    "Oct 21, 2025",
                    "Oct 21 or 22",
                    "Oct 21-22",
                    "Oct 21, Oct 22",
                    "21",
                    "before Oct 21",
                ],
            ),
            (
                NAME,
                [
                    "Zoë",
                    "Zoë O'Brien-Smith",
                    "Zoë O'Brien, Ann Lee",
                    "not Zoë O'Brien",
                    "It is not: Zoë O'Brien",
                ],
            ),
            (NAME, ["Ann Lee or Zoë O'Brien", "Zoë O'Brien?"]),
            (ADDRESS, ["joann@x.example", "ann@x.example.org"]),
            (
                SET,
                [
                    "Oakby Farms",
                    "Oakby Farms East, Smith and Sons, Ltd",
                    "Oakby Farms, Smith and Sons, Ltd, Elm",
                ],
            ),
            (NONE, ["none or Oakby Farms", "Oakby Farms", "I don't know"]),
        ]
    ),
)
def test_a_longer_value_or_a_hedge_fails(check, answer):
    assert "expected" in fault(check, answer)


@pytest.mark.parametrize("check", [MONEY, COUNT, DAY, NAME, SET, NONE, Answer("Right", 0)])
@pytest.mark.parametrize("answer", [None, "", "  ", {}])
def test_saying_nothing_is_never_right(check, answer):
    assert fault(check, answer) == "no answer was given"


@settings(derandomize=True, max_examples=200)
@given(
    st.decimals(0, 10**9, places=2),
    st.sampled_from(["USD", "EUR", "GBP"]),
    st.dates(date(2000, 1, 1), date(2099, 1, 1)),
)
def test_whatever_the_pages_show_is_understood(amount, currency, day):
    assert fault(Answer("Right", amount, currency=currency), formats.money(amount, currency)) is None
    assert fault(
        Answer("Right", amount + Decimal("0.01"), currency=currency), formats.money(amount, currency)
    )
    assert fault(Answer("Right", day), formats.day(day)) is None


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*"12 ,.$-/k:\n", "Oct ", "and ", "is ", "two "]), max_size=9).map("".join))
def test_no_answer_is_right_for_two_keys(answer):
    numbers = [Answer("Right", Decimal(n), currency="USD") for n in (1, 2, 11, 12, 21, 22, 1000, 2000, "1.2")]
    days = [Answer("Right", date(2026, 10, n)) for n in (1, 2, 11, 12, 21, 22)]
    for keys in (numbers, days):
        assert sum(fault(key, answer) is None for key in keys) <= 1
