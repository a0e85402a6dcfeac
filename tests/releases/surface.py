"""What programs are written against, as a listing that a later release can be held to.

Each entry lists what it `offers`, which may only grow, and what it `needs`, which may only shrink.
"""

import dataclasses
import dis
import inspect
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any, Unpack, get_args, get_origin, get_type_hints

import typer.main
from drf_spectacular.generators import SchemaGenerator
from pydantic import BaseModel

from apps.workplace.api.tools import every_tool
from deskgym.cli import app
from deskgym.spec.actions import ACTION_TYPES
from seeds import catalogue

Entry = dict[str, list[str]]
Listing = dict[str, Entry]
Entries = Iterator[tuple[str, Entry]]

# With no names, a module's own `__all__` says what is public.
MODULES = {
    "deskgym": [],
    "deskgym.aio": [],
    "deskgym.spec": [],
    "deskgym.spec.actions": ["ACTION_SCHEMA"],
    "deskgym.spec.references": ["Replay", "result_of"],
    "deskgym.territory": [],
    "deskgym.browser": [],
    "deskgym.adapters.computer_use": [],
    "deskgym.adapters.gymnasium": [],
    "deskgym.adapters.mcp": [],
}
NEVER_CONSTRUCTED = {"Episode", "Gym", "Step", "Window", "World"}
OURS = ("deskgym", "seeds", "graders")


def current() -> Listing:
    tasks = ("tasks", _entry(catalogue.catalogue()))
    return dict(sorted(dict([*_python(), *_commands(), *_routes(), *_tools(), tasks]).items()))


def breaks(released: Listing, today: Listing) -> list[str]:
    found = []
    for name, then in released.items():
        if (now := today.get(name)) is None:
            found.append(f"{name} is gone")
            continue
        found += [f"{name} has lost: {fact}" for fact in then["offers"] if fact not in now["offers"]]
        needed = [fact for fact in now["needs"] if fact not in then["needs"] and _was_there(fact, then)]
        found += [f"{name} now needs: {fact}" for fact in needed]
    return found


def _was_there(need: str, then: Entry) -> bool:
    """No released program sends a part that is new, so such a part may need keys of its own."""
    part = need.rpartition(".")[0].rstrip("[]")
    return part in ("", "body") or any(
        fact == part or fact.endswith(f" is {part}") for fact in then["offers"]
    )


def _entry(offers: Any, needs: Any = ()) -> Entry:
    return {"offers": sorted(set(offers)), "needs": sorted(set(needs))}


def _python() -> Entries:
    authoring = [name for name in vars(import_module("deskgym.authoring")) if not name.startswith("_")]
    given: set[type] = set()
    for path, names in (MODULES | {"deskgym.authoring": authoring}).items():
        module = import_module(path)
        for name in names or module.__all__:
            yield from described(f"python {path}.{name}", getattr(module, name), given)
    listed: set[type] = set()
    while unlisted := given - listed:
        listed |= unlisted
        for kind in unlisted:
            yield f"result {kind.__module__}.{kind.__name__}", _entry(_attributes(kind))
            if issubclass(kind, BaseModel):
                given.update(*(_classes_in(field.annotation) for field in kind.model_fields.values()))


def described(name: str, thing: object, given: set[type]) -> Entries:
    """`given` collects the documents that functions return."""
    if isinstance(thing, SimpleNamespace):
        yield name, _entry(vars(thing))
        for module in (each for each in vars(thing).values() if isinstance(each, ModuleType)):
            for key, member in inspect.getmembers(module, inspect.isfunction):
                if member.__module__ == module.__name__ and not key.startswith("_"):
                    yield from described(f"{name}.{module.__name__.rpartition('.')[2]}.{key}", member, given)
    elif inspect.isclass(thing):
        attributes = _attributes(thing)
        yield name, _entry([*attributes, *(f"is a {base.__name__}" for base in _error_bases(thing))])
        if thing.__name__ not in NEVER_CONSTRUCTED and not issubclass(thing, BaseException):
            yield f"{name}()", _signature(thing)
        for key in attributes:
            if inspect.isfunction(member := getattr(thing, key, None)) or inspect.ismethod(member):
                yield from described(f"{name}.{key}", member, given)
    elif inspect.isfunction(thing) or inspect.ismethod(thing):
        yield name, _signature(thing)
        # A name that is imported only for the type checker can't be resolved.
        with suppress(NameError):
            given |= _classes_in(get_type_hints(thing).get("return"))
    else:
        yield name, _entry([])


def _error_bases(kind: type) -> list[type]:
    return [base for base in kind.__mro__[1:] if issubclass(base, Exception)]


def _attributes(kind: type) -> list[str]:
    names = set(kind.model_fields) if issubclass(kind, BaseModel) else set()
    names |= {field.name for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
    for base in (each for each in kind.__mro__ if each is kind or each.__module__.startswith(OURS)):
        names |= {name for name in vars(base) if not name.startswith("model_")}
        if inspect.isfunction(start := vars(base).get("__init__")):
            names |= {step.argval for step in dis.get_instructions(start) if step.opname == "STORE_ATTR"}
    special = {"__call__", "__enter__", "__aenter__"}
    return [name for name in names if name in special or not name.startswith("_")]


def _classes_in(hint: object, base: type = BaseModel) -> set[type]:
    if get_origin(hint) is None and inspect.isclass(hint) and issubclass(hint, base):
        return {hint}
    return {kind for part in get_args(hint) for kind in _classes_in(part, base)}


def _signature(function: Any) -> Entry:
    offers, needs = ["awaited" if inspect.iscoroutinefunction(function) else "called"], []
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, each in enumerate(parameters):
        if each.kind is each.VAR_POSITIONAL:
            offers.append(f"any number from place {place}")
        elif each.kind is each.VAR_KEYWORD and get_origin(each.annotation) is Unpack:
            offers += [f"{key}=" for key in get_args(each.annotation)[0].__annotations__]
        elif each.kind is each.VAR_KEYWORD:
            offers.append("any keyword")
        else:
            offers += [f"{each.name}="] if each.kind is not each.POSITIONAL_ONLY else []
            offers += [f"{each.name} in place {place}"] if each.kind is not each.KEYWORD_ONLY else []
            needs += [each.name] if each.default is each.empty else []
    return _entry(offers, needs)


def _commands(command: Any = None, name: str = "command deskgym") -> Entries:
    command = command or typer.main.get_command(app)
    offers, needs = [], []
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        if each in arguments:
            label = f"argument {arguments.index(each)}"
            offers += [label, *([f"{label} repeats"] if each.nargs == -1 else [])]
        else:
            label = each.opts[0]
            offers += [flag if each.is_flag else f"{flag} VALUE" for flag in each.opts + each.secondary_opts]
        hint = inspect.signature(command.callback).parameters[each.name].annotation
        offers += [f"{label} {choice.value}" for choices in _classes_in(hint, Enum) for choice in choices]
        needs += [label] if each.required else []
    yield name, _entry(offers, needs)
    for word, below in getattr(command, "commands", {}).items():
        yield from _commands(below, f"{name} {word}")


def _routes() -> Entries:
    api = SchemaGenerator().get_schema(public=True)
    shared = api["components"]["schemas"]
    for path, methods in api["paths"].items():
        for method, route in methods.items():
            parameters = route.get("parameters", [])
            offers = [f"{each['in']} {each['name']}" for each in parameters]
            needs = [f"{each['in']} {each['name']}" for each in parameters if each.get("required")]
            for content in route.get("requestBody", {}).get("content", {}).values():
                body = shape(content["schema"], shared, "body")
                offers, needs = offers + body["offers"], needs + body["needs"]
            for status, response in route["responses"].items():
                offers.append(status)
                for content in response.get("content", {}).values():
                    offers += shape(content["schema"], shared, status)["offers"]
            yield f"route {method.upper()} {path}", _entry(offers, needs)


def _tools() -> Entries:
    for name, tool in every_tool().items():
        takes = shape(tool.signature.schema, tool.signature.schema.get("$defs", {}))
        offers = [f"{tool.method} {tool.path}", *(f"for {role}" for role in tool.roles), *takes["offers"]]
        yield f"tool {name}", _entry(offers, takes["needs"])
    for name, action in ACTION_TYPES.items():
        schema = action.model_json_schema()
        yield f"action {name}", shape(schema, schema.get("$defs", {}))


def shape(schema: Any, shared: dict[str, Any], root: str = "") -> Entry:
    """The keys and fixed values of a JSON schema. A shared part is listed once, under its own name."""
    offers, needs, seen = [], [], set()

    def walk(part: Any, path: str) -> None:
        if not isinstance(part, dict):
            return
        if name := part.get("$ref", "").rpartition("/")[2]:
            offers.append(f"{path} is {name}")
            if name not in seen:
                seen.add(name)
                walk(shared[name], name)
        offers.extend(f"{path} = {value}" for value in part.get("enum", [part.get("const")]) if value)
        needs.extend(f"{path}.{key}" for key in part.get("required", []))
        for key, below in part.get("properties", {}).items():
            offers.append(f"{path}.{key}")
            walk(below, f"{path}.{key}")
        for below in (*part.get("anyOf", []), *part.get("oneOf", []), *part.get("allOf", [])):
            walk(below, path)
        for key in ("items", "additionalProperties"):
            walk(part.get(key), f"{path}[]")

    walk(schema, root)
    return _entry(offers, needs)
