"""A family's version: a digest of the code and texts that make its prompt, setup, checks and rubric.

Comments, layout, local names, solutions and other families in the same file are left out.
"""

import ast
import hashlib
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import yaml
from django.conf import settings

from apps.episodes.journal import journalled
from apps.workplace.nature import nature_of
from deskgym.paths import SERVER_ROOT
from graders.judging.rubrics import rubric, shared_sets

DEMONSTRATIONS = frozenset({"solution", "tool_solution", "other_solutions", "near_misses", "computed"})
GRADER = ("graders/*.py", "graders/judging/material.py", "graders/judging/scoring.py")
_NOT_THE_TASK = ("seeds.moves", "seeds.authoring.family", "seeds.authoring.versions")

Place = tuple[str, str]
"""A module, and a name at its top level."""


def version_of(write: Callable[..., Any], parts: Iterable[str] = ()) -> str:
    """`parts` are the versions of the families that a workday joins, or the code of a simulation."""
    captured = inspect.getclosurevars(write).nonlocals
    plain = {name: value for name, value in captured.items() if isinstance(value, str | int | float)}
    return _digest([*sorted(_Reach(write).texts()), repr(plain), *parts, _grader()])[:12]


def version_of_data(texts: Iterable[str]) -> str:
    """For a family that is data."""
    return _digest([*texts, _grader()])[:12]


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def code_of(*patterns: str) -> list[str]:
    paths = sorted(path for pattern in patterns for path in SERVER_ROOT.glob(pattern))
    return [ast.dump(_Essence().visit(ast.parse(path.read_bytes()))) for path in paths]


@cache
def _grader() -> str:
    return _digest([*code_of(*GRADER), *(repr(nature_of(model)) for model in journalled())])


class _Essence(ast.NodeTransformer):
    """Code without what can't change the task."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node.func).endswith("Task"):
            node.keywords = [each for each in node.keywords if each.arg not in DEMONSTRATIONS]
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return self.generic_visit(ast.Assign([node.target], node.value) if node.value else node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.decorator_list = [each for each in node.decorator_list if "family(" not in ast.unparse(each)]
        node.returns = None
        self.generic_visit(node)
        while unused := [each for each in node.body if _only_demonstrates(each, node)]:
            node.body = [each for each in node.body if each not in unused]
        names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
        local = list(dict.fromkeys(name.id for name in names if isinstance(name.ctx, ast.Store)))
        for name in names:
            name.id = f"_{local.index(name.id)}" if name.id in local else name.id
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)


def _only_demonstrates(statement: ast.stmt, function: ast.FunctionDef) -> bool:
    """A local function or list that nothing but a solution used."""
    if isinstance(statement, ast.FunctionDef):
        name = statement.name
    elif isinstance(statement, ast.Assign) and isinstance(statement.value, ast.List | ast.ListComp):
        name = ast.unparse(statement.targets[0])
        if not name.isidentifier() or not _is_actions(statement.value):
            return False
    else:
        return False
    uses = (each for other in function.body if other is not statement for each in ast.walk(other))
    return not any(isinstance(each, ast.Name) and each.id == name for each in uses)


def _is_actions(node: ast.List | ast.ListComp) -> bool:
    """Other lists may plant records as they are made, though nothing reads them."""
    if isinstance(node, ast.ListComp):
        return len(node.generators) > 1 and isinstance(node.elt, ast.Name)
    return all(isinstance(each, ast.Starred) for each in node.elts)


class _Reach:
    """The top-level definitions and the files that a function can reach."""

    def __init__(self, write: Callable[..., Any]) -> None:
        self.home = write.__module__
        self.waiting = [(self.home, write.__qualname__.partition(".")[0]), ("seeds.authoring.world", "World")]
        self.seen: set[Place] = set()
        self.attributes: set[str] = set()
        self.methods: list[tuple[str, ast.FunctionDef]] = []

    def texts(self) -> Iterator[str]:
        while True:
            if self.waiting:
                place = self.waiting.pop()
                if place not in self.seen and self._is_ours(place[0]):
                    self.seen.add(place)
                    yield from self._define(*place)
            elif called := [each for each in self.methods if each[1].name in self.attributes]:
                self.methods.remove(called[0])
                yield from self._read(*called[0])
            else:
                return

    def _is_ours(self, module: str) -> bool:
        return module.partition(".")[0] in ("seeds", self.home.partition(".")[0]) and not module.startswith(
            _NOT_THE_TASK
        )

    def _define(self, module: str, name: str) -> Iterator[str]:
        for node in _definitions(module).get(name, []):
            if isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), sys.modules[module].__package__)
                self.waiting += [(source, a.name) for a in node.names if (a.asname or a.name) == name]
            elif isinstance(node, ast.ClassDef):
                # A method counts once something names it, so that a new one changes no version.
                optional = [each for each in node.body if _is_called_by_name(each)]
                self.methods += [(module, each) for each in optional if isinstance(each, ast.FunctionDef)]
                for each in [*node.bases, *(each for each in node.body if each not in optional)]:
                    yield from self._read(module, each)
            else:
                yield from self._read(module, node)

    def _read(self, module: str, node: ast.AST) -> Iterator[str]:
        dump, places, attributes, strings = _contents(module, node)
        self.waiting += places
        self.attributes |= attributes
        yield dump
        yield from filter(None, (_file(module, text) for text in strings))


def _is_called_by_name(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef) or node.name.startswith("_"):
        return False
    return all(ast.unparse(each).endswith("property") for each in node.decorator_list)


@cache
def _definitions(module: str) -> dict[str, list[ast.stmt]]:
    found: dict[str, list[ast.stmt]] = {}
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.ImportFrom):
            names = [alias.asname or alias.name for alias in node.names]
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names = [node.name]
        else:
            names = [each.id for each in ast.walk(node) if isinstance(each, ast.Name) and _is_stored(each)]
            names += [each.name for each in ast.walk(node) if isinstance(each, ast.FunctionDef)]
        for name in names:
            found.setdefault(name, []).append(node)
    return found


def _is_stored(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store)


@cache
def _contents(module: str, node: ast.AST) -> tuple[str, list[Place], set[str], list[str]]:
    essence = _Essence().visit(deepcopy(node)) or ast.Pass()
    every = list(ast.walk(essence))
    places = [place for each in every for place in _places(module, each)]
    attributes = {each.attr for each in every if isinstance(each, ast.Attribute)}
    strings = [each.value for each in every if isinstance(each, ast.Constant) and isinstance(each.value, str)]
    return ast.dump(essence), places, attributes, sorted(set(strings))


def _places(module: str, node: ast.AST) -> Iterator[Place]:
    if isinstance(node, ast.Name):
        yield module, node.id
    value = _value(module, node)
    if inspect.isclass(value) or inspect.isfunction(value):
        yield value.__module__, value.__qualname__.partition(".")[0]
    elif isinstance(node, ast.Attribute) and isinstance(holder := _value(module, node.value), ModuleType):
        yield holder.__name__, node.attr


def _value(module: str, node: ast.AST) -> object:
    if isinstance(node, ast.Attribute):
        holder = _value(module, node.value)
        return vars(holder).get(node.attr) if isinstance(holder, ModuleType | SimpleNamespace) else None
    return vars(sys.modules[module]).get(node.id) if isinstance(node, ast.Name) else None


@cache
def _file(module: str, name: str) -> str | None:
    """What a string stands for, if it names a rubric, a policy, a stock of texts or a file nearby."""
    if name in shared_sets():
        return rubric(name).model_dump_json()
    if len(name) > 100 or not name.replace("/", "").isprintable() or not name.strip("./"):
        return None
    beside = Path(inspect.getfile(sys.modules[module])).parent / name
    for path in (settings.FIXTURES / "policies" / f"{name}.md", settings.FIXTURES / f"{name}.yaml", beside):
        if not Path(name).is_absolute() and path.is_file():
            content = path.read_bytes()
            return repr(yaml.load(content, yaml.CSafeLoader) if path.suffix == ".yaml" else content)
    return None
