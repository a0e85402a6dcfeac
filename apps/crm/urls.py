from django.urls import include, path

from apps.crm.merging import mergeable
from apps.crm.views import accounts, files, merging, todos

urlpatterns = [
    path("", include("apps.crm.service_urls")),
    path("", include("apps.crm.selling.urls")),
    path("accounts/<int:pk>/hierarchy/", accounts.hierarchy),
    path("todos/<int:pk>/done/", todos.done),
    path("files/new/", files.new),
    path("files/<int:pk>/content/", files.content),
    *(path(f"{kind.slug}/merge/", merging.compare, {"kind": kind}) for kind in mergeable()),
    *(path(f"{kind.slug}/<int:pk>/merge/", merging.choose, {"kind": kind}) for kind in mergeable()),
]
