from importlib import import_module

from django.apps import AppConfig


class SimulationConfig(AppConfig):
    name = "apps.simulation"

    def ready(self) -> None:
        for module in ("correspondence", "waiting"):
            import_module(f"apps.simulation.{module}").plug_in()
