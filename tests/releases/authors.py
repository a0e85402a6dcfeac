"""What people keep in the studio: members, a password, a token, a draft and an imported company."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx

import deskgym

PASSWORD = "a sample, and no secret"
COMPANY = "frozen-import"
MAIL = """\
Message-ID: <1@quorvane.example>
Date: Tue, 05 Mar 2024 10:15:00 +0000
From: Saoirse Drozdowski <saoirse@quorvane.example>
To: support@brillowick.example
Subject: A parcel is missing

Two of the three boxes came. Where is the last one?
"""


class Browser(httpx.Client):
    def __init__(self, gym: deskgym.Gym) -> None:
        super().__init__(base_url=gym.url, follow_redirects=True, timeout=300, trust_env=False)

    def read(self, path: str) -> str:
        return self.get(path).raise_for_status().text

    def submit(self, path: str, page: str = "/studio/", **fields: str) -> httpx.Response:
        token = re.search(r'name="page-token" content="(\w+)"', self.read(page))[1]
        return self.post(path, headers={"X-Page-Token": token}, data=fields).raise_for_status()


def command(gym: deskgym.Gym, *arguments: object) -> dict:
    line = [sys.executable, "-m", "deskgym", *map(str, arguments), "--json"]
    variables = os.environ | {"DESKGYM_URL": gym.url, "DESKGYM_TOKEN": gym.token}
    return json.loads(subprocess.check_output(line, env=variables))


def import_mail(gym: deskgym.Gym, folder: Path) -> dict[str, int]:
    """What it created. A company that has this mail already takes nothing."""
    (file := folder / "parcel.eml").write_text(MAIL)
    return command(gym, "import", file, "--company", COMPANY, "--ours", "brillowick.example")["created"]


def work(gym: deskgym.Gym, task: str, folder: Path) -> dict:
    """Give the admin's name and token, and a text that each of some pages must go on showing."""
    import_mail(gym, folder)
    with Browser(gym) as browser:
        link = browser.post("/api/v1/sign-in-links", headers={"Authorization": f"Bearer {gym.token}"}).json()
        browser.submit(link["path"], page=link["path"])
        browser.submit("/studio/account/password/", new=PASSWORD, again=PASSWORD)
        made = browser.submit("/studio/account/tokens/new/", name="Nightly evaluation").text
        browser.submit("/studio/members/new/", username="frozen-reviewer", role="reviewer")
        draft = browser.submit(f"/studio/author/duplicate/{task}/").url.path.removesuffix("ask/")
    pages = {
        "/studio/members/": "frozen-reviewer",
        "/studio/import/": "A parcel is missing",
        "/studio/author/": draft,
        f"{draft}check/": gym.task(task).checks[0].name,
    }
    return {"admin": link["username"], "token": re.search(r'value="(dg_[\w-]+)"', made)[1], "pages": pages}
