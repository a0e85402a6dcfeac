"""Declaring a function as a route and a tool, and calling it."""

import inspect
import logging
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache, cached_property
from http import HTTPStatus
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal, TypeVar

from django.conf import settings
from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied, ValidationError
from django.http import Http404
from django.utils import timezone

from apps.workplace.api.arguments import Signature
from apps.workplace.api.choices import no_such
from apps.workplace.extensions import everyone
from apps.workplace.models import Row, Staff
from apps.workplace.rights import EVERYONE, Roles
from apps.workplace.transactions import is_disk_fault

Method = Literal["GET", "POST", "PATCH", "DELETE"]
Result = dict[str, Any]
_Function = TypeVar("_Function", bound=Callable[..., Result])


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Result]
    method: Method
    path: str
    roles: Roles
    when: Callable[[Staff], bool]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split())

    @cached_property
    def signature(self) -> Signature:
        return Signature(self.function)


@dataclass(frozen=True)
class Answer:
    status: int
    body: dict[str, Any]


_declared: dict[str, Tool] = {}


def tool(
    method: Method, path: str, *, roles: Roles = EVERYONE, when: Callable[[Staff], bool] = everyone
) -> Callable[[_Function], _Function]:
    """Serve `function(user, ...)` at `/api/<path>`, and as the tool of its name.

    `roles` and `when` say whose list of tools has it. They grant nothing: the service checks the rights.
    """

    def declare(function: _Function) -> _Function:
        if function.__name__ in _declared:
            raise ValueError(f"Two tools are named {function.__name__}.")
        _declared[function.__name__] = Tool(function, method, path, roles, when)
        return function

    return declare


@cache
def every_tool() -> dict[str, Tool]:
    """Those of each app's `api` module, or of the modules of its `api` package."""
    for app in settings.WORLD_APPS:
        if spec := find_spec(f"{app}.api"):
            import_module(spec.name)
            for module in pkgutil.iter_modules(spec.submodule_search_locations or []):
                import_module(f"{spec.name}.{module.name}")
    # Sorted, because the order of imports differs between processes.
    return dict(sorted(_declared.items(), key=lambda pair: (pair[1].path, pair[0])))


def offered(user: Staff) -> list[Result]:
    return [
        {"name": each.name, "description": each.description, "parameters": each.signature.schema}
        for each in every_tool().values()
        if user.role in each.roles and each.when(user)
    ]


def perform(user: Staff, name: str, arguments: object) -> Answer:
    """The caller holds the transaction, and rolls it back when the status is 400 or more."""
    try:
        if (found := every_tool().get(name)) is None:
            raise Http404(no_such("tool", name, (each["name"] for each in offered(user))))
        result = found.function(user, **found.signature.read(user, arguments))
        return Answer(HTTPStatus.OK, _as_json(result))
    except ValidationError as error:
        return Answer(HTTPStatus.BAD_REQUEST, _flaws(error))
    except PermissionDenied as error:
        return Answer(HTTPStatus.FORBIDDEN, {"error": str(error)})
    except Http404 as error:
        return Answer(HTTPStatus.NOT_FOUND, {"error": str(error)})
    except Exception as error:
        if is_disk_fault(error):
            raise
        logging.getLogger(__name__).exception("The tool %s failed.", name)
        return Answer(HTTPStatus.INTERNAL_SERVER_ERROR, {"error": "Something went wrong. Nothing was saved."})


def _flaws(error: ValidationError) -> Result:
    named = error.message_dict if hasattr(error, "error_dict") else {NON_FIELD_ERRORS: error.messages}
    fields = {name: " ".join(texts) for name, texts in named.items()}
    general = fields.pop(NON_FIELD_ERRORS, "")
    text = " ".join([general, *(f"{name}: {flaw}" for name, flaw in fields.items())]).strip()
    return {"error": text, "fields": fields} if fields else {"error": text}


def _as_json(value: Any) -> Any:
    match value:
        case None | bool() | float():
            return value
        case int():
            return int(value)
        case Mapping():
            return {str(key): _as_json(each) for key, each in value.items()}
        case list() | tuple():
            return [_as_json(each) for each in value]
        case Row():
            return {"id": value.pk, "name": str(value)}
        case Decimal():
            return int(value) if value == int(value) else float(value)
        case datetime():
            return timezone.localtime(value).isoformat(timespec="seconds")
        case date() | time():
            return value.isoformat()
    return str(value)
