from datetime import date

import pytest
from django.http import QueryDict

from apps.crm.objects.customers import ACCOUNTS
from apps.crm.objects.deals import DEALS
from apps.workplace.models import Dashboard, Export, Report
from apps.workplace.reports import charts, services
from apps.workplace.reports.running import Run, reportable
from seeds.company.reports import build_reports
from seeds.factories.crm import AccountFactory, DealFactory


@pytest.fixture
def deals(cast):
    account = AccountFactory(owner=cast.ravi, name="=Alderwick")
    rows = [
        (cast.ravi, "proposal", 1000, "USD", 1),
        (cast.ravi, "proposal", None, "USD", 1),
        (cast.ravi, "discovery", 500, "USD", 3),
        (cast.petra, "proposal", 2000, "EUR", 3),
    ]
    return [
        DealFactory(
            account=account, owner=who, stage=stage, amount=amount, currency=unit, close_date=date(2026, m, 9)
        )
        for who, stage, amount, unit, m in rows
    ]


def saved(user, kind, query, audience="everyone"):
    return services.save_report(user, Run(user, kind, QueryDict(query)), name=query[:80], audience=audience)


def test_totals_cover_what_the_viewer_sees_and_name_their_rates(api, cast, deals):
    made = api(cast.mona)(
        "save_report", name="P", object="deals", group_by=["stage", "close_date:month"],
        totals=["sum:amount", "average:amount"], audience="everyone",
    )  # fmt: skip
    team, own, euros = (
        api(who)("run_report", report=made["report"]["id"]) for who in (cast.mona, cast.ravi, cast.petra)
    )
    assert [
        (each["group"], each["count"], each["sum:amount"], each["average:amount"]) for each in team["groups"]
    ] == [
        (["Discovery"], 1, 500, 500),
        (["Discovery", "Mar 2026"], 1, 500, 500),
        (["Proposal"], 3, 3200, 1600),
        (["Proposal", "Jan 2026"], 2, 1000, 1000),
        (["Proposal", "Mar 2026"], 1, 2200, 2200),
    ]
    assert "1.10 to the euro" in team["note"]
    assert (own["totals"]["sum:amount"], "note" in own) == (1500, False)
    assert (euros["totals"]["sum:amount"], euros["currency"]) == (2000, "EUR")
    drilled = api(cast.mona)("run_report", report=made["report"]["id"], drill=team["groups"][-1]["keys"])
    assert [each["id"] for each in drilled["records"]] == [deals[3].pk]


@pytest.mark.parametrize("query", ["total=sum:credit_limit", "f=credit_limit:gt:1"])
def test_a_report_on_a_hidden_field_is_refused_on_its_page_its_dashboard_and_its_export(
    desk, cast, deals, query
):
    report, board = (
        saved(cast.fiona, ACCOUNTS, query),
        services.save_dashboard(cast.fiona, name="D", audience="everyone"),
    )
    services.add_chart(cast.fiona, board, report=report)
    assert "View report" in desk.client(cast.fiona).get(board.get_absolute_url()).text
    client = desk.client(cast.ravi)
    assert client.get(report.get_absolute_url()).status_code == 400
    assert client.post(f"/reports/build/accounts/export/?{query}", {"layout": "summary"}).status_code == 400
    assert "View report" not in client.get(board.get_absolute_url()).text


def test_a_private_report_is_its_owners_and_a_shared_one_cannot_be_changed_by_others(desk, cast):
    private, shared = saved(cast.mona, DEALS, "group=type", "me"), saved(cast.mona, DEALS, "group=stage")
    client = desk.client(cast.ravi)
    assert client.get(private.get_absolute_url()).status_code == 403
    assert client.post(f"{shared.get_absolute_url()}delete/").status_code == 403
    assert (
        client.post(
            f"/reports/build/deals/save/?report={shared.pk}", {"name": "x", "audience": "me"}
        ).status_code
        == 403
    )
    assert desk.client(cast.sam).get(shared.get_absolute_url()).status_code == 403


def test_an_exported_summary_is_recorded_and_has_no_formula(desk, cast, deals):
    url = "/reports/build/deals/export/?group=account&total=sum:amount"
    sheet = desk.client(cast.ravi).post(url, {"layout": "summary"}).content.decode("utf-8-sig")
    assert sheet.splitlines() == ["Account,Records,Sum of amount (USD)", "'=Alderwick,3,1500"]
    assert Export.objects.get().record_ids == sorted(each.pk for each in deals[:3])


def test_a_chart_over_time_skips_no_period(cast, deals):
    run = Run(cast.ravi, DEALS, QueryDict("group=close_date:month&total=sum:amount&chart=line"))
    marks = [(each.label, each.text, each.size) for each in charts.draw(run, str).marks]
    assert marks == [("Jan 2026", "$1,000", 100), ("Feb 2026", "$0", 0), ("Mar 2026", "$500", 50)]


def test_charts_are_moved_and_removed_and_hold_their_reports(desk, cast):
    board, client = services.save_dashboard(cast.ravi, name="D"), desk.client(cast.ravi)
    reports = [saved(cast.ravi, DEALS, f"group={name}") for name in ("stage", "type")]
    for report in reports:
        services.add_chart(cast.ravi, board, report=report)
    chart = f"{board.get_absolute_url()}charts/{board.charts.last().pk}/?how="
    client.post(f"{chart}earlier")
    assert [each.report for each in board.charts.all()] == reports[::-1]
    assert client.post(f"/reports/{reports[1].pk}/delete/").status_code == 400
    client.post(f"{chart}remove"), client.post(f"/reports/{reports[1].pk}/delete/")
    assert list(Report.objects.all()) == reports[:1]


def test_the_seeded_reports_run_and_queries_do_not_grow_with_rows(desk, cast, deals, queries):
    build_reports(None)
    client = desk.client(cast.ada)
    pages = ["/reports/", "/reports/build/deals/?group=account&group=owner&tab=records"]
    pages.append(Dashboard.objects.get(name="Sales overview").get_absolute_url())
    before = [queries(client, page) for page in pages]
    DealFactory.create_batch(8, account__owner=cast.petra, stage="proposal", close_date=date(2026, 1, 9))
    assert [queries(client, page) for page in pages] == before
    for report in Report.objects.all():
        assert client.get(report.get_absolute_url()).status_code == 200, report


def test_every_grouping_and_total_of_every_object_runs(cast, deals):
    for kind in reportable(cast.ada):
        blank = Run(cast.ada, kind, QueryDict())
        for query in [*(f"group={n}" for n in blank.may_group), *(f"total={n}" for n in blank.may_total)]:
            if blank.records:
                run = Run(cast.ada, kind, QueryDict(query))
                assert charts.draw(run, str).total
                assert sum(len(each.records) for each in run.groups()) == len(run.records) * len(
                    run.groupings
                )
