from importlib import import_module

from django.apps import AppConfig


class RegistryConfig(AppConfig):
    name = "apps.registry"

    def ready(self) -> None:
        # Its SQL function is added to each connection as it opens, so it must be there before the first.
        import_module("graders.lookups")
        import_module("apps.registry.library.models")
        import_module("apps.registry.surrogates.models")

        from apps.registry.library.shelf import Shelf
        from seeds import catalogue

        catalogue.shelves.append(Shelf())
