"""The routes of leads and cases, besides those that every object has."""

from django.urls import path

from apps.crm.routing import HOLDS
from apps.crm.views import cases, conversion, from_mail, queues

urlpatterns = [
    *(
        path(f"{slug}/<int:pk>/{route}/", view, {"model": model})
        for slug, model in HOLDS.items()
        for route, view in (("accept", queues.accept), ("assign", queues.reassign))
    ),
    *(path(f"{slug}/accept/", queues.accept_ticked, {"model": model}) for slug, model in HOLDS.items()),
    path("leads/<int:pk>/convert/", conversion.convert),
    path("leads/from-mail/<int:pk>/", from_mail.lead),
    path("cases/from-mail/<int:pk>/", from_mail.case),
    path("cases/<int:pk>/note/", cases.note),
    path("cases/notes/<int:pk>/delete/", cases.delete_note),
    path("cases/<int:pk>/reply/", cases.reply),
    path("cases/<int:pk>/escalate/", cases.escalate),
    path("cases/<int:pk>/close/", cases.close),
    path("cases/<int:pk>/reopen/", cases.reopen),
]
