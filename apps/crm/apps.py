from importlib import import_module

from django.apps import AppConfig


class CrmConfig(AppConfig):
    name = "apps.crm"

    def ready(self) -> None:
        import_module("apps.crm.objects")
        for module in (
            "mail",
            "panels",
            "timeline",
            "service_mail",
            "service_panels",
            "selling.panels",
            "views.merging",
        ):
            import_module(f"apps.crm.{module}").plug_in()
