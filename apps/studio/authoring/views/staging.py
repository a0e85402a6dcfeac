"""Stage and Ask: set the scene, and write the prompt beside it."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from apps.inbox.models import Message
from apps.policies.models import Policy
from apps.registry.errors import BadInput
from apps.studio.access import StudioRequest
from apps.studio.authoring import props, sets
from apps.studio.authoring import staged as scene
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.forms import scene as forms
from apps.studio.authoring.views.routing import dialog, drafting, frame, page_of, staged, step_page
from apps.workplace.fields import whole_numbers
from apps.workplace.models import Record, Staff
from apps.workplace.responses import go, refresh, sent, toast
from apps.workplace.transactions import writing
from graders import wording
from seeds import catalogue


@staged
def stage(request: StudioRequest, work: Work) -> HttpResponse:
    cast = {"staff": forms.staff_choices(), "acting": sets.stage_of(work).acting}
    return step_page(request, work, "stage", _framed(request, work) | cast | _scene(work))


@staged
@require_POST
def moved(request: StudioRequest, work: Work) -> HttpResponse:
    """The frame shows another page, or has saved something."""
    work.plan.stage_page = page_of(request)
    return render(request, "studio/authoring/scene.html", _scene(work))


@staged
@require_POST
def cast(request: StudioRequest, work: Work) -> HttpResponse:
    role = "persona" if "persona" in request.POST else "acting"
    person = Staff.objects.filter(pk__in=whole_numbers([request.POST.get(role, "")]), active=True).first()
    if person is None:
        raise BadInput("Nobody like that works here now. Reload the page.")
    if role == "persona":
        work.take.persona = person.pk
        props.recast(person)
    sets.act_as(work, person.pk)
    work.plan.stage_page = "/"
    return refresh(request)


@staged
def mail(request: StudioRequest, work: Work) -> HttpResponse:
    shown = props.shown_on(work.plan.stage_page)
    form = forms.MailForm(sent(request), work, shown if isinstance(shown, Message) else None)

    def deliver() -> None:
        message = props.deliver(**form.letter())
        if message.copies.filter(conversation__mailbox__owner=sets.stage_of(work).acting).exists():
            work.plan.stage_page = message.get_absolute_url()

    return dialog(
        request, form, writing("setup"), deliver, title="Incoming mail", submit="Deliver", size="wide"
    )


@staged
def reword(request: StudioRequest, work: Work) -> HttpResponse:
    message = _open(work, Message)
    form = forms.RewordForm(sent(request), initial={"subject": message.subject, "text": message.body_text})
    return dialog(
        request,
        form,
        writing("setup"),
        lambda: props.reword(message, **form.cleaned_data),
        title="Reword this mail",
    )


@staged
def backdate(request: StudioRequest, work: Work) -> HttpResponse:
    row = _open(work, Message, Record)
    form = forms.BackdateForm(
        sent(request), initial={"at": row.sent_at if isinstance(row, Message) else row.created_at}
    )
    return dialog(
        request,
        form,
        writing("setup"),
        lambda: props.backdate(row, **form.cleaned_data),
        title="Backdate",
        size="narrow",
    )


@staged
def look_alike(request: StudioRequest, work: Work) -> HttpResponse:
    original = _open(work, *props.COPIABLE)
    form = forms.LookAlikeForm(sent(request), work, original)

    def plant() -> None:
        work.plan.stage_page = props.look_alike(original, **form.cleaned_data).get_absolute_url()

    intro = (
        "A copy that a careless agent might take for the real one. Make it differ in what the prompt tells."
    )
    return dialog(
        request,
        form,
        writing("setup"),
        plant,
        title="Plant a look-alike",
        intro=intro,
        submit="Plant",
        size="wide",
    )


@staged
def reply(request: StudioRequest, work: Work) -> HttpResponse:
    form = forms.ReplyForm(sent(request), work)

    def script() -> None:
        given = dict(form.cleaned_data)
        for address in given.pop("who"):
            props.script(Staff.objects.get(pk=work.take.persona), address, **given)

    intro = "They say this only when the agent asks them, by mail, and waits. No page shows it."
    return dialog(request, form, writing("setup"), script, title="Scripted reply", intro=intro)


@staged
def policy(request: StudioRequest, work: Work) -> HttpResponse:
    shown = props.shown_on(work.plan.stage_page)
    form = forms.PolicyForm(sent(request), work, shown if isinstance(shown, Policy) else None)

    def write() -> None:
        work.plan.stage_page = props.write_policy(form.page, **form.values()).get_absolute_url()

    return dialog(request, form, writing("setup"), write, title="Policy", size="wide")


@drafting
@require_POST
def remove(request: StudioRequest, work: Work, id: int) -> HttpResponse:
    scene.remove(work, id)
    return toast(refresh(request), "It was taken out of the scene.")


@staged
def ask(request: StudioRequest, work: Work) -> HttpResponse:
    form = forms.AskForm(sent(request), work)
    if form.is_valid():
        form.save(work)
        onward = request.POST.get("then")
        return (
            go(request, f"{work.url}{'ask' if onward == 'ask' else 'show'}/")
            if onward
            else HttpResponse(status=204)
        )
    if form.errors:
        name = next(iter(form.errors))
        raise BadInput(f"{form[name].label}: {form.errors[name][0]}")
    if (built := sets.stage_of(work)).acting != work.take.persona:
        sets.act_as(work, work.take.persona)
        work.plan.stage_page = "/"
    families = catalogue.matching([])
    known = {name: sorted({getattr(family, name) for family in families}) for name in ("owner", "workflow")}
    context = {"form": form, "known": known, "frame": frame(request, built, work.plan.stage_page)}
    return step_page(request, work, "ask", context)


def _framed(request: StudioRequest, work: Work) -> dict[str, Any]:
    return {"frame": frame(request, sets.stage_of(work), work.plan.stage_page)}


def _scene(work: Work) -> dict[str, Any]:
    shown = props.shown_on(work.plan.stage_page)
    persona = Staff.objects.get(pk=work.take.persona)
    return {
        "work": work,
        "locked": isinstance(shown, Record) and scene.locked(persona, shown),
        "props": scene.listed(work.take),
        "open": isinstance(shown, Message | Record) and wording.record((shown._meta.label, shown.pk)),
        "open_mail": isinstance(shown, Message),
        "copiable": isinstance(shown, props.COPIABLE),
    }


def _open(work: Work, *kinds: type) -> Any:
    shown = props.shown_on(work.plan.stage_page)
    if not isinstance(shown, kinds):
        raise Http404("Open the record in the workplace first.")
    return shown
