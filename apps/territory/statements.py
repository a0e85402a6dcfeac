"""The books, week by week."""

from apps.territory.economy.books import ASSETS, RESULTS
from apps.territory.economy.business import Report
from apps.territory.economy.overview import Shown, dollars
from apps.territory.models import Week
from apps.territory.standing import Standing


def books(standing: Standing) -> Shown:
    """Income is positive, and a cost negative."""
    kept, weeks = standing.business.books, []
    for number, worth, text in Week.objects.exclude(report="").values_list("number", "worth", "report"):
        results = Report.model_validate_json(text).results
        weeks.append(
            {
                "week": number - 1,
                "results": {account.value: dollars(results[account]) for account in RESULTS},
                "profit": dollars(sum(results.values())),
                "net_worth": dollars(worth),
            }
        )
    return {
        "opening_worth": dollars(kept.opening_worth),
        "net_worth": dollars(kept.worth),
        "profit": dollars(kept.worth - kept.opening_worth),
        "assets": {account.value: dollars(kept[account]) for account in ASSETS},
        "results": {account.value: dollars(-kept[account]) for account in RESULTS},
        "closed_weeks": weeks,
    }
