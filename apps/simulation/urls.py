from django.urls import path

from apps.simulation import waiting

urlpatterns = [path("<slug:key>/", waiting.wait_from_menu)]
