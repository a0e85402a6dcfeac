import threading
import time

import pytest

from deskgym.browser import session
from deskgym.errors import ServerError
from deskgym.spec.actions import Back, Click, Fill, Goto, Press, Wait
from deskgym.spec.control import Viewport


def after(seconds, status, headers=None, body=""):
    def route(_):
        time.sleep(seconds)
        return status, headers or {}, body

    return route


@pytest.mark.parametrize("delay", [0, 0.4])
@pytest.mark.parametrize("submit", [Click(role="button"), Press(role="textbox", key="Return")])
@pytest.mark.parametrize(
    ("form", "status", "header"),
    [("method=post action=/save", 303, "Location"), ("hx-post=/save", 200, "HX-Redirect")],
)
def test_after_a_redirecting_form_the_observation_is_the_new_page(
    show, site, delay, submit, form, status, header
):
    site.routes["/save"] = after(delay, status, {header: "/saved"})
    site.routes["/saved"] = "<p hx-get=/panel hx-trigger=load></p>"
    site.routes["/panel"] = after(delay, 200, body="Loaded later")
    seen = show(f"<form {form}><input><button>Save</button></form>").act(submit)
    assert (seen.url, seen.error) == (f"{site.url}/saved", None)
    assert "Loaded later" in seen.tree


def test_a_debounce_a_delayed_swap_and_a_held_promise_are_waited_for(show, site):
    site.routes["/find"] = after(0.1, 200, body="Found")
    window = show("""<input hx-get=/find hx-trigger="input delay:200ms" hx-target=p
        hx-swap="innerHTML swap:99ms"><p></p>
        <button onclick="settled.hold(new Promise(done => setTimeout(done, 600))
        .then(() => this.innerText = 'Held'))">Go</button>""")
    assert "Found" in window.act(Fill(role="textbox", text="a")).tree
    assert "Held" in window.act(Click(role="button")).tree


@pytest.mark.parametrize("reply", [(204, {}), (200, {"Content-Disposition": "attachment; filename=a.csv"})])
def test_a_navigation_that_brings_no_page_does_not_hang(show, site, reply):
    site.routes["/nothing"] = after(0, *reply)
    window = show("<a href=/nothing>Go</a><a href=mailto:ann@example.com>Ann</a>")
    seen = window.play(Click(role="link", name="Go"), Goto(url="/nothing"), Click(role="link", name="Ann"))
    assert seen.url == f"{site.url}/"


def test_only_the_observations_asked_for_are_made(show):
    window = show("<h1>Home</h1>", zone="Asia/Tokyo", viewport=Viewport(width=800, height=600))
    tree, picture = window.observe("tree"), window.observe("screenshot")
    assert ("[ref=" in tree.tree, tree.screenshot, picture.tree) == (True, None, None)
    assert picture.screenshot.startswith(b"\xff\xd8")
    facts = "[innerWidth, new Date(0).getHours(), matchMedia('(prefers-reduced-motion)').matches]"
    assert window.evaluate(facts) == [800, 9, True]


def test_nothing_but_the_workplace_can_be_reached(show, site, other_site):
    site.routes["/away"] = after(0, 302, {"Location": other_site.url})
    window = show(f"""<img src={other_site.url}><a href={other_site.url}>Link</a><a href=/away>Redirect</a>
        <a href={other_site.url} target=_blank>Tab</a>""")
    for action in [*(Click(role="link", nth=nth) for nth in range(3)), Goto(url="/away")]:
        seen = window.act(action)
        assert (seen.url, seen.error) == (f"{site.url}/", "That leads out of the workplace.")
        assert "Redirect" in seen.tree
    assert other_site.requests == []


def test_goto_takes_the_workplaces_urls_only(show, site, other_site, tmp_path):
    site.routes["/deals"] = "<h1>Deals</h1>"
    window = show("<h1>Home</h1>")
    schemeless = other_site.url.removeprefix("http:")
    for url in [
        other_site.url,
        schemeless,
        tmp_path.as_uri(),
        "javascript:1",
        f"view-source:{site.url}",
        "http://[",
    ]:
        assert "own pages" in window.act(Goto(url=url)).error
    assert window.act(Goto(url="\\" + schemeless[1:])).url.startswith(site.url)
    assert "Deals" in window.play(Goto(url="/deals?page=2")).tree
    assert "Home" in window.play(Goto(url=site.url)).tree
    assert other_site.requests == []


@pytest.mark.parametrize("link", [{"name": "Same"}, {"name": "New"}, {"name": "Same", "button": "middle"}])
def test_back_returns_from_a_page_or_a_new_tab_but_not_from_the_first_page(show, site, link):
    site.routes["/deals"] = after(0.1, 200, body="<h1>Deals</h1>")
    window = show("<a href=/deals>Same</a> <a href=/deals target=_blank>New</a>")
    assert "Deals" in window.play(Click(role="link", **link)).tree
    assert "Same" in window.play(Back()).tree
    assert window.act(Back()).error == "There is no earlier page."


def test_wait_shows_the_page_afresh_without_sending_its_form_again(show, site):
    window = show("<form method=post><button>Send</button></form>")
    window.play(Click(role="button"))
    site.routes["/"] = "<h1>Later</h1>"
    assert "Later" in window.play(Wait(minutes=5)).tree
    assert [method for method, *_ in site.requests].count("POST") == 1


def test_a_page_that_the_agent_breaks_is_no_outage(show, site, monkeypatch):
    release = threading.Event()
    site.routes["/bug"] = after(0, 500, body="<h1>Server error</h1>")
    site.routes["/loop"] = after(0, 302, {"Location": "/loop"})
    site.routes["/slow"] = lambda _: (release.wait(), (200, {}, ""))[1]
    window = show("<a href=/slow>Slow</a>")
    assert "Server error" in window.play(Goto(url="/bug")).tree
    assert window.act(Goto(url="/loop")).error == "That page could not be shown."
    window.play(Back())
    with monkeypatch.context() as patch:
        patch.setattr(session, "PATIENCE_SECONDS", 2)
        assert "too long" in window.act(Click(role="link")).error
    release.set()
    assert window.play(Goto(url="/bug")).url.endswith("/bug")


def test_a_dead_workplace_is_an_outage(show, site):
    window = show("<a href=/deals>Deals</a>")
    site.stop()
    with pytest.raises(ServerError, match="does not answer"):
        window.act(Click(role="link"))
