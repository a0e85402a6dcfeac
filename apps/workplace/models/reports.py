"""Saved reports, and the dashboards that chart them."""

from django.db import models

from apps.workplace.models.base import Row
from apps.workplace.models.views import SavedList, Shared
from apps.workplace.nature import Nature
from apps.workplace.rights import NOBODY, Rights


class Chart(models.TextChoices):
    BAR = "bar"
    COLUMN = "column"
    LINE = "line"
    DONUT = "donut"
    NUMBER = "number", "Single number"
    NONE = "none"


class Report(SavedList):
    description = models.CharField(max_length=200, blank=True)
    groups = models.JSONField(default=list, blank=True, help_text="Each a field, or a date's field:unit.")
    totals = models.JSONField(default=list, blank=True, help_text="Each is count, or such as sum:amount.")
    chart = models.CharField(max_length=10, choices=Chart, default=Chart.BAR)

    nature = Nature(free=("description",))

    class Meta:
        ordering = ["name", "id"]

    def get_absolute_url(self) -> str:
        return f"/reports/{self.pk}/"


class Dashboard(Shared):
    description = models.CharField(max_length=200, blank=True)

    nature = Nature(free=("description",))

    class Meta:
        ordering = ["name", "id"]

    def get_absolute_url(self) -> str:
        return f"/dashboards/{self.pk}/"


class DashboardChart(Row):
    dashboard = models.ForeignKey(Dashboard, models.CASCADE, related_name="charts")
    report = models.ForeignKey(Report, models.PROTECT, related_name="+")
    position = models.PositiveIntegerField(default=0)

    nature = Nature(part_of="dashboard", key=("dashboard", "report"), free=("position",))
    rights = Rights(read=NOBODY)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["dashboard", "report"], name="charted_once")]

    def __str__(self) -> str:
        return str(self.report)
