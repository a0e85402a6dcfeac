"""Everything under /studio/."""

from django.urls import include, path

from apps.studio.views import home, signing_in

app_name = "studio"
urlpatterns = [
    path("", home.home, name="home"),
    path("sign-in/", signing_in.sign_in, name="sign-in"),
    path("sign-in/<str:secret>/", signing_in.by_link, name="link"),
    path("sign-out/", signing_in.sign_out, name="sign-out"),
    path("account/", include("apps.studio.views.account")),
    path("members/", include("apps.studio.views.members")),
    path("dashboards/", include("apps.studio.dashboards.views")),
    path("author/", include("apps.studio.authoring.urls")),
    path("", include("apps.studio.browsing.urls")),
    path("import/", include("apps.studio.views.importing")),
    path("", include("apps.studio.playing.urls")),
    path("", include("apps.studio.reviewing.urls")),
]
