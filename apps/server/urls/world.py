"""Everything that the agent can reach."""

from django.urls import URLPattern, URLResolver, include, path

urlpatterns: list[URLPattern | URLResolver] = [
    path("mail/", include("apps.inbox.urls")),
]
