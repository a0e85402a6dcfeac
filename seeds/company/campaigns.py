"""Campaigns of the past year and the next months, with their members."""

from datetime import timedelta

from apps.crm.models import Campaign, CampaignMember, Contact, Lead
from apps.workplace import clock
from seeds.company.plan import Plan
from seeds.company.rows import Rows
from seeds.dice import dice, pick, weighted
from seeds.factories.billing import CampaignFactory, during
from seeds.factories.quotes import in_finance, selling

Member = CampaignMember.Status
GATHERINGS = (Campaign.Type.WEBINAR, Campaign.Type.TRADE_SHOW, Campaign.Type.EVENT)


def run_campaigns(plan: Plan) -> None:
    reachable = {"email_opt_out": False, "do_not_call": False}
    people: list[Contact | Lead] = [
        *Contact.objects.filter(**reachable),
        *Lead.objects.filter(**reachable, converted_at=None),
    ]
    rows = Rows()
    today, someone = clock.today(), in_finance()
    for entry in selling()["campaigns"]:
        start = today + timedelta(days=entry["starts"] + dice().randint(-3, 3))
        end = start + timedelta(days=entry["days"])
        status = "planned" if start > today else "in_progress" if end >= today else "completed"
        budget = 500 * dice().randint(*((16, 50) if entry["type"] == "trade_show" else (2, 14)))
        campaign = CampaignFactory.create(
            name=entry["name"].format(product=pick(plan.products)),
            type=entry["type"],
            status="aborted" if entry.get("aborted") else status,
            start_date=start,
            end_date=end,
            budget=budget,
            actual_cost=budget * dice().randint(70, 118) // 100 if status == "completed" else None,
            description=entry["description"],
            created_at=during(min(start, today) - timedelta(days=dice().randint(10, 40)), someone),
        )
        known = [each for each in people if each.created_at.date() <= end]
        for person in dice().sample(known, min(len(known), dice().randint(12, 32) * plan.size)):
            link = {"lead" if isinstance(person, Lead) else "contact": person}
            rows.add(CampaignMember(campaign=campaign, status=weighted(_shares(campaign)), **link))
    rows.flush()


def _shares(campaign: Campaign) -> dict[str, float]:
    if campaign.type not in GATHERINGS:
        return {Member.PLANNED: 3 * (campaign.status != "completed"), Member.SENT: 6, Member.RESPONDED: 2}
    if campaign.status == Campaign.Status.PLANNED:
        return {Member.PLANNED: 3, Member.SENT: 4, Member.REGISTERED: 3, Member.DECLINED: 1}
    return {Member.SENT: 3, Member.ATTENDED: 5, Member.NO_SHOW: 2, Member.DECLINED: 1}
