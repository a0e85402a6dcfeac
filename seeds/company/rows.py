"""Rows that are made in memory and written together. One by one, saving costs more than all the rest."""

from collections import defaultdict
from typing import TypeVar

from django.db import connections

from apps.crm.models.numbered import Numbered
from apps.workplace.models import Row
from apps.workplace.transactions import WORLD, draw_id
from seeds.factories.memory import claim

_Row = TypeVar("_Row", bound=Row)
_AS_THEY_ARE = (str, int, bool, type(None))


class Rows:
    def __init__(self) -> None:
        self._waiting: dict[type[Row], list[Row]] = defaultdict(list)

    def add(self, row: _Row) -> _Row:
        """It gets its id at once, and can still be changed until the flush."""
        row.pk = draw_id(row._meta.label)
        self._waiting[type(row)].append(row)
        return row

    def flush(self) -> None:
        connection = connections[WORLD]
        with connection.cursor() as cursor:
            for model, rows in self._waiting.items():
                fields = model._meta.concrete_fields
                columns = ", ".join(f'"{field.column}"' for field in fields)
                values = [
                    [
                        value
                        if type(value := vars(row)[field.attname]) in _AS_THEY_ARE
                        else field.get_db_prep_save(value, connection)
                        for field in fields
                    ]
                    for row in rows
                ]
                marks = ", ".join(["%s"] * len(fields))
                cursor.executemany(
                    f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({marks})', values
                )
        self._waiting.clear()


def unused_number(model: type[Numbered]) -> str:
    while not claim(model, "number", number := model.new_number()):
        pass
    return number
