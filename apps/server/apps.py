from importlib import import_module

from django.apps import AppConfig


class ServerConfig(AppConfig):
    name = "apps.server"

    def ready(self) -> None:
        import_module("apps.server.celery")
