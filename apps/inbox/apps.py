from importlib import import_module

from django.apps import AppConfig


class InboxConfig(AppConfig):
    name = "apps.inbox"

    def ready(self) -> None:
        # Its timers must have their handlers in a process that never serves a mail page.
        import_module("apps.inbox.sending")
        import_module("apps.inbox.shell").plug_in()
