"""Renews leases from a thread, because a trainer may block its event loop for a whole weight update."""

import threading
import time
from contextlib import suppress

import httpx

from deskgym.client.api import Api, route

_TICK_SECONDS = 0.25


class Leases:
    def __init__(self, api: Api) -> None:
        self._settings = api.settings
        self._periods: dict[str, float] = {}
        self._closed = threading.Event()
        threading.Thread(target=self._renew, name="deskgym-leases", daemon=True).start()

    def __len__(self) -> int:
        return len(self._periods)

    def keep(self, episode: str, lease: int) -> None:
        self._periods[episode] = lease / 4

    def drop(self, episode: str) -> None:
        self._periods.pop(episode, None)

    def close(self) -> None:
        self._closed.set()

    def _renew(self) -> None:
        due: dict[str, float] = {}
        with httpx.Client(**self._settings) as http:
            while not self._closed.wait(_TICK_SECONDS):
                now, periods = time.monotonic(), self._periods.copy()
                due = {episode: due.get(episode, now + period) for episode, period in periods.items()}
                for episode in [episode for episode, moment in due.items() if moment <= now]:
                    del due[episode]
                    with suppress(httpx.HTTPError):
                        http.post(route("episodes", episode, "renew"), content="{}")
