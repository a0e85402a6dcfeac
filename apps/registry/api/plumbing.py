"""Token auth, and routes that take and give the documents of `deskgym.spec`."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpResponse, HttpResponseBase
from django.utils.crypto import constant_time_compare
from django.utils.module_loading import import_string
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, RootModel, ValidationError
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.decorators import api_view, authentication_classes
from rest_framework.request import Request
from rest_framework.response import Response

from apps.episodes.companies import MissingCompany
from apps.importing.errors import Refused
from apps.registry import callers
from apps.registry.errors import AtCapacity, BadInput, HasEnded
from deskgym.spec.base import in_words
from deskgym.spec.control import Problem
from graders.judging.judges import JudgeFailed, UnknownJudge
from graders.validation import BadTask
from seeds.catalogue import UnknownTask
from seeds.pool import UnknownCompany

_Body = TypeVar("_Body", bound=BaseModel)
STAFF = ("author", "reviewer")
_STATUSES: list[tuple[type[Exception], int]] = [
    (BadInput, 400),
    (BadTask, 400),
    (Refused, 400),
    (UnknownJudge, 400),
    (UnknownCompany, 400),
    (UnknownTask, 404),
    (MissingCompany, 404),
    (Http404, 404),
    (HasEnded, 409),
    (RequestDataTooBig, 413),
    (JudgeFailed, 502),
    (AtCapacity, 503),
]


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, str]:
        """`request.auth` becomes the role of the token's owner, or `server`."""
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if token and scheme.lower() in ("bearer", "token"):
            if constant_time_compare(token, settings.CONTROL_TOKEN):
                return None, "server"
            if role := import_string(settings.ROLE_OF_TOKEN)(token):
                return None, role
        raise exceptions.AuthenticationFailed(
            "Send the server's token, or a live one from the studio, as `Authorization: Bearer TOKEN`."
        )

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class _BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def route(
    method: str,
    gives: type[BaseModel] | None,
    takes: type[BaseModel] | None = None,
    query: Sequence[OpenApiParameter] = (),
    *,
    public: bool = False,
    roles: Sequence[str] = ("admin",),
) -> Callable[[Callable[..., BaseModel | HttpResponseBase]], Any]:
    """Make a view of a function that returns a document. With `takes`, its first argument is the body.

    The server's token may call any route, and an admin's any but those for the `server` alone.
    """

    wanted = "the server's own token" if "server" in roles else f"a token of the {' or '.join(roles)} role"

    def decorate(function: Callable[..., BaseModel | HttpResponseBase]) -> Any:
        def view(request: Request, /, **path: str) -> HttpResponseBase:
            role = "server" if public else str(request.auth)
            if role not in ("server", *roles) and (role != "admin" or "server" in roles):
                raise exceptions.PermissionDenied(f"This takes {wanted}.")
            with callers.seeing_as(role):
                document = function(_body(request, takes) if takes else request, **path)
            if isinstance(document, HttpResponseBase):
                return document
            return HttpResponse(document.model_dump_json(), content_type="application/json")

        view.__name__, view.__doc__ = function.__name__, function.__doc__
        guarded = api_view([method])(authentication_classes([] if public else [BearerToken])(view))
        responses = {200: gives or str, "4XX": Problem}
        return extend_schema(function.__name__, list(query), takes, responses)(guarded)

    return decorate


def many(name: str, item: type[BaseModel]) -> Any:
    return type(name, (RootModel[list[item]],), {})  # type: ignore[valid-type]


def refuse(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, exceptions.APIException):
        return Response({"error": str(error.detail)}, error.status_code)
    status = status_of(error)
    return Response({"error": str(error)}, status) if status else None


def status_of(error: Exception) -> int | None:
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), None)


def _body(request: Request, shape: type[_Body]) -> _Body:
    try:
        return shape.model_validate_json(request.body or b"{}")
    except ValidationError as error:
        raise BadInput(in_words(error)) from None
