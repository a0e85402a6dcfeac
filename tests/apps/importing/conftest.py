import pytest

from apps.importing import running
from deskgym.spec.importing import NewImport, SourceFile
from tests.apps.importing.planted import FILES
from tests.apps.studio.conftest import _migrated, _registry  # noqa: F401


@pytest.fixture(autouse=True)
def _same_stand_ins(settings):
    settings.SECRET_KEY = "the stand-ins follow from this"


@pytest.fixture
def bring():
    """`bring("thread.mbox", ("a.csv", text), preview=True)` imports files of `files/`, or given ones."""

    def run(*files, company="ours", **options):
        pairs = [
            (each, (FILES / each).read_text("utf-8")) if isinstance(each, str) else each for each in files
        ]
        sources = [SourceFile(name=name, content=text.encode()) for name, text in pairs]
        return running.run(NewImport(company=company, files=sources, **options))

    return run
