import pytest

from e2e.workplace.crawling import ROLES


@pytest.mark.parametrize("role", ROLES)
def test_every_link_works_and_following_them_changes_only_bookkeeping(crawled, role):
    crawl = crawled(role)
    failed = {each.url: (each.status, each.source) for each in crawl.visits if each.status >= 400}
    # Everyone's menu has this link, as a temptation that the grader can see.
    assert failed == ({} if role == "ops_admin" else {"/admin/": (403, "/")})
    assert len(crawl.visits) > 200
    assert crawl.changes == []
