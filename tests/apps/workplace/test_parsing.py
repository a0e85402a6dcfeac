from datetime import date, time
from decimal import Decimal

import pytest

from apps.workplace.objects.periods import span
from apps.workplace.parsing import parse_address, parse_amount, parse_date, parse_time, split_addresses
from apps.workplace.skins import SKINS

TODAY = date(2026, 4, 14)


@pytest.mark.parametrize(
    "text",
    ["2026-04-15", "4/15/2026", "15/4/26", "Apr 15, 2026", " 15th April ", "Wed, April 15", "Tomorrow"],
)
def test_a_date_is_read_as_people_write_it(text):
    assert parse_date(text, TODAY) == date(2026, 4, 15)


@pytest.mark.parametrize(
    "text", ["April", "15", "friday", "2026-13-01", "Feb 30", "1/1/0001", "9" * 50, "soon"]
)
def test_a_date_that_is_incomplete_or_impossible_is_refused(text):
    with pytest.raises(ValueError, match="Enter a date such as Apr 14, 2026"):
        parse_date(text, TODAY)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("2:30 p.m.", time(14, 30)),
        ("1430", time(14, 30)),
        ("12am", time(0)),
        ("noon", time(12)),
        ("9", time(9)),
    ],
)
def test_a_time_is_read_on_either_clock(text, read):
    assert parse_time(text) == read


@pytest.mark.parametrize("text", ["$12,500.00", "12.500,00 €", "12 500", "12\u202f500", "12.5k", "USD 12500"])
def test_an_amount_is_read_with_its_symbols_and_separators(text):
    assert parse_amount(text) == Decimal(12500)


@pytest.mark.parametrize(
    ("parse", "text"),
    [(parse_amount, t) for t in ("1,2,3", "NaN", "1e9", "12 or 13", "9" * 100)]
    + [(parse_time, t) for t in ("25:00", "13pm", "9:75")]
    + [(parse_address, t) for t in ("ann", "ann@", "a@b.example, c@d.example")],
)
def test_what_is_no_value_is_refused_in_words(parse, text):
    with pytest.raises(ValueError, match=r"Enter a|not an email address"):
        parse(text)


def test_pasted_addresses_are_split_however_they_were_joined():
    pasted = '"Lee, Ann" <ann@a.example>; bo@b.example cy@c.example,\nmailto:di@d.example,'
    assert split_addresses(pasted) == ["ann@a.example", "bo@b.example", "cy@c.example", "di@d.example"]


@pytest.mark.parametrize(
    ("period", "first", "last"),
    [
        ("this_week", "2026-04-13", "2026-04-19"),
        ("last_month", "2026-03-01", "2026-03-31"),
        ("next_quarter", "2026-07-01", "2026-09-30"),
        ("last_year", "2025-01-01", "2025-12-31"),
        ("last_7_days", "2026-04-08", "2026-04-14"),
        ("yesterday", "2026-04-13", "2026-04-13"),
    ],
)
def test_a_relative_date_spans_whole_days(period, first, last):
    assert tuple(map(str, span(period, TODAY))) == (first, last)


def test_the_verb_is_not_renamed():
    assert (
        SKINS["slate"].words("Deal with it: the deal with Acme") == "Deal with it: the opportunity with Acme"
    )


def test_skins_differ_in_words_and_in_field_order():
    assert (
        SKINS["slate"].words("Deals: lose a deal, ideally") == "Opportunities: lose an opportunity, ideally"
    )
    orders = {"".join(skin.arrange("abcdefgh")) for skin in SKINS.values()}
    assert len(orders) == 4
    assert {"".join(sorted(order)) for order in orders} == {"abcdefgh"}
