"""Where the data folder and the server's own code are."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "_server"

SERVER_ROOT = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent
"""The folder that holds `apps`, `graders` and `seeds`: inside a wheel, or the checkout."""


def home() -> Path:
    """The data folder: `DESKGYM_HOME`, or the platform's usual place."""
    return Path(os.environ.get("DESKGYM_HOME") or user_data_path("deskgym")).expanduser().resolve()
