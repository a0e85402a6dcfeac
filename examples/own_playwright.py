"""Play episodes with your own Playwright and browser: python examples/own_playwright.py [TASK]

The task's own solution stands in for your model. The first episode is played, recorded and graded.
In the second the browser dies, so the episode is aborted and gets no score.
"""

import os
import shutil
import sys
from urllib.parse import urljoin

from playwright.sync_api import Error, sync_playwright

import deskgym


def settle(page):
    """If the action has led to another page, the first call dies with the old one."""
    while True:
        try:
            return page.evaluate("window.settled?.()")
        except Error as error:
            if "context was destroyed" not in error.message:
                raise
            page.wait_for_load_state()


def locate(scope, aim):
    found = scope.get_by_role(aim["role"], name=aim.get("name"), exact=True)
    return found.filter(has_text=aim.get("containing"))


def perform(page, action):
    if action["type"] == "goto":
        return page.goto(urljoin(page.url, action["url"]))
    if action["type"] == "press" and "role" not in action:
        return page.keyboard.press(action["key"])
    scope = locate(page, action["within"]) if "within" in action else page
    target = locate(scope, action).nth(action.get("nth", 0))
    match action["type"]:
        case "click":
            return target.click()
        case "fill":
            return target.fill(action["text"])
        case "select":
            return target.select_option(label=action["option"])
        case "press":
            return target.press(action["key"])
    raise NotImplementedError(f"This small harness can't {action['type']}.")


def play(browser, episode, actions):
    try:
        with browser.new_context(**episode.context_options) as context:
            page = context.new_page()
            page.goto(episode.url)
            for action in actions:
                if action["type"] == "finish":
                    return episode.finish(action.get("answer"), action.get("outcome"))
                perform(page, action)
                settle(page)
                if episode.record(action, page.screenshot(type="jpeg"), url=page.url).done:
                    break
                print(f"  {action['type']:<7} progress {episode.progress().progress:.0%}")
    except Error as error:
        return episode.abort(f"Our browser failed: {error.message.splitlines()[0]}")
    return episode.finish()


def main(task_id="crm.open-pipeline"):
    # With None, Playwright uses the browser that it downloaded.
    chromium = os.environ.get("DESKGYM_BROWSER") or shutil.which("chromium-headless-shell")
    gym = deskgym.connect() if os.environ.get("DESKGYM_URL") else deskgym.launch()
    with gym, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium or shutil.which("chromium"))
        solution = gym.task(task_id).solutions[0]
        actions = [action.model_dump(exclude_none=True) for action in solution.actions]

        with gym.episode(task_id) as episode:
            print(episode.prompt)
            print(play(browser, episode, actions))
            print(f"Recorded {len(episode.trace().steps)} steps.\n")

        browser.close()
        with gym.episode(task_id) as episode:
            print(play(browser, episode, actions))


if __name__ == "__main__":
    main(*sys.argv[1:])
