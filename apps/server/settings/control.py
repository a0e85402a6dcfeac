"""The control port: the world's apps, for seeding and grading, and the registry beside them."""

import hashlib
import os

import dj_database_url

from apps.server.settings import secret, storage, world
from apps.server.settings.world import *  # noqa: F403
from deskgym.spec import importing

CONTROL_TOKEN = os.environ.get("DESKGYM_TOKEN", "")
JUDGE = os.environ.get("DESKGYM_JUDGE", "")
_SALT = os.environ.get("DESKGYM_SALT", "")
SALT = _SALT and hashlib.sha256(_SALT.encode()).hexdigest()
WORLD_URL = os.environ.get("DESKGYM_WORLD_URL", "")
WORLD_PORT = int(os.environ.get("DESKGYM_WORLD_PORT", 0))
CONTROL_URL = os.environ.get("DESKGYM_CONTROL_URL", "")

INSTALLED_APPS = [
    *world.INSTALLED_APPS,
    "apps.registry",
    "apps.importing",
    "apps.studio",
    "apps.server",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "apps.studio.middleware.StudioMiddleware",
]
ROOT_URLCONF = "apps.server.urls.control"
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20
# The originals of an import must never reach a temporary file.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
DATA_UPLOAD_MAX_NUMBER_FILES = importing.MAX_FILES

world.HOME.mkdir(parents=True, exist_ok=True)

SECRET_KEY = secret.kept_in(world.HOME / "studio.key")
NODE = hashlib.sha256(secret.kept_in(world.HOME / "node.key").encode()).hexdigest()[:16]
CAPACITY = int(os.environ.get("DESKGYM_CAPACITY") or 1024)
BROKER_URL = os.environ.get("DESKGYM_BROKER_URL", "")
if _STORAGE := os.environ.get("DESKGYM_STORAGE"):
    STORAGES = {**world.STORAGES, "default": storage.named(_STORAGE)}

AUTH_USER_MODEL = "studio.Member"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
# It counts tries at passwords, and by default would forget them after 300 usernames.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
ROLE_OF_TOKEN = "apps.studio.credentials.role_of_token"
# Cookies ignore ports, so it is the path that keeps these from the workplace's pages.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "deskgym_studio", "deskgym_studio_csrf"
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = "/studio/"
CSRF_COOKIE_HTTPONLY = True
CSRF_HEADER_NAME = "HTTP_X_PAGE_TOKEN"
CSRF_FAILURE_VIEW = "apps.studio.views.signing_in.stale_page"
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")

_REGISTRY_URL = os.environ.get("DESKGYM_DATABASE_URL")
_LOCAL_REGISTRY = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": world.HOME / "registry.sqlite",
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
    },
}
DATABASES = {
    **world.DATABASES,
    "default": {
        **(dj_database_url.parse(_REGISTRY_URL) if _REGISTRY_URL else _LOCAL_REGISTRY),
        "CONN_MAX_AGE": None,
    },
}

REST_FRAMEWORK = {**world.REST_FRAMEWORK, "EXCEPTION_HANDLER": "apps.registry.api.plumbing.refuse"}
SPECTACULAR_SETTINGS = {
    **world.SPECTACULAR_SETTINGS,
    "TITLE": "deskgym control API",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_AUTHENTICATION": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
