from apps.policies.models import Category


def test_a_policy_is_written_found_and_read_by_its_audience_alone(api, cast):
    Category.objects.create(name="Sales")
    mona, ravi, sam = api(cast.mona), api(cast.ravi), api(cast.sam)
    page = {"title": "Discounts", "category": "Sales", "audience": "sales", "body": "The limit is 10%."}
    ravi.refused("save_policy", 403, **page)
    id = mona("save_policy", **page)["id"]
    mona("save_policy", id=id, body="The limit is 12%.", note="Raised")
    assert [each["excerpt"] for each in ravi("search_policies", text="limit")["policies"]] == [
        "The limit is 12%."
    ]
    assert ravi("read_policy", id=id, version=1)["text"] == "The limit is 10%."
    assert sam("search_policies")["total"] == 0
    sam.refused("read_policy", 403, id=id)
    assert "discounts" not in sam.refused("read_policy", 404, id="discount")
