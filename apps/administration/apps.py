from importlib import import_module

from django.apps import AppConfig


class AdministrationConfig(AppConfig):
    name = "apps.administration"

    def ready(self) -> None:
        import_module("apps.administration.contents")
