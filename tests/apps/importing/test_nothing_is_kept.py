"""Import through a real server that has a data folder, a temporary folder and a log of its own."""

import base64
import gzip
import json
import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest
from django.conf import settings

from deskgym.paths import SERVER_ROOT
from seeds import pool
from tests.apps.importing.planted import FILES, NAMES, NUMBERS, found_in, found_under

PATHS = sorted(FILES.iterdir())


@pytest.fixture
def folder(tmp_path):
    """With the base company, which takes long to build."""
    pinned = settings.HOME / "storage" / "companies" / f"{pool.company('halcyon').digest}.sqlite"
    for path in [pinned, *settings.HOME.glob("cache/company-halcyon-*.txt")]:
        (copy := tmp_path / path.relative_to(settings.HOME)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    (tmp_path / "tmp").mkdir()
    return tmp_path


@pytest.fixture
def environment(folder):
    variables = os.environ | {"DESKGYM_HOME": str(folder), "TMPDIR": str(folder / "tmp")}
    variables |= {"DESKGYM_TOKEN": "token", "DESKGYM_LOG": "debug"}
    variables.pop("DESKGYM_DATABASE_URL", None)
    command = [sys.executable, "-m", "apps.server", "--exit-with-stdin"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        (folder / "server.log").open("wb") as log,
        subprocess.Popen(command, cwd=SERVER_ROOT, env=variables, stderr=log, **pipes) as server,
    ):
        yield variables | {"DESKGYM_URL": json.loads(server.stdout.readline())["control_url"]}


def test_the_search_finds_all_that_was_planted_and_sees_through_encodings():
    assert set().union(*found_under(FILES).values()) == {*NAMES, *NUMBERS}
    text = "Dear Mr. Wójcik, how are you?".encode()
    hidden = [gzip.compress(text), *(base64.b64encode(bytes(shift) + text) for shift in range(3))]
    hidden += [b"W=C3=B3j=\ncik", json.dumps("Wójcik").encode(), "Wójcik".encode("utf-16")]
    assert [found_in(each) for each in hidden] == [{"Wójcik"}] * len(hidden)


def test_no_planted_name_address_or_number_reaches_the_data_folder(folder, environment):
    def deskgym(*words):
        command = [sys.executable, "-m", "deskgym", *words, "--json"]
        return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE).stdout)

    url, token = environment["DESKGYM_URL"], {"Authorization": "Bearer token"}
    with httpx.Client(base_url=url, follow_redirects=True, timeout=300) as browser:

        def post(path, page, **sent):
            page_token = re.search(r'name="page-token" content="(\w+)"', browser.get(page).text)[1]
            return browser.post(path, headers={"X-Page-Token": page_token}, **sent)

        def upload(files, **fields):
            named = [("sources", each) for each in files]
            return post(
                "/studio/import/run/", "/studio/import/", files=named, data={"company": "ours", **fields}
            )

        link = browser.post("/api/v1/sign-in-links", headers=token).json()["path"]
        post(link, link)
        mail = [(f"Okonkwo-{path.name}", path.read_bytes()) for path in PATHS if path.suffix != ".csv"]
        assert "Okonkwo" in upload(mail).text
        assert upload([*mail, ("Vantrexa.csv", b"Wojcik,Tschirner\n1,2")], step="import").status_code == 422
        assert "4 messages" in upload(mail, step="import").text
        result = deskgym("import", *(path for path in PATHS if path.suffix == ".csv"), "--company", "ours")
        assert (list(result), result["created"]["crm.Contact"]) == (["created", "skipped"], 3)
        started = browser.post(
            "/api/v1/episodes", headers=token, json={"task": "crm.new-mobile", "company": "ours"}
        )
        assert browser.get(started.json()["url"]).status_code == 200

    assert len([*folder.glob("storage/companies/*"), *folder.glob("episodes/*.sqlite")]) == 4
    assert found_under(folder) == {}
