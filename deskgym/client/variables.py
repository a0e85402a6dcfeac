"""The variables that a server reads, checked before one is started so that a slip is no traceback."""

import os
import re

from deskgym.errors import BadInput

_COUNT = r"\s*\d+\s*", "a whole number"
_FORMS = {
    "DESKGYM_BROKER_URL": (r"rediss?://.*", "a Redis, such as redis://HOST:6379/0"),
    "DESKGYM_DATABASE_URL": (r"[\w+]+://.*", "a URL, such as postgres://USER:PASSWORD@HOST/deskgym"),
    "DESKGYM_STORAGE": (r"registry|s3://[^/].*", "`registry` or s3://BUCKET/PREFIX"),
    "DESKGYM_CAPACITY": _COUNT,
    "DESKGYM_WORLD_WORKERS": _COUNT,
    "DESKGYM_LOG": (r"(?i)debug|info|warn(ing)?|error|critical", "debug, info, warning, error or critical"),
}


def require_well_formed() -> None:
    """The value is left out of the message, since it may hold a password."""
    for name, (pattern, wanted) in _FORMS.items():
        if (value := os.environ.get(name)) and not re.fullmatch(pattern, value):
            raise BadInput(f"{name} takes {wanted}.")
