"""Django's storage API on the registry's database, for nodes that share nothing else."""

from typing import Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import Storage
from django.db.models.functions import Length

from apps.registry.models import StoredFile


class RegistryStorage(Storage):
    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        content = StoredFile.objects.filter(name=name).values_list("content", flat=True).first()
        if content is None:
            raise FileNotFoundError(name)
        return ContentFile(bytes(content), name)

    def _save(self, name: str, content: "File[Any]") -> str:
        row = StoredFile(name=name, content=b"".join(content.chunks()))
        StoredFile.objects.bulk_create(
            [row], update_conflicts=True, unique_fields=["name"], update_fields=["content"]
        )
        return name

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def exists(self, name: str) -> bool:
        return StoredFile.objects.filter(name=name).exists()

    def delete(self, name: str) -> None:
        StoredFile.objects.filter(name=name).delete()

    def size(self, name: str) -> int:
        size: int = StoredFile.objects.values_list(Length("content"), flat=True).get(name=name)
        return size
