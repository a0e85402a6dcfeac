"""The key that signs the studio's sessions. It is kept, so that a restart signs nobody out."""

import secrets
from pathlib import Path

from filelock import FileLock


def kept_in(path: Path) -> str:
    with FileLock(f"{path}.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_hex(32))
        return path.read_text()
