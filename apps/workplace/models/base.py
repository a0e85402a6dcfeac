"""The bases of every model in the world."""

from typing import Any, ClassVar

from django.db import models

from apps.workplace.nature import Nature
from apps.workplace.rights import Rights
from apps.workplace.transactions import draw_id


class DrawnId(models.BigIntegerField):
    """A seeded random key, so that neither its value nor its order tells a planted row from the rest."""

    def db_type(self, connection: Any) -> str:
        # Only this exact type makes the key SQLite's rowid, which the search indexes rely on.
        return "integer"

    def get_pk_value_on_save(self, instance: models.Model) -> int:
        return draw_id(instance._meta.label)


class Row(models.Model):
    """Anything that is journalled. Link tables are explicit `through` models, so that they are rows too."""

    id = DrawnId(primary_key=True, editable=False, blank=True)

    nature: ClassVar[Nature] = Nature()
    rights: ClassVar[Rights] = Rights()
    searchable: ClassVar[tuple[str, ...]] = ()

    class Meta:
        abstract = True
