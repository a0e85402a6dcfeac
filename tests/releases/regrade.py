"""Migrate the registry of `DESKGYM_HOME`, grade its episodes again, and print their verdicts as JSON."""

import json
import os

import django


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "apps.server.settings.control"
    django.setup()
    from apps.registry import traces
    from apps.registry.models import Episode
    from apps.server.wsgi import migrate_registry

    migrate_registry()
    graded = Episode.objects.filter(status__in=["passed", "failed"])
    print(json.dumps({each.id: traces.regrade(each).model_dump(mode="json") for each in graded}))


if __name__ == "__main__":
    main()
