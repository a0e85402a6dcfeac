"""No page asks the database once per row."""

import re
from collections import Counter
from itertools import groupby

from django.apps import apps
from django.db import connections
from django.test.utils import CaptureQueriesContext

from apps.workplace.models import Row
from apps.workplace.transactions import writing
from e2e.workplace.crawling import first_of_each_kind, someone

MOST_REPEATS = 5
_VALUES = re.compile(r"(?:'[^']*'|\b\d+\b)(?:, (?:'[^']*'|\d+))*")


def statements(desk, crawled):
    """For each kind of page, dialog and lookup: how often it runs each statement, values aside."""
    counts = {}
    for role, stops in groupby(first_of_each_kind(crawled).items(), key=lambda stop: stop[1][0]):
        client = desk.client(someone(role))
        for kind, (_, visit) in stops:
            if not visit.url.startswith("/static/"):
                with CaptureQueriesContext(connections["world"]) as captured:
                    response = client.get(
                        visit.url, headers={} if visit.whole_page else {"HX-Request": "true"}
                    )
                assert response.status_code == 200, kind
                counts[kind] = Counter(_VALUES.sub("?", q["sql"]) for q in captured if "SELECT" in q["sql"])
    return counts


def double_the_rows():
    """Give each row a twin with the same links, where no constraint forbids one."""
    with writing("world"), connections["world"].cursor() as cursor:
        for model in apps.get_models():
            if issubclass(model, Row) and model._meta.model_name not in ("staff", "organization"):
                columns = {f'"{each.column}"': each.unique for each in model._meta.concrete_fields}
                twin = [f"{name} + 1" if name == '"id"' else name for name in columns]
                twin = [f"{name} || '0'" if name == '"number"' and columns[name] else name for name in twin]
                table, names, values = model._meta.db_table, ", ".join(columns), ", ".join(twin)
                cursor.execute(f"INSERT OR IGNORE INTO {table} ({names}) SELECT {values} FROM {table}")


def test_no_page_repeats_a_query_for_each_row(desk, crawled):
    """A record's few related rows show it by doubling. A list that is already full shows it by repeating."""
    before, deals = statements(desk, crawled), apps.get_model("crm.Deal").objects.count()
    double_the_rows()
    assert apps.get_model("crm.Deal").objects.count() == 2 * deals
    faults = [
        f"{kind}: {before[kind][sql]}, then {times} of {sql[:60]} … {sql[-120:]}"
        for kind, counts in statements(desk, crawled).items()
        for sql, times in counts.items()
        if times > MOST_REPEATS or times > max(before[kind][sql], 1)
    ]
    assert len(before) > 150
    assert not faults, "\n".join(faults)
