"""What people, trainers and CI reach. The agent never does."""

from django.http import HttpRequest, JsonResponse
from django.urls import include, path
from django.views.generic import RedirectView

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="control-docs")),
    path("api/v1/", include("apps.registry.api.urls")),
]


def handler404(request: HttpRequest, exception: Exception) -> JsonResponse:
    return JsonResponse({"error": f"There is no route {request.path}. See /api/v1/docs."}, status=404)


def handler500(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"error": "The server failed. Its log has the cause."}, status=500)
