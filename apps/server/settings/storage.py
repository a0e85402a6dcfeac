"""Where traces and pinned companies are kept, by `DESKGYM_STORAGE`."""

from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured


def named(where: str) -> dict[str, Any]:
    if where == "registry":
        return {"BACKEND": "apps.registry.storage.RegistryStorage"}
    bucket = urlsplit(where)
    if bucket.scheme != "s3" or not bucket.netloc:
        raise ImproperlyConfigured("DESKGYM_STORAGE takes `registry` or s3://BUCKET/PREFIX.")
    if not find_spec("storages"):
        raise ImproperlyConfigured("Storage on S3 needs an extra: pip install 'deskgym[s3]'")
    options = {"bucket_name": bucket.netloc, "location": bucket.path.strip("/")}
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
