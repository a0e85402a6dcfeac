from django.urls import path

from apps.calendar.views import answers, events, files, finding, grid

app_name = "calendar"
urlpatterns = [
    path("", grid.calendar, name="calendar"),
    path("new/", events.new, name="new"),
    path("people/", finding.people, name="people"),
    path("records/", finding.records, name="records"),
    path("find-a-time/", finding.find_a_time, name="find_a_time"),
    path("export/", files.export_all, name="export"),
    path("import/", files.import_file, name="import"),
    path("events/<int:pk>/", events.show, name="event"),
    path("events/<int:pk>/edit/", events.edit, name="edit"),
    path("events/<int:pk>/move/", events.move, name="move"),
    path("events/<int:pk>/delete/", events.delete, name="delete"),
    path("events/<int:pk>/export/", files.export_one, name="export_event"),
    path("events/<int:pk>/answer/", answers.with_note, name="answer"),
    path("events/<int:pk>/answer/<str:response>/", answers.quick, name="quick_answer"),
]
