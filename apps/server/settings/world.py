"""The world port. This process has no registry, so no page of it can know a task."""

import os
import secrets
from importlib.resources import files
from typing import Any

from deskgym.paths import SERVER_ROOT, home

HOME = home()
FIXTURES = SERVER_ROOT / "fixtures"

# Nothing signed outlives the process.
SECRET_KEY = secrets.token_hex(32)
ALLOWED_HOSTS = ["*"]

WORLD_APPS = [
    "apps.workplace",
    "apps.policies",
    "apps.inbox",
    "apps.calendar",
    "apps.crm",
    "apps.administration",
    "apps.simulation",
    "apps.territory",
    "apps.episodes",
]
INSTALLED_APPS = [
    *WORLD_APPS,
    "django.contrib.staticfiles",
    "django.forms",
    "django_cotton",
    "django_htmx",
]
WORLD_MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "apps.episodes.middleware.EpisodeMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
MIDDLEWARE = WORLD_MIDDLEWARE
WORLD_URLCONF = ROOT_URLCONF = "apps.server.urls.world"
SECURE_CROSS_ORIGIN_OPENER_POLICY = None

DATABASES: dict[str, dict[str, Any]] = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"},
    "world": {"ENGINE": "django.db.backends.dummy"},
}
DATABASE_ROUTERS = ["apps.episodes.router.WorldRouter"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [SERVER_ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": ["django.template.context_processors.request"]},
    }
]
COTTON_BASE_DIR = SERVER_ROOT
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

STATIC_URL = "/static/"
STATICFILES_DIRS = [SERVER_ROOT / "static", ("fonts", str(files("fontpkg_inter") / "files"))]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 3600
STORAGES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": HOME / "storage", "allow_overwrite": True},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS: dict[str, Any] = {"OAS_VERSION": "3.1.0", "POSTPROCESSING_HOOKS": []}

USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"

_LOG_LEVEL = os.environ.get("DESKGYM_LOG", "ERROR").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"episode": {"()": "apps.server.logs.WithEpisode"}},
    "formatters": {"ours": {"()": "deskgym.logs.formatter"}},
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "level": _LOG_LEVEL,
            "filters": ["episode"],
            "formatter": "ours",
        }
    },
    "root": {"handlers": ["stderr"], "level": _LOG_LEVEL},
}
