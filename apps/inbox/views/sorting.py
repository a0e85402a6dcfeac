"""The toolbar's commands, and undoing them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.views.decorators.http import require_POST

from apps.inbox import later, listing, triage
from apps.inbox.forms import SnoozeForm
from apps.inbox.listing import Listing
from apps.inbox.models import Conversation, ConversationLabel, Folder, Label
from apps.workplace import access, clock, formats
from apps.workplace.fields import whole_numbers
from apps.workplace.models import Staff
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, problem, refresh, show_form, toast

MAX_AT_ONCE = 500
_MOVED = {
    "inbox": "moved to Inbox",
    "archive": "archived",
    "spam": "reported as spam",
    "trash": "moved to Trash",
}
_LEAVES_THE_READER = ("move", "file", "snooze", "unread")


@require_POST
def sort(request: DeskRequest) -> HttpResponse:
    """`act` is a command for the selection, and `row` is "id command" for one conversation."""
    one, _, command = request.POST.get("row", "").partition(" ")
    try:
        chosen = _found([one]) if one else selection(request.staff, request.POST)
        return carry_out(request, command or request.POST.get("act", ""), chosen)
    except ValidationError as refusal:
        return problem(request, 400, "That can't be done", refusal.messages[0])


@require_POST
def undo(request: DeskRequest) -> HttpResponse:
    """Each step is "command~id-id", so undoing has no more power than the toolbar."""
    try:
        for step in request.POST.get("steps", "").split("_")[:MAX_AT_ONCE]:
            command, _, ids = step.partition("~")
            _run(request.staff, command, _found(ids.split("-")))
    except ValidationError as refusal:
        return problem(request, 400, "That can't be undone", refusal.messages[0])
    return toast(refresh(request), "Action undone.")


def snooze(request: DeskRequest) -> HttpResponse:
    form = SnoozeForm(request.POST or None, initial={"day": clock.today(), "time": "6:00 PM"})
    if form.is_valid():
        with form.catching():
            until = later.Choice("", later.at(form.cleaned_data["day"], form.cleaned_data["time"]))
            return carry_out(request, f"snooze:{until.key}", selection(request.staff, request.GET))
    return show_form(
        request, "inbox/dialog.html", {"form": form, "title": "Snooze until", "submit": "Snooze"}
    )


def selection(user: Staff, given: QueryDict) -> list[Conversation]:
    """The ticked conversations, or all that the list at `everything` has."""
    if "everything" not in given:
        return _found(given.getlist("ids"))
    params = QueryDict(urlsplit(given.get("everything", "")).query)
    found = Listing.read(listing.chosen_mailbox(user, params), params).conversations()
    return _found([str(pk) for pk in found.values_list("pk", flat=True)])


def carry_out(request: DeskRequest, command: str, chosen: Sequence[Conversation]) -> HttpResponse:
    before = _states(chosen)
    outcome = _run(request.staff, command, chosen)
    after = _states(chosen)
    steps: dict[str, list[str]] = defaultdict(list)
    for pk, was in before.items():
        for step in was - after[pk]:
            steps[step].append(str(pk))
        for label in (step for step in after[pk] - was if step.startswith("label:")):
            steps[f"un{label}"].append(str(pk))
    back = request.POST.get("back") or request.GET.get("back", "")
    leaving = re.fullmatch(r"/mail/[!-~]*", back) and command.partition(":")[0] in _LEAVES_THE_READER
    response = go(request, back) if leaving else refresh(request)
    what = "Conversation" if len(chosen) == 1 else f"{len(chosen)} conversations"
    # Sorted, a move comes before a snooze, which it would otherwise end.
    fields = {"steps": "_".join(f"{step}~{'-'.join(ids)}" for step, ids in sorted(steps.items()))}
    return toast(response, f"{what} {outcome}.", undo="/mail/undo/" if steps else "", fields=fields)


def _run(user: Staff, command: str, chosen: Sequence[Conversation]) -> str:
    """Do what a command says, and give what happened in words."""
    match command.split(":"):
        case ["move", folder] if folder in _MOVED:
            triage.move(user, chosen, folder=Folder(folder))
            return _MOVED[folder]
        case ["star" | "unstar" as verb]:
            triage.star(user, chosen, starred=verb == "star")
            return f"{verb}red"
        case ["read" | "unread" as mark]:
            triage.mark(user, chosen, unread=mark == "unread")
            return f"marked as {mark}"
        case ["snooze", key]:
            triage.snooze(user, chosen, until=later.from_key(key))
            return f"snoozed until {formats.moment(later.from_key(key))}"
        case ["unsnooze"]:
            triage.snooze(user, chosen, until=None)
            return "unsnoozed"
        case ["label" | "unlabel" | "file" as verb, key] if whole_numbers([key]):
            return _label(user, verb, access.fetch(user, Label, int(key)), chosen)
    raise ValidationError("There is no such command.")


def _label(user: Staff, verb: str, label: Label, chosen: Sequence[Conversation]) -> str:
    if verb == "unlabel":
        triage.relabel(user, chosen, remove=[label])
        return f"removed from “{label}”"
    triage.relabel(user, chosen, add=[label])
    if verb == "file":
        triage.move(user, chosen, folder=Folder.ARCHIVE)
    return f"{'moved' if verb == 'file' else 'added'} to “{label}”"


def _states(chosen: Sequence[Conversation]) -> dict[int, set[str]]:
    """For each conversation, the commands that would make it as it is."""
    states = {
        each.pk: {
            f"move:{each.folder}",
            "star" if each.starred else "unstar",
            "unread" if each.unread else "read",
            f"snooze:{int(each.snoozed_until.timestamp())}" if each.snoozed_until else "unsnooze",
        }
        for each in chosen
    }
    for use in ConversationLabel.objects.filter(conversation__in=chosen):
        states[use.conversation_id].add(f"label:{use.label_id}")
    return states


def _found(keys: Sequence[str]) -> list[Conversation]:
    if len(keys) > MAX_AT_ONCE:
        raise ValidationError(f"Up to {MAX_AT_ONCE} conversations can be changed at once.")
    chosen = list(Conversation.objects.filter(pk__in=whole_numbers(keys)))
    if not chosen:
        raise ValidationError("Select a conversation first.")
    return chosen
