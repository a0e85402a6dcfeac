from django.urls import path

from apps.studio import navigation
from apps.studio.reviewing import comparing, findings, listing, queue, viewer

navigation.add(navigation.Tab("Episodes", "/studio/episodes/", "film", 40))
navigation.add(navigation.Tab("Review", "/studio/review/", "scan-search", 50, ("reviewer",)))

urlpatterns = [
    path("episodes/", listing.episodes, name="episodes"),
    path("episodes/compare/", comparing.compare, name="compare"),
    path("episodes/<str:id>/", viewer.page, name="episode"),
    path("episodes/<str:id>/screenshots/<int:number>/", viewer.screenshot, name="screenshot"),
    path("episodes/<str:id>/trees/<int:number>/", viewer.tree, name="tree"),
    path("episodes/<str:id>/finding/", findings.mark, name="finding"),
    path("episodes/<str:id>/finding/withdraw/", findings.withdraw, name="finding-withdraw"),
    path("episodes/<str:id>/labels/", findings.label, name="label"),
    path("review/", queue.page, name="queue"),
    path("review/read/", queue.read, name="queue-read"),
    path("review/next/", queue.skip, name="queue-next"),
]
