from importlib import import_module

from django.apps import AppConfig


class WorkplaceConfig(AppConfig):
    name = "apps.workplace"

    def ready(self) -> None:
        import_module("apps.workplace.declarations")
