"""A draft in the small company. What an author would click in the workplace is done here on its rows."""

import json
from contextlib import contextmanager

from apps.episodes.files import EpisodeFile
from apps.registry.library.models import Draft
from apps.studio.authoring import drafts, sets
from apps.studio.authoring.plans import Plan, key_of
from apps.workplace.transactions import writing


class Drafted:
    def __init__(self, client, id):
        self.client, self.id, self.url = client, id, f"/studio/author/{id}/1/"

    @property
    def plan(self):
        return Plan.model_validate_json(Draft.objects.get(id=self.id).document)

    @property
    def take(self):
        return self.plan.takes[0]

    @property
    def check_url(self):
        """Of its first check."""
        return f"checks/{key_of(self.take.items[0].check)}/"

    def text(self, path):
        response = self.client.get(self.url + path)
        assert response.status_code == 200
        return response.text.replace("&quot;", '"').replace("&#x27;", "'")

    def send(self, path, fields=None):
        return self.client.post(self.url + path, fields or {}, headers={"HX-Request": "true"})

    def post(self, path, fields=None):
        response = self.send(path, fields)
        assert response.status_code in (200, 204), response.text
        return response

    def refusal(self, path, fields=None):
        before = self.take
        response = self.send(path, fields)
        assert response.status_code in (400, 404, 422)
        assert self.take == before
        return response.text

    @contextmanager
    def staging(self):
        with drafts.opened(self.client.member, self.id, 0) as work:
            with sets.on_stage(work), writing("agent"):
                yield
            sets.gather(work)

    def ask(self, prompt):
        about = {"title": "Raise a deal", "owner": "sales-ops", "workflow": "pricing", "tier": 1}
        self.post("ask/", {"wording-0": prompt, **about})

    @contextmanager
    def showing(self, purpose="reference", typed="", seen="", answer=""):
        self.post(f"show/start/{purpose}/", {"name": "other"})
        action = {"type": "fill", "role": "textbox", "name": "Amount", "text": typed}
        self.post("show/add/", {"action": json.dumps(action), "seen": seen})
        with EpisodeFile(self.plan.show.file).bound(), writing("agent"):
            yield
        self.post("show/finish/", {"answer": answer})

    def set_deal(self, purpose="reference", **values):
        with self.showing(purpose):
            type(self.deal).objects.filter(pk=self.deal.pk).update(**values)
