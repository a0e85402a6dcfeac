"""The same task, seed and actions give the same pages, journal and verdict on any day, in any zone."""

import os
import subprocess
import sys

from django.conf import settings

SCRIPT = """
import datetime, hashlib, re, sys, time_machine
time_machine.travel(datetime.datetime.fromisoformat(sys.argv[1])).start()
import django
django.setup()
from django.test import Client
from apps.registry import endings, lifecycle
from apps.server.preview import as_world
from apps.server.wsgi import migrate_registry
from deskgym.spec.control import NewEpisode

migrate_registry()
episode = lifecycle.start(NewEpisode(task="crm.close-won-deal"))
with as_world():
    client = Client()
    home = client.get(f"/enter/{episode.ticket}", follow=True)
    token = re.search('page-token" content="(.*?)"', home.text)[1]
    event = {"title": "Call", "date": "tomorrow", "start_time": "2pm", "end_time": "3pm", "show_as": "busy"}
    assert client.post("/calendar/new/", {**event, "zone": "UTC", "page_token": token}).status_code == 303
    lifecycle.wait(episode, 90)
    for path in ("/", "/deals/", "/mail/", "/calendar/", "/policies/closing-a-deal/"):
        page = client.get(path)
        print(path, page.status_code, hashlib.sha256(page.text.replace(token, "").encode()).hexdigest())
print(endings.finish(episode).model_dump_json())
"""


def test_another_date_zone_and_hash_seed_change_nothing(new_home):
    def play(zone, today, hash_seed):
        environment = {**os.environ, "TZ": zone, "PYTHONHASHSEED": hash_seed, "DESKGYM_HOME": str(new_home())}
        command = [sys.executable, "-c", SCRIPT, today]
        return subprocess.check_output(command, env=environment, cwd=settings.FIXTURES.parent, text=True)

    first = play("Pacific/Kiritimati", "2019-02-28T23:59+00:00", "1")
    assert first.count(" 200 ") == 5
    assert 'Event \\"Call\\" created' in first
    assert play("America/Anchorage", "2031-11-02T08:30+00:00", "2") == first
