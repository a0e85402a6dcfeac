from django.urls import path

from apps.policies import views

app_name = "policies"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", views.write, name="new"),
    path("category/<int:category>/", views.index, name="category"),
    path("<slug:slug>/", views.page, name="page"),
    path("<slug:slug>/edit/", views.write, name="edit"),
    path("<slug:slug>/history/", views.history, name="history"),
    path("<slug:slug>/history/<int:number>/", views.version, name="version"),
]
