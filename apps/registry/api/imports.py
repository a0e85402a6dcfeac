"""Imports of real mail, calendars and CRM exports."""

from apps.importing import running
from apps.registry.api.plumbing import route
from deskgym.spec.importing import Imported, NewImport


@route("POST", Imported, NewImport, roles=["author"])
def import_files(options: NewImport) -> Imported:
    """Bring files into a named company, with stand-ins for whatever identifies someone."""
    return running.run(options)
