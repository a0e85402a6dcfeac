"""Rubrics from YAML: sets of weighted criteria, which may include other sets."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from django.conf import settings
from pydantic import ValidationError

from deskgym.spec.base import in_words, unknown
from deskgym.spec.rubric import MAX_CRITERIA, Criterion, Rubric
from graders.validation import BadTask

MAX_BYTES = 100_000
_LINE = object()


class _Loader(yaml.SafeLoader):
    """Remembers where each mapping began."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        return {**super().construct_mapping(node, deep), _LINE: node.start_mark.line + 1}

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(problem="use `include`, not an alias", problem_mark=self.get_mark())
        return super().compose_node(parent, index)


def shared_sets() -> dict[str, Path]:
    return {path.stem: path for path in sorted((settings.FIXTURES / "rubrics").glob("*.yaml"))}


def rubric(*sets: str | Path, required: Sequence[str] = ()) -> Rubric:
    """Join shared sets, by name, and files of your own. A later criterion replaces one with its id."""
    criteria = {each.id: each for name in sets for each in _read(_find(name, Path.cwd(), "rubric"), ())}
    for id in required:
        if id not in criteria:
            raise BadTask(unknown("criterion", id, criteria))
        criteria[id] = criteria[id].model_copy(update={"required": True})
    if not 0 < len(criteria) <= MAX_CRITERIA:
        raise BadTask(f"A rubric has 1 to {MAX_CRITERIA} criteria, and this one has {len(criteria)}.")
    return Rubric(criteria=list(criteria.values()))


@cache
def shared_criteria() -> dict[str, Criterion]:
    return {each.id: each for path in shared_sets().values() for each in _read(path, ())}


def version_of(criterion: Criterion) -> str:
    """Changes with whatever a judge is asked, and not with a weight."""
    asked = criterion.model_dump_json(exclude={"weight", "required"})
    return hashlib.sha256(asked.encode()).hexdigest()[:12]


def _find(name: str | Path, beside: Path, where: str) -> Path:
    if Path(name).suffix:
        return (beside / name).resolve()
    if str(name) not in shared_sets():
        raise BadTask(f"{where}: {unknown('set of criteria', name, shared_sets())}")
    return shared_sets()[str(name)]


def _read(path: Path, including: tuple[Path, ...]) -> list[Criterion]:
    if path in including:
        raise BadTask(f"{including[-1]}:1: it includes {path.name}, which includes it.")
    document = _parse(path)
    where = f"{path}:{document.pop(_LINE)}"
    for key, value in document.items():
        if key not in ("include", "criteria"):
            raise BadTask(f"{where}: {unknown('key', key, ['include', 'criteria'])}")
        if not isinstance(value, list):
            raise BadTask(f"{where}: `{key}` takes a list.")
    found = [
        criterion
        for name in document.get("include", [])
        for criterion in _read(_find(str(name), path.parent, where), (*including, path))
    ]
    for entry in document.get("criteria", []):
        place = f"{path}:{entry.pop(_LINE)}" if isinstance(entry, dict) else where
        try:
            found.append(Criterion.model_validate(entry))
        except ValidationError as error:
            raise BadTask(f"{place}: {in_words(error)}") from None
    return list({criterion.id: criterion for criterion in found}.values())


def _parse(path: Path) -> dict[Any, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadTask(f"{path}:1: a rubric file can be {MAX_BYTES:,} bytes at most.")
        document = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise BadTask(f"{path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        raise BadTask(
            f"{path}:{error.problem_mark.line + 1 if error.problem_mark else 1}: {error.problem}."
        ) from None
    except (yaml.YAMLError, RecursionError):
        raise BadTask(f"{path}:1: this is not YAML in UTF-8, or it is nested too deeply.") from None
    if not isinstance(document, dict):
        raise BadTask(f"{path}:1: a rubric file has the keys `criteria` and `include`.")
    return document
