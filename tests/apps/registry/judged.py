"""An endpoint judge on a loopback server, and episodes that it judges."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import pytest

from apps.episodes import acting
from apps.episodes.files import EpisodeFile
from apps.registry import endings, instances, lifecycle
from apps.server.wsgi import migrate_registry
from deskgym.spec.control import NewEpisode
from graders.judging import endpoint

TASK = "inbox.confirm-training"


def completion(content, finish_reason="stop", **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    return 200, json.dumps(
        {"id": "x", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]}
    )


def verdict(decide):
    def reply(question):
        return completion(
            json.dumps(
                {
                    id: {"reason": "So it reads.", "met": decide(id, question["work"])}
                    for id in question["criteria"]
                }
            )
        )

    return reply


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append((request, self.headers["Authorization"]))
        status, body = self.server.reply(json.loads(request["messages"][1]["content"]))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model(monkeypatch):
    migrate_registry()
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.asked, server.reply, server.name = [], verdict(lambda id, work: True), f"openai:{uuid4()}"
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("DESKGYM_JUDGE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "the agent's key")
        monkeypatch.setattr(endpoint, "FIRST_PAUSE", 0)
        yield server
        server.shutdown()


@pytest.fixture
def play(model):
    def play(also="", *, solve=True, required=False, answer=None, **options):
        episode = lifecycle.start(NewEpisode(task=TASK, **{"judge": model.name, **options}))
        task = instances.load(episode.instance_id)
        if required:
            criteria = [each.model_copy(update={"required": True}) for each in task.rubric.criteria]
            episode.instance_id = uuid4().hex
            strict = task.model_copy(update={"rubric": task.rubric.model_copy(update={"criteria": criteria})})
            instances.store(episode.instance_id, strict)
        [reply] = [a for a in task.solutions[-1].actions if getattr(a, "tool", "") == "send_mail"]
        with EpisodeFile(episode.id).bound():
            arguments = reply.arguments | {"text": f"{reply.arguments['text']}\n\n{also}"}
            assert not solve or not acting.call(task.persona, reply.tool, arguments).error
        play.episode = episode
        return endings.finish(episode, answer=answer, outcome="done")

    return play
