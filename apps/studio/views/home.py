"""The first page: what this member can do here, and what has happened lately."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import render

from apps.studio.access import StudioRequest, requires
from apps.studio.dashboards import activity
from apps.studio.models import Member
from seeds import catalogue

RECENT_RUNS = 5


@dataclass(frozen=True)
class Door:
    title: str
    text: str
    url: str
    icon: str
    tone: str
    roles: tuple[str, ...] = ()


DOORS = [
    Door(
        "Play a task",
        "Do a task in the workplace as an agent would, and see its verdict.",
        "/studio/tasks/",
        "play",
        "green",
    ),
    Door(
        "Author tasks",
        "Set a scene and do the job once. Your clicks become the checks.",
        "/studio/author/",
        "pen-tool",
        "indigo",
        ("author",),
    ),
    Door(
        "Import real cases",
        "Bring in mail, calendars and CRM exports, with stand-ins for names.",
        "/studio/import/",
        "upload",
        "teal",
        ("author",),
    ),
    Door(
        "Watch episodes",
        "Step through what an agent saw, did and changed.",
        "/studio/episodes/",
        "film",
        "blue",
    ),
    Door(
        "Review the odd ones",
        "Work through the queue, and mark hacks and graders' mistakes.",
        "/studio/review/",
        "shield-check",
        "amber",
        ("reviewer",),
    ),
    Door(
        "Follow training",
        "Live runs, pass rates by checkpoint, calibration and coverage.",
        "/studio/dashboards/",
        "chart-line",
        "purple",
    ),
]


@requires()
def home(request: StudioRequest) -> HttpResponse:
    member = request.user
    context = {
        "doors": [door for door in DOORS if member.has_role(*door.roles)],
        "authors": member.has_role("author"),
        "alone": member.is_admin and not Member.objects.exclude(pk=member.pk).exists(),
        "tasks": len(catalogue.matching([])),
        "live": activity.live(),
        "standings": activity.standings(list(activity.runs()[:RECENT_RUNS])),
    }
    return render(request, "studio/home.html", context)
