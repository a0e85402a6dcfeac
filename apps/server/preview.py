"""The world port on a thread of this process, for tests and for working on pages."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from socketserver import ThreadingMixIn
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.test import override_settings


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64


class _Quiet(WSGIRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def as_world() -> override_settings:
    return override_settings(ROOT_URLCONF=settings.WORLD_URLCONF, MIDDLEWARE=settings.WORLD_MIDDLEWARE)


@contextmanager
def serving(port: int = 0) -> Iterator[str]:
    """Serve on loopback, and give the origin. Use it inside `as_world`."""
    with make_server("127.0.0.1", port, WSGIHandler(), _Server, _Quiet) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
