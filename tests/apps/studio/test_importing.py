import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.episodes import companies as company_files
from apps.importing import cases, companies
from apps.registry.library import freight, shelf
from apps.registry.library.models import Draft
from deskgym.spec import taskfile
from tests.task_files import ravi, task_file  # noqa: F401

MAIL = b"From: Ann Lee <ann@alder.test>\nTo: bo@ours.test\nSubject: <i>prices</i>\n\n<img src=x>"


@pytest.fixture
def author(signed_in, settings):
    settings.SECRET_KEY = "the stand-ins follow from this"
    return signed_in("author")


def send(client, content=MAIL, **fields):
    files = [SimpleUploadedFile("<u>.eml", content)]
    return client.post("/studio/import/run/", {"sources": files, "company": "ours", **fields})


def test_what_a_file_says_is_shown_as_text(author):
    pages = [send(author).text, send(author, step="import").text, author.get("/studio/import/").text]
    assert all("&lt;i&gt;prices" in page and "<i>" not in page and "<img src=x" not in page for page in pages)
    refused = send(author, b"")
    assert (refused.status_code, "&lt;u&gt;.eml: It is empty" in refused.text) == (422, True)


def test_a_case_waits_until_a_task_covers_it(author):
    send(author, step="import")
    link = f"/studio/author/new/?case={(id := cases.waiting().get().pk)}"
    assert link in author.get("/studio/import/?workflow=pricing&company=ours").text
    assert author.post(f"/studio/import/cases/{id}/workflow/", {"workflow": "other"}).status_code == 400
    cases.cover(str(id), "inbox.prices")
    assert link not in author.get("/studio/import/").text


def test_a_company_is_deleted_with_its_files_once_nothing_is_set_in_it(author):
    send(author, step="import", company="brief")
    digest = companies.find("brief").digest
    draft = Draft.objects.create(id="draft", document=f'{{"digest": "{digest}"}}')
    assert "a draft is set in it" in author.post("/studio/import/companies/brief/delete/").text
    draft.delete()
    author.post("/studio/import/companies/brief/delete/")
    assert (companies.names(), cases.waiting().count(), company_files.is_pinned(digest)) == ([], 0, False)


def test_an_exported_task_is_added_by_its_files(author, small_company, ravi):  # noqa: F811
    def add(file, **others):
        task = SimpleUploadedFile("task.yaml", taskfile.to_yaml(file).encode())
        return author.post("/studio/import/task-file/", {"task": task, **others})

    file = task_file(small_company, ravi)
    misnamed = SimpleUploadedFile(f"{'e' * 32}.sqlite.gz", freight.pack(file).companies[small_company])
    assert "rows are not those" in add(task_file("e" * 32), companies=[misnamed]).text
    assert add(file).status_code == 303
    assert shelf.latest(file.id).by == "the-author"
