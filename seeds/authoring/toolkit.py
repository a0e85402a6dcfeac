"""The factories, moves and shipped families, for families that live outside the project."""

import importlib
import pkgutil
from types import ModuleType, SimpleNamespace

from factory.base import Factory

import seeds.factories
import seeds.moves
from deskgym.spec.base import unknown
from graders.rows import model_of as model
from seeds import families
from seeds.authoring.family import Family

__all__ = ["factories", "model", "moves", "shipped"]


def _modules(package: ModuleType) -> dict[str, ModuleType]:
    names = (found.name for found in pkgutil.iter_modules(package.__path__))
    return {name: importlib.import_module(f"{package.__name__}.{name}") for name in names}


def shipped(id: str) -> Family:
    names = (each.name for each in pkgutil.walk_packages(families.__path__, f"{families.__name__}."))
    members = (member for name in names for member in vars(importlib.import_module(name)).values())
    found = {member.id: member for member in members if isinstance(member, Family)}
    if id not in found:
        raise LookupError(unknown("task", id, found))
    return found[id]


moves = SimpleNamespace(**_modules(seeds.moves))
factories = SimpleNamespace(
    **{
        name: member
        for module in _modules(seeds.factories).values()
        for name, member in vars(module).items()
        if isinstance(member, type) and issubclass(member, Factory) and not member._meta.abstract
    }
)
