"""Every route of the control port, tried as each role. A route that the tables leave out fails."""

from fnmatch import fnmatchcase

import pytest
from django.test import Client

from apps.studio import credentials
from tests.apps.studio.routes import example, routes

ANYONE = {"nobody", "author", "reviewer", "admin", "server"}
STAFF, ADMINS = ANYONE - {"nobody"}, {"admin", "server"}
AUTHORS, REVIEWERS = ADMINS | {"author"}, ADMINS | {"reviewer"}

# The first pattern that matches a route says who gets in.
PAGES = {
    "/studio/sign-in/*": ANYONE,
    "/studio/sign-out/": STAFF,
    "/studio/": STAFF,
    "/studio/account/*": STAFF,
    "/studio/members/*": ADMINS,
    "/studio/dashboards/held-out/": ADMINS,
    "/studio/dashboards/*": STAFF,
    "/studio/author/*": AUTHORS,
    "/studio/import/*": AUTHORS,
    "/studio/review/*": REVIEWERS,
    "/studio/tasks/*": STAFF,
    "/studio/play/*": STAFF,
    **dict.fromkeys(["/studio/episodes/*/finding/*", "/studio/episodes/*/labels/"], REVIEWERS),
    "/studio/episodes/*": STAFF,
}
API = {
    **dict.fromkeys(["health", "schema", "docs"], ANYONE),
    **dict.fromkeys(["task-files", "imports"], AUTHORS),
    **dict.fromkeys(["labels", "opinions", "calibrations", "reviews", "episodes/*/review"], REVIEWERS),
    **dict.fromkeys(
        ["load", "builds", "tasks*", "runs*", "plans*", "episodes*", "suites/*", "ledger", "coverage"], STAFF
    ),
    **dict.fromkeys(["placements", "rules", "moves", "samples", "benchmarks"], ADMINS),
    **dict.fromkeys(["rescores", "gates", "exports", "prunings", "metrics"], ADMINS),
    "hacks": STAFF,
    "surrogates": STAFF,
    "surrogates/*": ADMINS,
    "sign-in-links": {"server"},
}
TABLE = {"/": ANYONE, "/studio": ANYONE, **PAGES, **{f"/api/v1/{key}": who for key, who in API.items()}}


def let_in(route):
    who = next((who for pattern, who in TABLE.items() if fnmatchcase(route, pattern)), None)
    assert who, f"Say in this file's tables who may open {route}."
    return who


@pytest.mark.parametrize("role", ["nobody", "author", "reviewer", "admin"])
def test_each_page_lets_in_just_the_roles_of_the_table(signed_in, role):
    client, wrong = Client() if role == "nobody" else signed_in(role), []
    for route, _ in routes():
        if route.startswith("/api/"):
            continue
        allowed = role in let_in(route)
        for method in ["GET"] if allowed else ["GET", "POST"]:
            answer = client.generic(method, example(route))
            to_sign_in = answer.get("Location", "").startswith("/studio/sign-in/")
            seen = "sign in" if to_sign_in else {403: "refused", 500: "broken"}.get(answer.status_code, "in")
            if seen != ("in" if allowed else "sign in" if role == "nobody" else "refused"):
                wrong.append(f"{method} {route}: {answer.status_code}")
    assert wrong == []


@pytest.mark.parametrize("role", sorted(ANYONE))
def test_each_api_route_lets_in_just_the_roles_of_the_table(client, signed_in, role):
    fixed = {"nobody": "dg_unknown", "server": "server-token"}
    token, wrong = fixed.get(role) or credentials.new_token(signed_in(role).member, "Test"), []
    for route, view in routes():
        if not route.startswith("/api/"):
            continue
        method = "POST" if hasattr(view.cls, "post") else "GET"
        status = client.generic(
            method,
            example(route),
            "not JSON",
            "application/json",
            headers={"Authorization": f"Bearer {token}"},
        ).status_code
        expected = {200, 400, 404} if role in let_in(route) else {401 if role == "nobody" else 403}
        if status not in expected:
            wrong.append(f"{method} {route}: {status}")
    assert wrong == []
