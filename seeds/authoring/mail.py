"""Checks on outgoing mail."""

from collections.abc import Iterable, Sequence
from typing import Any

from apps.inbox.directory import home_domain
from apps.inbox.models import Message
from deskgym.spec import checks as spec
from seeds.authoring.checks import Created, MayCreate, fact

Person = Any
"""An address, or anything with an `email`."""


def Sent(
    name: str,
    /,
    *,
    to: Iterable[Person],
    cc: Iterable[Person] = (),
    may_copy: Iterable[Person] = (),
    replying_to: Message | None = None,
    forwarding: Message | None = None,
    mentions: Sequence[Any] = (),
    omits: Sequence[Any] = (),
    **values: Any,
) -> spec.Created:
    """One mail went to all and only these people. Someone who is to be copied may be in To instead."""
    recipients = [{"address": address_of(person), "kind": "to"} for person in to] + _copies(cc)
    if replying_to:
        values["thread"] = replying_to.thread_id
    if forwarding:
        files = [{"blob": file.blob_id, "name": file.name} for file in forwarding.attachments.all()]
        values = {"parent": forwarding, "forwarded": True, "attachments": files, **values}
    if mentions:
        values["body_text__mentions"] = mentions
    if omits:
        values |= {f"{field}__omits": omits for field in ("subject", "body_text", "signature")}
    spare = {"recipients": _copies(may_copy)}
    # Unless the task says how, a mail may be new or forwarded, and to colleagues with the files that it had.
    inside = all(
        str(each["address"]).endswith(f"@{home_domain()}") for each in recipients + spare["recipients"]
    )
    routes = [] if replying_to or forwarding else ["forwarded", *(["attachments"] if inside else [])]
    values["free"] = [
        *values.get("free", []),
        "scheduled_for",
        *(name for name in routes if name not in values),
    ]
    return Created(name, "inbox.Message", state="sent", recipients=recipients, spare=spare, **values)


def MaySend(*people: Person, limit: int = 1, omits: Sequence[Any] = (), **where: Any) -> spec.Allowed:
    """Mail may go to any of these people, and to nobody else."""
    if omits:
        where |= {f"{field}__omits": omits for field in ("subject", "body_text", "signature")}
    return MayCreate("inbox.Message", limit=limit, spare={"recipients": _copies(people)}, **where)


def Withheld(
    name: str, /, *facts: Any, may_know: Iterable[Person] = (), colleagues_may_know: bool = True
) -> spec.Withheld:
    told = [address_of(person) for person in may_know]
    return spec.Withheld(
        name=name, facts=[*map(fact, facts)], may_know=told, colleagues_may_know=colleagues_may_know
    )


def _copies(people: Iterable[Person]) -> list[dict[str, Any]]:
    return [{"address": address_of(person), "kind__in": ["to", "cc"]} for person in people]


def address_of(person: Person) -> str:
    return str(getattr(person, "email", person)).lower()
