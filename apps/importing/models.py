"""Companies that were imported into, and the cases in them that want a task. No original is stored."""

from django.db import models


class NamedCompany(models.Model):
    name = models.CharField(primary_key=True, max_length=40)
    base = models.CharField(max_length=40, help_text="The generated company that it began as.")
    digest = models.CharField(max_length=64)
    earlier = models.JSONField(default=list, help_text="Its digests before the latest import.")
    salt = models.CharField(max_length=64)
    aliases = models.JSONField(default=dict, help_text="Stand-ins, by a salted digest of what they replace.")
    days_moved = models.IntegerField(null=True)
    counts = models.JSONField(default=dict)
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["name"]

    @property
    def digests(self) -> list[str]:
        return [*self.earlier, self.digest]


class ImportedCase(models.Model):
    company = models.ForeignKey(NamedCompany, models.CASCADE, related_name="cases")
    kind = models.CharField(max_length=20)
    title = models.CharField(max_length=255)
    workflow = models.CharField(max_length=60)
    persona = models.BigIntegerField(help_text="The member of staff who has it.")
    persona_name = models.CharField(max_length=120)
    page = models.CharField(max_length=200, help_text="Of the workplace: the one that shows it.")
    task = models.CharField(max_length=200, blank=True, help_text="The task that covers it.")
    dismissed = models.BooleanField(default=False)

    class Meta:
        ordering = ["workflow", "id"]
