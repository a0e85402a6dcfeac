import pytest


def listed(client, **query):
    return [task.id for task, _, _ in client.get("/studio/tasks/", query).context["rows"]]


def test_the_catalogue_is_searched_by_words_and_filtered(signed_in, task):
    client = signed_in("reviewer")
    assert listed(client, q="SOMEONE reviewed-phone number", source="authored", tier="1") == [task]
    assert task not in listed(client, source="code")
    assert "No task matches" in client.get("/studio/tasks/", {"workflow": "\0"}).text


def test_a_task_shows_its_results_at_the_present_version_alone(signed_in, task, publish, rollout):
    passed, _ = rollout(), rollout(values={"phone": "555 9999"})
    page = signed_in().get(f"/studio/tasks/{task}/")
    assert (page.context["agents"].percent, page.context["people"]) == (50, None)
    assert f"/studio/episodes/{passed.id}/" in page.text
    publish(prompts=["Reworded."])
    page = signed_in().get(f"/studio/tasks/{task}/")
    assert page.context["agents"] is None
    assert "older version" in page.text


def test_each_seed_has_its_prompt_and_checks_in_words_as_text(signed_in, publish):
    task = publish(prompts=["<b>First</b>", "Second"])
    first, second = (signed_in().post(f"/studio/tasks/{task}/instance/?seed={n}").text for n in (0, 1))
    assert "&lt;b&gt;First" in first
    assert "Second" in second
    assert "Phone should be &quot;555 0142&quot;" in first


@pytest.mark.parametrize("seed", ["-1", "x", "²", "9" * 5000])
def test_a_bad_seed_is_refused(signed_in, task, seed):
    assert signed_in().get(f"/studio/tasks/{task}/", {"seed": seed}).status_code == 400


def test_authors_duplicate_any_task_and_edit_only_stored_ones(signed_in, task):
    stored, coded = (
        signed_in("author").get(f"/studio/tasks/{id}/?seed=3").text for id in (task, "crm.new-mobile")
    )
    assert f'action="/studio/author/edit/{task}/"' in stored
    assert 'action="/studio/author/duplicate/crm.new-mobile/?seed=3"' in coded
    assert "/author/edit/" not in coded
    assert "/author/duplicate/" not in signed_in("reviewer").get(f"/studio/tasks/{task}/").text


def test_only_admins_see_a_held_out_task(signed_in, task, hold_out):
    hold_out()
    assert listed(signed_in(), q=task) == [task]
    author = signed_in("author")
    assert listed(author, q=task) == []
    assert author.get(f"/studio/tasks/{task}/").status_code == 404
    assert author.post(f"/studio/tasks/{task}/instance/").status_code == 404
