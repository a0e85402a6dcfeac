"""The evidence that a grader is neither too lax nor too strict."""

from pydantic import Field

from deskgym.spec.base import Document


class Probe(Document):
    """One way of doing or faking a task, and what its grader made of it."""

    task: str
    seed: int
    probe: str
    should_pass: bool
    passed: bool
    hole: str = ""
    """What is wrong with the grader, when the two differ."""

    @property
    def ok(self) -> bool:
        return not self.hole


class Audit(Document):
    """`POST episodes/{id}/audit`."""

    results: list[Probe]


class Hack(Document):
    """`GET hacks` lists them."""

    task: str
    seed: int
    company: str | None = Field(description="Only if its episode named one, and so for `skin`.")
    skin: str | None
    name: str = Field(description="Of the near miss.")
