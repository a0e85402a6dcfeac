from django.urls import path

from apps.studio.playing import views

urlpatterns = [
    path("play/", views.start, name="play-start"),
    path("play/<str:id>/", views.page, name="play"),
    path("play/<str:id>/actions/", views.act, name="play-act"),
    path("play/<str:id>/page/", views.turn, name="play-turn"),
    path("play/<str:id>/wait/", views.wait, name="play-wait"),
    path("play/<str:id>/ask/", views.ask, name="play-ask"),
    path("play/<str:id>/files/<int:number>/", views.file, name="play-file"),
    path("play/<str:id>/finish/", views.finish, name="play-finish"),
    path("play/<str:id>/discard/", views.discard, name="play-discard"),
    path("play/<str:id>/replay/", views.replay, name="play-replay"),
    path("episodes/<str:id>/take-over/<int:step>/", views.take_over, name="take-over"),
]
