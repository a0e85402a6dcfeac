"""The control port: the world's apps, for seeding and grading, and the registry beside them."""

from apps.server.settings.world import *  # noqa: F403
from apps.server.settings.world import INSTALLED_APPS as _WORLD_INSTALLED

INSTALLED_APPS = [*_WORLD_INSTALLED, "apps.server"]
