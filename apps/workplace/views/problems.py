"""The denied, not-found and error pages."""

from django.http import HttpRequest, HttpResponse

from apps.workplace.responses import problem


def _reason(exception: Exception, otherwise: str) -> str:
    given = exception.args[0] if exception.args else None
    return given if isinstance(given, str) else otherwise


def denied(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "You don't have access", _reason(exception, "Your role doesn't allow this."))


def missing(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(
        request, 404, "We couldn't find that", _reason(exception, "There is no page at this address.")
    )


def broken(request: HttpRequest) -> HttpResponse:
    # Whatever broke the page may break the shell too, so this one goes without it.
    vars(request).pop("staff", None)
    return problem(request, 500, "Something went wrong", "Something went wrong. Nothing was saved.")
