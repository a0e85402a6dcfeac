"""Moves that put people in a campaign, and change how they stand in it."""

from apps.crm.models import Campaign, CampaignMember, Contact, Lead
from deskgym.spec.actions import Action, Click, Select
from seeds.moves.records import DIALOG, fill_in, look_up, menu_item, open_tab, save


def add_ticked(campaign: Campaign, status: str = "", *, overwrite: bool = False) -> list[Action]:
    """On a list of contacts or leads, after `records.tick_rows` or `tick_page`."""
    actions: list[Action] = [Click(role="button", name="Add to campaign"), *look_up("Campaign", campaign)]
    if status:
        actions.append(
            Select(role="combobox", name="Member status", option=CampaignMember.Status(status).label)
        )
    if overwrite:
        actions.append(Click(role="checkbox", within=DIALOG))
    return [*actions, *save("Add")]


def add_open_record(campaign: Campaign, status: str = "") -> list[Action]:
    """On a contact's or a lead's page."""
    values = {"status": status} if status else {}
    return [*menu_item("Add to campaign"), *fill_in(CampaignMember, campaign=campaign, **values), *save()]


def set_status(person: Contact | Lead, status: str) -> list[Action]:
    """On the campaign's page. So is `remove`."""
    editing = Click(role="button", name=f"Edit {person}")
    return [*open_tab("Related"), editing, *fill_in(CampaignMember, status=status), *save()]


def remove(person: Contact | Lead) -> list[Action]:
    return [
        *open_tab("Related"),
        Click(role="button", name=f"Remove {person}"),
        Click(role="button", name="Remove"),
    ]
