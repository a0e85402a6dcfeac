"""What each role may do, read from the same declarations that `access` enforces."""

from collections import defaultdict

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from apps.administration.pages import Page, show
from apps.workplace.models import Staff
from apps.workplace.objects.declaration import OBJECTS, SETTINGS, ObjectType
from apps.workplace.requests import DeskRequest
from apps.workplace.rights import EVERYONE, Reach, Rights, Role, Rule

REACHES: dict[Rule, str] = {Reach.ALL: "All", Reach.TEAM: "Own and team's", Reach.OWN: "Own"}
VERBS = ("read", "create", "edit", "delete")


def extent(rights: Rights, role: Role, verb: str) -> str:
    """How far a right reaches, in words. Nothing means that the role lacks it."""
    if role not in getattr(rights, verb) or (verb != "create" and role not in rights.read):
        return ""
    if verb == "create":
        return "Yes"
    rule: Rule = Reach.ALL if role in rights.sees_all else rights.sees
    if verb != "read" and role not in rights.changes_all and rights.changes is not Reach.ALL:
        rule = rights.changes
    return REACHES.get(rule, "By related record")


def _limits(kind: ObjectType, role: Role) -> str:
    rights, barred = kind.model.rights, defaultdict(list)
    for name, attribute in kind.attributes.items() if role in rights.read else ():
        if role not in rights.shown_to.get(name, EVERYONE):
            barred["Hidden"].append(attribute.label)
        elif role not in rights.set_by.get(name, EVERYONE):
            barred["Read-only"].append(attribute.label)
    return " ".join(f"{how}: {', '.join(labels)}." for how, labels in barred.items())


@require_safe
def _index(request: DeskRequest) -> HttpResponse:
    role = Role(request.GET["role"]) if request.GET.get("role") in Role.values else Role.SALES_REP
    kinds = sorted([*OBJECTS.values(), *SETTINGS.values()], key=lambda kind: kind.plural)
    context = {
        "roles": Role.choices,
        "role": role,
        "holders": Staff.objects.filter(role=role, active=True).count(),
        "lines": [
            (kind, [extent(kind.model.rights, role, verb) for verb in VERBS], _limits(kind, role))
            for kind in kinds
        ],
    }
    return show(request, "administration/roles.html", context)


PAGE = Page(
    slug="roles",
    title="Roles",
    icon="shield-check",
    group="People",
    about="What each role may do. “Team” means a user's reports and queues.",
    routes={"": _index},
)
