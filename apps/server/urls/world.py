"""Everything that the agent can reach."""

from django.urls import include, path

from apps.workplace.api.routes import routes

urlpatterns = [
    *routes(),
    path("", include("apps.workplace.urls")),
    path("", include("apps.crm.urls")),
    path("mail/", include("apps.inbox.urls")),
    path("calendar/", include("apps.calendar.urls")),
    path("admin/", include("apps.administration.urls")),
    path("policies/", include("apps.policies.urls")),
    path("territory/", include("apps.territory.urls")),
    path("wait/", include("apps.simulation.urls")),
]

handler403 = "apps.workplace.views.problems.denied"
handler404 = "apps.workplace.views.problems.missing"
handler500 = "apps.workplace.views.problems.broken"
