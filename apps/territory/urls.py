from django.urls import path

from apps.territory import views

urlpatterns = [path("", views.this_week), path("books/", views.books)]
