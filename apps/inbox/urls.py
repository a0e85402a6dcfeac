from django.urls import URLPattern, path

from apps.inbox.views import composer, files, logbook, reading, settings, sorting

urlpatterns: list[URLPattern] = [
    path("", reading.folder),
    path("<int:pk>/", reading.conversation),
    path("messages/<int:pk>/", reading.message),
    path("messages/<int:pk>/unschedule/", composer.unschedule),
    path("messages/<int:pk>/log/", logbook.log),
    path("logs/<int:pk>/delete/", logbook.unlog),
    path("search/", reading.search_options),
    path("sort/", sorting.sort),
    path("undo/", sorting.undo),
    path("snooze/", sorting.snooze),
    path("compose/", composer.compose),
    path("people/", composer.people),
    path("files/<int:pk>/", files.preview),
    path("files/<int:pk>/download/", files.download),
    path("shortcuts/", settings.shortcuts),
    path("settings/", settings.signature),
    path("settings/away/", settings.away),
]
for kind in settings.KINDS:
    urlpatterns += [
        path(f"settings/{kind}/", settings.rows, {"kind": kind}),
        path(f"settings/{kind}/new/", settings.edit, {"kind": kind}),
        path(f"settings/{kind}/<int:pk>/", settings.edit, {"kind": kind}),
        path(f"settings/{kind}/<int:pk>/delete/", settings.delete, {"kind": kind}),
    ]
