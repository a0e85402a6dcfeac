"""Small sites on loopback, for the harness and the agents to talk to."""

import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

import pytest

from deskgym.paths import SERVER_ROOT

SCRIPTS = {
    "/settled.js": SERVER_ROOT / "static/js/settled.js",
    "/htmx.js": files("django_htmx") / "static/django_htmx/htmx-2.min.js",
}
HEAD = '<!doctype html><meta charset="utf-8">' + "".join(f'<script src="{src}"></script>' for src in SCRIPTS)


@dataclass
class Site:
    """Each route is HTML, or a function of the request's body that gives (status, headers, body)."""

    routes: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)

    def __post_init__(self):
        site = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                site.requests.append((self.command, self.path, body))
                status, headers, content = site.reply(self.path.partition("?")[0], body)
                self.send_response(status)
                for name, value in {"Content-Type": "text/html", **headers}.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(content.encode())))
                self.end_headers()
                self.wfile.write(content.encode())

            do_GET = do_POST = do_HEAD = answer

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def reply(self, path, body):
        if path in SCRIPTS:
            return 200, {"Content-Type": "text/javascript"}, SCRIPTS[path].read_text()
        route = self.routes.get(path, lambda _: (404, {}, "Not found"))
        return route(body) if callable(route) else (200, {}, HEAD + route)

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


@pytest.fixture
def site():
    made = Site()
    yield made
    made.stop()


@pytest.fixture
def other_site():
    made = Site({"/": "<h1>Elsewhere</h1>"})
    yield made
    made.stop()
