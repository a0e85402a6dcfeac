from django.urls import include, path

from apps.crm.views import accounts, files, todos

urlpatterns = [
    path("", include("apps.crm.service_urls")),
    path("", include("apps.crm.selling.urls")),
    path("accounts/<int:pk>/hierarchy/", accounts.hierarchy),
    path("todos/<int:pk>/done/", todos.done),
    path("files/new/", files.new),
    path("files/<int:pk>/content/", files.content),
]
