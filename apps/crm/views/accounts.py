"""An account's place among its parents and branches."""

from dataclasses import dataclass, field

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.crm.models import Account
from apps.workplace import access
from apps.workplace.requests import DeskRequest


@dataclass
class Branch:
    account: Account
    children: list["Branch"] = field(default_factory=list)


@require_safe
def hierarchy(request: DeskRequest, pk: int) -> HttpResponse:
    account = access.fetch(request.staff, Account, pk)
    accounts = access.visible(request.staff, Account).select_related("owner")
    parents = dict(accounts.values_list("id", "parent"))

    def top_of(key: int) -> int:
        seen = {key}
        while parents[key] in parents and parents[key] not in seen:
            seen.add(key := parents[key])
        return key

    top = top_of(pk)
    branches = {
        each.pk: Branch(each)
        for each in accounts.filter(pk__in=[key for key in parents if top_of(key) == top])
    }
    for key, branch in branches.items():
        if key != top:
            branches[parents[key]].children.append(branch)
    return render(request, "crm/hierarchy.html", {"account": account, "branch": branches[top]})
