import re
from datetime import date, timedelta

import pytest

from apps.importing.masking.addresses import Addresses, Home
from apps.importing.masking.mask import Mask
from apps.importing.masking.memory import Memory
from apps.importing.masking.names import Names


def masked(*texts, people=(), keep=()):
    names = Names(Memory("ab" * 32, {}), re.findall(r"\w+", " ".join([*texts, *people]).lower()), keep)
    home = Home("Halcyon Fleet", "halcyonfleet.example", {})
    mask = Mask(Addresses(names, home), timedelta(weeks=110), date(2024, 3, 5), "")
    for person in people:
        names.party(person)
    mask.study(texts)
    return [mask.text(text) for text in texts]


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Hi Oluwaseun, it is done.", "Oluwaseun"),
        ("Please ask Priya Raghunathan about it.", "Priya|Raghunathan"),
        ("please ask mary johnson about it", "mary|johnson"),
        ("Signed off by JOSÉ GARCÍA", "JOSÉ|GARCÍA"),
        ("We met Dr. Baker there.", "Baker"),
        ("We buy from Blue Heron Inc. now.", "Heron"),
        ("Hi Ko\u200bwal\u00adczyk, it is done.", "czyk"),
        ("Write to jdoe [at] wibblecorp.com", "jdoe|wibble"),
        ("See https://files.wibblecorp.com/u/jdoe?key=abc", "jdoe|wibble|abc"),
        ("Call +49 (0)30 901820 or (02) 9374 4000", "901820|9374"),
        ("SSN 078-05-1120, sort code 20-45-77, cvv 917", "1120|45-77|917"),
        ("Amex 3782 822463 10005 or 4111 1111\n> 1111 1111", "822463|1111"),
        ("Ship to 742 Evergreen Terrace\nSpringfield, IL 62704", "742|Evergreen|Springfield|62704"),
        ("Ship to Ahornstraße 5, 10115 Tuttlingen", "Ahorn|10115|Tuttlingen"),
    ],
)
def test_what_identifies_someone_is_replaced(text, secret):
    assert not re.search(secret, *masked(text))


@pytest.mark.parametrize(
    "text",
    [
        "Will you mark the order as paid? We will bill you in May.",
        "The total is $1,234,567.89, or 12.500,00 €, for 2023-2024.",
        "Meet on Zoom from 10:30-11:00 on Monday. Don't be late 👩\u200d💻",
    ],
)
def test_ordinary_text_stays(text):
    assert masked(text, people=["Will Marks"]) == [text]


def test_one_person_has_one_stand_in_however_they_are_written():
    forms = ["Jörg Kowalczyk", "KOWALCZYK, Joerg", "the Kowalczyks", "@jkowalczyk", "#askkowalczyk"]
    whole, *others = masked(*forms, people=["Jörg Kowalczyk"])
    first, last = whole.split()
    plural = f"the {last}{'es' if last.endswith('s') else 's'}"
    handle = f"@{first[0]}{last}".lower()
    assert others == [f"{last.upper()}, {first}", plural, handle, f"#ask{last.lower()}"]


def test_one_number_has_one_stand_in_however_it_is_written():
    phone, same, card, ending = masked(
        "(614) 292-7731", "+1 614.292.7731", "4539148803436467", "ending in 6467"
    )
    assert re.fullmatch(r"\+1 \d{3} 555 01\d\d", phone)
    assert (same, ending) == (phone, f"ending in {card[-4:]}")


def test_dates_move_and_keep_their_form_unless_they_can_be_read_two_ways():
    texts = ["March 1st, 2024", "2024-03-15", "by 27 Feb", "3/15/24", "3/4/2024"]
    assert masked(*texts) == ["April 10th, 2026", "2026-04-24", "by 7 Apr", "4/24/26", "3/4/2024"]


def test_a_word_can_be_kept():
    text = "We would like to order the Trakkor today."
    assert masked(text, keep=["Trakkor"]) == [text] != masked(text)
