from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from apps.registry.api import catalogue, episodes, graders

urlpatterns = [
    path("schema", SpectacularAPIView.as_view(), name="control-schema"),
    path("docs", SpectacularSwaggerView.as_view(url_name="control-schema"), name="control-docs"),
    path("health", catalogue.health),
    path("load", catalogue.load),
    path("builds", catalogue.builds),
    path("tasks", catalogue.list_tasks),
    path("tasks/<str:id>", catalogue.show_task),
    path("runs", catalogue.start_run),
    path("runs/<str:id>", catalogue.show_run),
    path("episodes", episodes.start_episode),
    path("episodes/<str:id>", episodes.show_episode),
    path("episodes/<str:id>/steps", episodes.record_step),
    path("episodes/<str:id>/wait", episodes.wait),
    path("episodes/<str:id>/ask", episodes.ask),
    path("episodes/<str:id>/progress", episodes.progress),
    path("episodes/<str:id>/fork", episodes.fork),
    path("episodes/<str:id>/renew", episodes.renew),
    path("episodes/<str:id>/finish", episodes.finish),
    path("episodes/<str:id>/abort", episodes.abort),
    path("episodes/<str:id>/trace", episodes.trace),
    path("episodes/<str:id>/audit", graders.audit),
    path("labels", graders.labels),
    path("opinions", graders.ask_for_opinions),
    path("calibrations", graders.calibrate),
]
