"""Adding a list's ticked rows, or the open record, to a campaign."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from apps.crm.models import Campaign, CampaignMember, Contact, Lead
from apps.crm.selling.campaigns import add_members
from apps.workplace import access, fields
from apps.workplace.objects.bulk import check_size
from apps.workplace.objects.declaration import declared
from apps.workplace.objects.listing import Listing
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import counted, refresh, refusing, show_form, toast
from apps.workplace.views.bulk import selected


class JoinForm(fields.Form):
    campaign = fields.LookupField(Campaign.objects.all(), "/campaigns/lookup/")
    status = forms.ChoiceField(label="Member status", choices=CampaignMember.Status.choices)
    overwrite = forms.BooleanField(label="Also give this status to existing members", required=False)


@require_POST
@refusing
def join(request: DeskRequest, model: type[Contact | Lead]) -> HttpResponse:
    user, kind = request.staff, declared(model)
    access.require(user, "create", CampaignMember)
    people: list[Any] = selected(request, Listing(user, kind, request.GET))
    check_size(people)
    form = JoinForm(request.POST if "drawn" in request.POST else None)
    if form.is_valid():
        with form.catching():
            campaign = form.cleaned_data.pop("campaign")
            joined = add_members(user, campaign, people=people, **form.cleaned_data)
            already = f" {len(people) - joined} already belonged to it." * (joined < len(people))
            text = f"Added {counted(joined, kind.singular)} to “{campaign}”.{already}"
            return toast(refresh(request), text, link=f"{campaign.get_absolute_url()}?tab=related")
    text = f"{counted(len(people), kind.singular)} selected."
    context = {"form": form, "records": people, "title": "Add to campaign", "text": text, "submit": "Add"}
    return (show_form if form.is_bound else render)(request, "crm/act.html", context)
