"""What people, trainers and CI reach. The agent never does."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path
from django.views.generic import RedirectView

from apps.studio import api
from apps.studio.access import problem
from apps.studio.middleware import PREFIX

urlpatterns = [
    path("", RedirectView.as_view(url=PREFIX)),
    path("studio", RedirectView.as_view(url=PREFIX)),
    path("studio/", include("apps.studio.urls")),
    path("api/v1/sign-in-links", api.sign_in_link),
    path("api/v1/", include("apps.registry.api.urls")),
]


def handler404(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith(PREFIX):
        return problem(request, 404, "That isn't here", "The studio has no such page.")
    return JsonResponse({"error": f"There is no route {request.path}. See /api/v1/docs."}, status=404)


def handler500(request: HttpRequest) -> HttpResponse:
    text = "The server failed. Its log has the cause."
    if request.path.startswith(PREFIX):
        return problem(request, 500, "Something went wrong", text)
    return JsonResponse({"error": text}, status=500)
