from django.apps import AppConfig


class CalendarConfig(AppConfig):
    name = "apps.calendar"

    def ready(self) -> None:
        from apps.calendar import plugs, reminders  # noqa: F401  (a process with no pages needs its timer too)

        plugs.plug_in()
