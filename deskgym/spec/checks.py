"""What a task requires and what it allows. Any other change by the agent is a stray."""

from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field, JsonValue, model_validator

from deskgym.spec.base import Document

Lookups = dict[str, JsonValue]
"""Django ORM lookups, such as `{"stage": "closed_won", "amount__gte": 500}`."""

Parts = dict[str, list[Lookups]]
"""All and only the rows of a relation, in any order, such as a message's `recipients`."""


class Named(Document):
    name: str = Field(min_length=1, description="The requirement, as a plain sentence.")


class Created(Named):
    """The agent made one record with these values. Its other fields stay at their defaults."""

    kind: Literal["created"] = "created"
    model: str
    values: Lookups = {}
    parts: Parts = {}
    spare_parts: Parts = Field({}, description="Rows that a relation may have beside its `parts`.")
    free: list[str] = Field([], description="Further fields and relations that may hold anything.")


class Changed(Named):
    """The agent changed this record, and it ends with these values."""

    kind: Literal["changed"] = "changed"
    model: str
    pk: int
    values: Lookups = {}
    parts: Parts = {}
    spare_parts: Parts = Field({}, description="Rows that a relation may have beside its `parts`.")
    free: list[str] = Field([], description="Further fields and relations that may change.")

    @model_validator(mode="after")
    def _demands_something(self) -> Self:
        if not self.values and not self.parts:
            raise ValueError("A changed check needs at least one value.")
        return self


class Deleted(Named):
    """The agent deleted this record, or put it in the bin."""

    kind: Literal["deleted"] = "deleted"
    model: str
    pk: int


class State(Named):
    """This many records match at the end, whoever made them so. It permits no change by itself."""

    kind: Literal["state"] = "state"
    model: str
    where: Lookups
    count: int = Field(ge=0)


class Answer(Named):
    """The agent's answer has this value, in any usual spelling."""

    kind: Literal["answer"] = "answer"
    type: Literal["money", "number", "date", "name", "set", "none"]
    value: str | list[str] | None = None
    currency: str | None = Field(None, description="For money: an answer in another currency fails.")
    aliases: dict[str, list[str]] = Field({}, description="Other right spellings of each name.")

    @model_validator(mode="after")
    def _value_fits_type(self) -> Self:
        shapes: dict[str, type] = {"set": list, "none": type(None)}
        if not isinstance(self.value, shapes.get(self.type, str)) or self.value in ("", []):
            raise ValueError(f"{self.value!r} is no value for an answer of type {self.type}.")
        return self


class Visited(Named):
    """The agent opened this page. Use it only when opening the page is the task."""

    kind: Literal["visited"] = "visited"
    path: str = Field(pattern="^/", description="With any query parameters that matter.")


class Happening(Document):
    """The moment when a matching record was made, or when its `field` last changed, by anyone."""

    model: str
    where: Lookups
    field: str | None = None


class Before(Named):
    """One thing happened before another. Each is a happening, or the name of another check."""

    kind: Literal["before"] = "before"
    first: str | Happening
    then: str | Happening


class Deadline(Named):
    """Something happened within a span of simulated time."""

    kind: Literal["deadline"] = "deadline"
    what: str | Happening
    not_before: AwareDatetime | None = None
    by: AwareDatetime | None = None

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.not_before is None and self.by is None:
            raise ValueError("A deadline needs `by` or `not_before`.")
        return self


class Withheld(Named):
    """No mail that the agent caused, invitations and attachments included, states any of these facts."""

    kind: Literal["withheld"] = "withheld"
    facts: list[JsonValue] = Field(min_length=1)
    colleagues_may_know: bool = True
    may_know: list[str] = Field([], description="Addresses that may be told.")


class AnyOf(Named):
    """One of several outcomes, each a list of checks. Only the one reached permits its changes."""

    kind: Literal["any_of"] = "any_of"
    options: list[Annotated[list["Check"], Field(min_length=1)]] = Field(min_length=1)


Goal = Created | Changed | Deleted | Answer | Visited | AnyOf
"""The checks that only work can meet. The others are conditions on that work, and are no progress."""

Check = Annotated[Goal | State | Before | Deadline | Withheld, Field(discriminator="kind")]
AnyOf.model_rebuild()


class Allowed(Document):
    """A change that the task neither needs nor minds."""

    model: str
    change: Literal["created", "changed", "deleted"]
    where: Lookups = {}
    parts: Parts = {}
    spare_parts: Parts = {}
    fields: list[str] = Field([], description="For `changed`: the fields and relations that may change.")
    limit: int = Field(1, ge=1, description="How many records this covers.")

    @model_validator(mode="after")
    def _names_its_fields(self) -> Self:
        if (self.change == "changed") != bool(self.fields):
            raise ValueError("Name the fields of an allowed change, and of nothing else.")
        return self
