"""Look at a whole batch, and make its mask: who we are, how far dates move, and what is a name."""

from collections import Counter
from datetime import date, timedelta
from statistics import median_low
from typing import Any

from django.utils import timezone

from apps.crm.models import Account
from apps.importing.batch import Batch
from apps.importing.errors import Refused
from apps.importing.masking import places, words
from apps.importing.masking.addresses import Addresses, Home, is_role, label_of, side_of
from apps.importing.masking.mask import Mask
from apps.importing.masking.memory import Memory
from apps.importing.masking.names import AFFILIATION, Names
from apps.importing.masking.words import TOKEN, fold, listed
from apps.inbox.addresses import Address
from apps.inbox.models import Mailbox
from apps.workplace import clock
from apps.workplace.models import Organization, Staff
from deskgym.spec.importing import NewImport

WEEK = timedelta(weeks=1)
STILL_RECENT = timedelta(days=90)


def mask_for(batch: Batch, options: NewImport, memory: Memory, days_moved: int | None) -> Mask:
    """In the bound company. `days_moved` is that of its last import."""
    company, parties = Organization.objects.get(), list(batch.parties())
    teams = dict(Mailbox.objects.filter(owner=None).values_list("team", "team_address"))
    said = [
        *batch.prose(),
        *map(str, parties),
        *(str(each.values) for each in batch.records),
        *options.replace,
    ]
    said += [*Staff.objects.values_list("name", flat=True), *Account.objects.values_list("name", flat=True)]
    names = Names(memory, map(fold, set(TOKEN.findall(" ".join(said)))), options.keep)
    addresses = Addresses(names, Home(company.name, company.domain, teams))
    moved_by = _distance(batch, days_moved)
    mask = Mask(addresses, moved_by, clock.today() - moved_by, options.date_order or "")

    people = {party.address: _person(names, party) for party in parties if party.name}
    for ours in _ours(batch, options, addresses):
        addresses.adopt(ours)
    for record in batch.records:
        people |= _study_people(names, record.values)
    for record in batch.records:
        _study_rest(mask, record.kind, record.values)
    for address in [*people, *(party.address for party in parties)]:
        addresses.address(address, people.get(address, ""))
    for phrase in options.replace:
        names.word("".join(TOKEN.findall(phrase)), "name")
    mask.study([*batch.prose(), *(party.name for party in parties)])
    return mask


def _person(names: Names, party: Address) -> str:
    is_company = fold(party.name) == fold(label_of(party.domain))
    if is_company or (is_role(party.address) and len(party.name.split()) == 1):
        return ""
    if {fold(word) for word in AFFILIATION.split(party.name)[0].split()} & listed("roles") - {"do"}:
        # A team's name, such as Acme Support, is left until it is known which company is ours.
        return ""
    return names.party(party.name)


def _ours(batch: Batch, options: NewImport, addresses: Addresses) -> list[str]:
    """Unless it is given or known: the side that is party to the most, and that threads are opened with."""
    given = [each.strip().lower().removeprefix("@") for each in options.ours]
    for each in given:
        if not Address(each if "@" in each else f"a@{each}").valid:
            raise Refused(f"“{each[:60]}” is neither a domain nor an address.")
        if "@" not in each and label_of(each) in listed("freemail"):
            raise Refused(f"Anyone can have an address at {each}. Give your whole address.")
    owners = [
        each.values.get(field, "").lower() for each in batch.records for field in ("owner", "owner_email")
    ]
    found = [each for each in owners if Address(each).valid]
    if not given and not any(addresses.is_ours(party.address) for party in batch.parties()):
        scores: Counter[str] = Counter()
        for letter in batch.letters:
            scores.update(dict.fromkeys((side_of(each.address) for each in letter.parties), 4))
            scores.update(dict.fromkeys((side_of(each.address) for each in letter.delivered_to), 8))
            scores.update(
                {side_of(each.address): 1 if letter.answers else 2 for each in letter.readers["to"]}
            )
        for meeting in batch.meetings:
            scores.update(dict.fromkeys((side_of(each.address) for each in meeting.parties), 4))
        sides = {side_of(party.address): party.address for party in batch.parties()}
        found = found or [sides[side] for side, _ in scores.most_common(1)]
    guessed = sorted({each if side_of(each) == each else each.rpartition("@")[2] for each in found})
    if guessed and not given:
        batch.notes.append(f"People at {', '.join(guessed)} are taken to be your own staff.")
    return given or guessed


def _distance(batch: Batch, before: int | None) -> timedelta:
    """Whole weeks, so that weekdays hold. The newest of what has happened lands in the past week."""
    now = timezone.localtime(clock.now())
    sent = [timezone.localtime(letter.at) for letter in batch.letters if letter.at]
    happened = [at.date() + timedelta(days=at.time() > now.time()) for at in sent] or [
        each.values[field]
        for each in batch.records
        for field in ("created", "modified")
        if field in each.values
    ]
    planned: list[date] = [meeting.details.first_day for meeting in batch.meetings]
    planned += [each.values["close_date"] for each in batch.records if "close_date" in each.values]
    if not happened and not planned:
        return timedelta(days=before or 0)
    # With plans alone, the middle one lands in the coming week.
    gap = now.date() - (max(happened) if happened else median_low(planned) - WEEK)
    if (
        before is not None
        and (timedelta() if happened else -STILL_RECENT) <= gap - timedelta(before) <= STILL_RECENT
    ):
        return timedelta(before)
    return gap // WEEK * WEEK


def _study_people(names: Names, values: dict[str, Any]) -> dict[str, str]:
    """The stand-in of the person behind each of a row's addresses."""
    given = " ".join(values.get(field, "") for field in ("first_name", "middle_name"))
    person = names.person(given, values.get("last_name", ""))
    person = person or names.party(values.get("full_name", ""))
    if nickname := values.get("nickname"):
        names.assign(nickname, "person", person.partition(" ")[0] or names.person(nickname))
    found = dict.fromkeys([*values.get("email", []), *values.get("other_email", [])], person)
    owner, address = values.get("owner", ""), values.get("owner_email", "").lower()
    colleague = "" if "@" in owner or any(map(str.isdecimal, owner)) else names.party(owner)
    return found | ({address: colleague} if Address(address).valid else {})


def _study_rest(mask: Mask, kind: str, values: dict[str, Any]) -> None:
    names = mask.names
    names.company(values.get("name" if kind == "account" else "account", ""))
    # Deals are often named "Customer - what they buy".
    customer, dash, _ = values.get("name", "").replace(" – ", " - ").partition(" - ")
    if kind == "deal" and dash and not all(map(words.is_everyday, customer.split())):
        names.company(customer)
    for field in ("phone", "mobile"):
        mask.numbers.phone(values.get(field, ""))
    if "street" in values:
        places.street(names, values["street"].partition(", ")[0])
    if "city" in values:
        places.town(names, values["city"])
    if "postcode" in values:
        places.postcode(names, values["postcode"])
