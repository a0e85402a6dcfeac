"""The tools as REST routes, and their OpenAPI schema."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from http import HTTPStatus
from typing import Any, cast

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, JsonResponse
from django.urls import URLPattern, path, re_path
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.workplace.api.choices import no_such
from apps.workplace.api.tools import Tool, every_tool, offered, perform
from apps.workplace.models import Staff
from apps.workplace.requests import DeskRequest

PREFIX = "/api/"

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_OBJECT = {"type": "object"}
_PROBLEM = _OBJECT | {
    "properties": {"error": {"type": "string"}, "fields": _OBJECT},
    "required": ["error"],
}
_RESPONSES = {200: _OBJECT, "4XX": _PROBLEM}


class _AlwaysJson(BaseContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class _View(APIView):
    """The episode's middleware has already found the user, and holds the transaction."""

    authentication_classes = ()
    permission_classes = ()
    renderer_classes = (JSONRenderer,)
    content_negotiation_class = _AlwaysJson
    metadata_class = None

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, RequestDataTooBig | TooManyFieldsSent):
            return Response({"error": "This request is too large."}, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        if isinstance(exc, exceptions.MethodNotAllowed):
            methods = " or ".join(each for each in self.allowed_methods if each not in ("HEAD", "OPTIONS"))
            return Response({"error": f"This route takes {methods}."}, exc.status_code)
        if isinstance(exc, exceptions.APIException):
            return Response({"error": str(exc.detail)}, exc.status_code)
        raise exc


class _Tools(_View):
    @extend_schema("list_tools", responses=_RESPONSES, tags=["tools"])
    def get(self, request: Request) -> Response:
        """The tools of the user's role, each with a JSON schema of its arguments."""
        return Response({"tools": offered(_user(request))})


class _Call(_View):
    @extend_schema("call_tool", request={"application/json": _OBJECT}, responses=_RESPONSES, tags=["tools"])
    def post(self, request: Request, name: str) -> Response:
        """Call a tool by name. The body holds its arguments."""
        return _answer(request, name, _body(request))


class _Schema(_View):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(openapi())


def _user(request: Request) -> Staff:
    return cast(DeskRequest, request).staff


def _answer(request: Request, name: str, arguments: object) -> Response:
    answer = perform(_user(request), name, arguments)
    return Response(answer.body, answer.status)


def _body(request: Request) -> Any:
    try:
        return json.loads(request.body or b"{}")
    except (ValueError, RecursionError):
        raise exceptions.ParseError("The body is not JSON, or it nests too deep.") from None


def _handler(tool: Tool) -> Callable[..., Response]:
    schema, in_path = tool.signature.schema, _PLACEHOLDER.findall(tool.path)
    properties, required = schema["properties"], schema.get("required", [])
    rest = {name: each for name, each in properties.items() if name not in in_path}
    lists = [n for n, each in rest.items() if "array" in (w.get("type") for w in each.get("anyOf", [each]))]
    in_query = tool.method in ("GET", "DELETE")

    def handle(view: APIView, request: Request, /, **named: str) -> Response:
        if in_query:
            given = {name: all if name in lists else all[-1] for name, all in request.query_params.lists()}
        else:
            given = _body(request)
        return _answer(request, tool.name, given | named if isinstance(given, dict) else given)

    body = schema | {"properties": rest, "required": [name for name in required if name in rest]}
    return extend_schema(
        tool.name,
        parameters=[
            OpenApiParameter(name, each, "path" if name in in_path else "query", name in required)
            for name, each in properties.items()
            if in_query or name in in_path
        ],
        request=None if in_query else {"application/json": body},
        responses=_RESPONSES,
        description=tool.description,
        tags=[tool.path.partition("/")[0]],
    )(handle)


def _nowhere(request: HttpRequest) -> JsonResponse:
    routes = [f"{PREFIX}{each}" for each in ("schema", "tools", *(t.path for t in every_tool().values()))]
    return JsonResponse({"error": no_such("route", request.path, routes)}, status=HTTPStatus.NOT_FOUND)


@cache
def routes() -> list[URLPattern]:
    handlers: dict[str, dict[str, Any]] = defaultdict(dict)
    # A fixed step goes before a placeholder that would match it.
    for tool in sorted(every_tool().values(), key=lambda tool: tool.path):
        handlers[_PLACEHOLDER.sub(r"<str:\1>", tool.path)][tool.method.lower()] = _handler(tool)
    views: dict[str, Any] = {"schema": _Schema, "tools": _Tools, "tools/<str:name>": _Call}
    views |= {route: type("Route", (_View,), methods) for route, methods in handlers.items()}
    return [
        *(path(f"{PREFIX[1:]}{route}", view.as_view()) for route, view in views.items()),
        re_path(f"^{PREFIX[1:]}", _nowhere),
    ]


@cache
def openapi() -> dict[str, Any]:
    schema: dict[str, Any] = SchemaGenerator(patterns=routes()).get_schema(public=True)  # type: ignore[no-untyped-call]
    return schema | {
        "info": {"title": "The workplace's API", "version": "1"},
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{"token": []}],
    }
