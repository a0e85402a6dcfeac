"""A function's signature as a JSON schema, and JSON as that function's arguments."""

import inspect
import math
import re
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from functools import partial, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, Required, Union, get_args, get_origin, get_type_hints

import pydantic
from django.core.exceptions import ValidationError
from django.utils import timezone
from pydantic import AfterValidator, Field, PlainValidator, ValidationInfo, WithJsonSchema

from apps.workplace import access, clock, parsing
from apps.workplace.api.choices import no_such
from apps.workplace.models import Row, Staff

MAX_INTEGER = 2**53 - 1
MAX_DEPTH = 8
MAX_ITEMS = 500

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def _whole(number: int) -> int:
    if abs(number) > MAX_INTEGER:
        raise ValueError("A whole number must be below 2^53.")
    return number


def _day(given: object) -> date:
    return parsing.parse_date(str(given), clock.today())


def _moment(given: object) -> datetime:
    try:
        moment = datetime.fromisoformat(str(given).strip())
    except ValueError:
        moment = None
    if moment is None or moment.year not in parsing.YEARS:
        raise ValueError(f"Write a time such as {clock.today()}T14:30, with an offset if it is not your own.")
    return moment if moment.tzinfo else timezone.make_aware(moment)


def _fetched(model: type[Row], pk: int, info: ValidationInfo) -> Row:
    assert isinstance(info.context, Staff)
    return access.fetch(info.context, model, pk)


_READ_AS: dict[Any, Any] = {
    int: Annotated[int, AfterValidator(_whole)],
    date: Annotated[Any, PlainValidator(_day), WithJsonSchema({"type": "string", "format": "date"})],
    datetime: Annotated[Any, PlainValidator(_moment), WithJsonSchema({"type": "string"})],
    Decimal: Annotated[
        Any,
        PlainValidator(lambda given: parsing.parse_amount(str(given))),
        WithJsonSchema({"type": "number"}),
    ],
}


def _wire_type(hint: Any) -> Any:
    """A model is sent as an id, and a string in `Annotated` is a description."""
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        notes = [Field(description=note) if isinstance(note, str) else note for note in inner[1:]]
        return Annotated[(_wire_type(inner[0]), *notes)]
    if origin is Required:
        return _wire_type(inner[0])
    if origin in (Union, UnionType):
        return reduce(or_, map(_wire_type, inner))
    if origin is list:
        return list[_wire_type(inner[0])]  # type: ignore[misc]
    if origin is dict:
        return dict[str, _wire_type(inner[1])]  # type: ignore[misc]
    if origin is None and isinstance(hint, type) and issubclass(hint, Row):
        return Annotated[_READ_AS[int], AfterValidator(partial(_fetched, hint))]
    return _READ_AS.get(hint, hint) if origin is None else hint


class Signature:
    """Everything after the function's first parameter, which is the user."""

    def __init__(self, function: Callable[..., Any]) -> None:
        hints = get_type_hints(function, include_extras=True)
        fields: dict[str, Any] = {}
        for name, parameter in list(inspect.signature(function).parameters.items())[1:]:
            if parameter.kind is parameter.VAR_KEYWORD:
                keys = get_args(hints[name])[0]
                for key, hint in get_type_hints(keys, include_extras=True).items():
                    fields[key] = _wire_type(hint), ... if key in keys.__required_keys__ else None
            else:
                default = ... if parameter.default is parameter.empty else parameter.default
                fields[name] = _wire_type(hints[name]), default
        config = pydantic.ConfigDict(protected_namespaces=())
        self._model = pydantic.create_model(function.__name__, __config__=config, **fields)
        whole = self._model.model_json_schema()
        self.schema: dict[str, Any] = _tidied(whole, whole.get("$defs", {})) | {"additionalProperties": False}

    def read(self, user: Staff, given: object) -> dict[str, Any]:
        """Only what was given is passed on, so that leaving a key out differs from null."""
        if not isinstance(given, dict):
            raise ValidationError("The arguments must be a JSON object.")
        _check_storable(given, MAX_DEPTH)
        names = self._model.model_fields
        for name in given:
            if name not in names:
                raise ValidationError(no_such("argument", name, names))
        try:
            parsed = self._model.model_validate(given, context=user)
        except pydantic.ValidationError as error:
            flaws = {
                ".".join(str(step)[:60] for step in flaw["loc"]): flaw["msg"].removeprefix("Value error, ")
                for flaw in error.errors()[:5]
            }
            raise ValidationError({where: f"{text.rstrip('.')}." for where, text in flaws.items()}) from None
        return {name: getattr(parsed, name) for name in names if name in given}


def _check_storable(value: object, depth: int) -> None:
    if isinstance(value, dict | list):
        if not depth:
            raise ValidationError(f"Arguments can nest up to {MAX_DEPTH} deep.")
        if len(value) > MAX_ITEMS:
            raise ValidationError(f"A list or an object can have up to {MAX_ITEMS} items.")
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_storable(item, depth - 1)
    elif isinstance(value, str) and _UNSTORABLE.search(value):
        raise ValidationError("Text can't hold a NUL character or half of a surrogate pair.")
    elif isinstance(value, int | float) and not (abs(value) <= MAX_INTEGER and math.isfinite(value)):
        raise ValidationError("A number must be finite and below 2^53.")


def _tidied(schema: Any, definitions: dict[str, Any]) -> Any:
    """Without references, titles and empty defaults, which cost a model tokens and tell it nothing."""
    if isinstance(schema, list):
        return [_tidied(each, definitions) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    tidy = {
        key: {name: _tidied(each, definitions) for name, each in value.items()}
        if key == "properties"
        else _tidied(value, definitions)
        for key, value in schema.items()
        if key not in ("$defs", "$ref", "title") and (key != "default" or value)
    }
    ways = tidy.get("anyOf", [])
    if ways and all(set(way) == {"type"} for way in ways):
        tidy["type"] = [way["type"] for way in tidy.pop("anyOf")]
    return tidy
