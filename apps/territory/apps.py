from importlib import import_module

from django.apps import AppConfig


class TerritoryConfig(AppConfig):
    name = "apps.territory"

    def ready(self) -> None:
        import_module("apps.territory.closing")
        import_module("apps.territory.views").plug_in()
