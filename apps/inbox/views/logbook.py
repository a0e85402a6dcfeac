"""The dialog that logs a message to records."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from apps.inbox import extensions, logbook
from apps.inbox.models import LoggedMail, Message
from apps.workplace import access
from apps.workplace.fields import Form, LookupField
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import refresh, show_form, toast
from apps.workplace.skins import skin_of


def log(request: DeskRequest, pk: int) -> HttpResponse:
    user, form = request.staff, Form(request.POST if request.method == "POST" else None)
    message = access.fetch(user, Message, pk)
    for model, source in extensions.log_targets.items():
        if access.may(user, "read", model):
            label = skin_of(request).words(str(model._meta.verbose_name).capitalize())
            form.fields[model._meta.db_table] = LookupField(
                access.visible(user, model), source, label=label, required=False
            )
    if form.is_valid():
        with form.catching():
            records = [record for record in form.cleaned_data.values() if record]
            if not records:
                raise ValidationError("Choose at least one record.")
            for record in records:
                logbook.log(user, message, record=record)
            text = f"Logged to {', '.join(map(str, records))}."
            return toast(refresh(request), text, link=records[0].get_absolute_url())
    note = "Everyone who can see the record will be able to read this message."
    context = {"form": form, "title": "Log to a record", "submit": "Log", "size": "narrow", "note": note}
    return show_form(request, "inbox/dialog.html", context)


@require_POST
def unlog(request: DeskRequest, pk: int) -> HttpResponse:
    logbook.unlog(request.staff, access.fetch(request.staff, LoggedMail, pk))
    return toast(refresh(request), "The message is no longer logged there.")
