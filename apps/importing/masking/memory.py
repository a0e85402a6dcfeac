"""What a company remembers between imports, without the originals."""

import hashlib
from collections.abc import Mapping


class Memory:
    """Values by a salted digest of their key. A guess can be tested against it, but nothing read out."""

    def __init__(self, salt: str, stored: Mapping[str, str]) -> None:
        self._salt, self._stored = bytes.fromhex(salt), stored
        self._new: dict[str, str] = {}

    def get(self, key: str) -> str | None:
        return self._new.get(key) or (self._stored.get(self._digest(key)) if self._stored else None)

    def put(self, key: str, value: str) -> str:
        """The first value of a key stands."""
        return self.get(key) or self._new.setdefault(key, value)

    def draw(self, key: str) -> int:
        """Only 20 bits, so that a long number can't be worked back from its stand-in."""
        return int(self._digest(f"draw {key}")[:5], 16)

    def values(self) -> list[str]:
        return [*self._stored.values(), *self._new.values()]

    def stored(self) -> dict[str, str]:
        new = {self._digest(key): value for key, value in self._new.items()}
        return dict(sorted({**self._stored, **new}.items()))

    def _digest(self, key: str) -> str:
        return hashlib.blake2b(key.encode(errors="replace"), key=self._salt, digest_size=8).hexdigest()
