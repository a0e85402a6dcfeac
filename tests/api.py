"""The workplace's API as a test reaches it: through the middleware, in a tool-mode episode."""

import pytest
from django.test import Client

from apps.episodes.models import Header


class Caller:
    def __init__(self, desk, staff):
        self.staff = staff
        self.client = Client(headers={"Authorization": f"Bearer {desk.ticket}"})

    def signed_in(self):
        Header.objects.update(persona=self.staff.pk, mode="tools")
        return self.client

    def request(self, method, path, body=None):
        send = getattr(self.signed_in(), method.lower())
        return send(path) if body is None else send(path, body, content_type="application/json")

    def __call__(self, tool, /, **arguments):
        response = self.request("POST", f"/api/tools/{tool}", arguments)
        assert response.status_code == 200, response.json()
        return response.json()

    def refused(self, tool, /, status=400, **arguments):
        response = self.request("POST", f"/api/tools/{tool}", arguments)
        assert response.status_code == status, response.json()
        return response.json()["error"]


@pytest.fixture
def api(desk):
    """`api(staff)("tool", key=value)` gives the result, and `.refused("tool", status, ...)` the error."""
    return lambda staff: Caller(desk, staff)
