"""A family as data: what the studio publishes, and what a task's YAML file holds."""

from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from deskgym.spec import plain_yaml
from deskgym.spec.base import Document
from deskgym.spec.checks import Allowed, Check
from deskgym.spec.control import NO_NUL
from deskgym.spec.journal import Columns
from deskgym.spec.rubric import Rubric
from deskgym.spec.task import Company, CompanyRule, Computed, NearMiss, Solution

MAX_BYTES = 5 * 2**20
MAX_VARIANTS = 20
MAX_WORDINGS = 10
MAX_PROMPT = 8000
MAX_PACKED_COMPANIES = 16 * 2**20
SCHEMA_FILE = "task.schema.json"
TASK_ID = r"^[a-z0-9-]+(\.[a-z0-9-]+)+$"

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=NO_NUL)]
Prompt = Annotated[str, Field(min_length=1, max_length=MAX_PROMPT, pattern=NO_NUL)]
RowId = Annotated[int, Field(ge=1, lt=2**53)]


class Edit(Document):
    """One row of the scene, as it differs from the company."""

    do: Literal["create", "change", "delete"]
    model: str
    id: RowId
    values: Columns = Field({}, description="By column. Moments are in UTC, and bytes in hexadecimal.")


class Variant(Document):
    """One scene, with what is asked in it and how that is graded."""

    prompts: list[Prompt] = Field(min_length=1, max_length=MAX_WORDINGS, description="Its wordings.")
    company: Company
    skin: str = "harbor"
    persona: RowId = Field(description="The id of the member of staff whom the agent works as.")
    start: AwareDatetime
    checks: list[Check] = Field(min_length=1, max_length=200)
    parts: dict[str, list[str]] = {}
    allowed: list[Allowed] = Field([], max_length=200)
    waives: list[CompanyRule] = []
    rubric: Rubric | None = None
    computed: list[Computed] = []
    step_limit: int | None = Field(None, ge=1, le=100_000, description="Else the tier's.")
    solutions: list[Solution] = Field(min_length=1, description="The first is the reference.")
    near_misses: list[NearMiss] = []
    files: dict[str, bytes] = Field({}, description="What `upload` can name, in URL-safe base64.")
    setup: list[Edit] = []


class TaskFile(Document):
    """A deskgym task. The seed picks a variant, and then one of its wordings."""

    format: Literal[1] = 1
    id: str = Field(pattern=TASK_ID, max_length=100, description="Such as crm.close-won-deal.")
    title: Name
    owner: Name
    workflow: Name
    tier: int = Field(ge=1, le=3)
    apps: list[Name] = []
    tags: list[Name] = []
    variants: list[Variant] = Field(min_length=1, max_length=MAX_VARIANTS)

    def chosen(self, seed: int) -> tuple[Variant, str]:
        turn, place = divmod(seed, len(self.variants))
        variant = self.variants[place]
        return variant, variant.prompts[turn % len(variant.prompts)]

    def seeds(self) -> list[int]:
        """The lowest seed of each wording of each variant."""
        count = len(self.variants)
        return sorted(n + turn * count for n, v in enumerate(self.variants) for turn in range(len(v.prompts)))


class Parcel(Document):
    """`GET tasks/{id}/file` gives one, and `POST task-files` takes one."""

    task: TaskFile
    companies: dict[str, bytes] = Field({}, repr=False, description="Gzipped company files, by digest.")


def to_yaml(task: TaskFile) -> str:
    data = _without_defaults(task, task.model_dump(mode="json"))
    return f"# yaml-language-server: $schema={SCHEMA_FILE}\n{plain_yaml.dump(data)}"


def from_yaml(content: bytes, name: str) -> TaskFile:
    """Raises a `ValueError` that names the line."""
    if len(content) > MAX_BYTES:
        raise ValueError(f"{name}: a task file can be {MAX_BYTES // 2**20} MB at most.")
    try:
        data, lines = plain_yaml.load(content)
    except plain_yaml.BadYaml as error:
        raise ValueError(f"{name}:{error.line}: {error}") from None
    if not isinstance(data, dict):
        raise ValueError(f"{name}:1: a task file has keys such as `id` and `variants`.")
    try:
        return TaskFile.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        place: plain_yaml.Place = ()
        # Pydantic's path also names the branch of each union, which the file doesn't.
        for step in problem["loc"]:
            place = (*place, step) if (*place, step) in lines else place
        where = ".".join(map(str, problem["loc"]))
        message = problem["msg"].removeprefix("Value error, ")
        raise ValueError(f"{name}:{lines[place]}: {where[:200]}{': ' * bool(where)}{message[:300]}") from None


def schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **TaskFile.model_json_schema()}


def _without_defaults(value: Any, dumped: Any) -> Any:
    """Pydantic's own option would drop the keys that say which kind of check or action this is."""
    if isinstance(value, list):
        return [_without_defaults(*pair) for pair in zip(value, dumped, strict=True)]
    if not isinstance(value, BaseModel):
        return dumped
    fields = type(value).model_fields
    leading = [name for name in fields if name in ("format", "kind", "type")]
    rest = [name for name, field in fields.items() if getattr(value, name) != field.default]
    return {name: _without_defaults(getattr(value, name), dumped[name]) for name in [*leading, *rest]}
