"""Play an episode through BrowserGym: python examples/browsergym_agent.py [TASK]

The task's own solution, put into BrowserGym's actions, stands in for your agent.
"""

import os
import sys
from urllib.parse import urljoin

import gymnasium

import deskgym
from deskgym.adapters import browsergym


def locate(scope, aim):
    return scope.get_by_role(aim.role, name=aim.name, exact=True).filter(has_text=aim.containing)


def translate(page, action):
    """An agent would read the bid from its observation."""
    match action.type:
        case "finish":
            return f"send_msg_to_user({str(action.answer or 'Done.')!r})"
        case "ask":
            return f"send_msg_to_user({'ASK: ' + action.text!r})"
        case "wait":
            return f"send_msg_to_user('WAIT: {action.minutes}')"
        case "goto":
            return f"goto({urljoin(page.url, action.url)!r})"
    if action.role:
        target = locate(locate(page, action.within) if action.within else page, action).nth(action.nth or 0)
    else:
        target = page.locator(":focus")
    bid = target.get_attribute("bid")
    match action.type:
        case "click":
            return f"click({bid!r})"
        case "fill":
            return f"fill({bid!r}, {action.text!r})"
        case "select":
            return f"select_option({bid!r}, {action.option!r})"
        case "press":
            return f"press({bid!r}, {action.key!r})"
    raise NotImplementedError(f"This small agent can't {action.type}.")


def main(task_id="crm.new-mobile"):
    with deskgym.connect() if os.environ.get("DESKGYM_URL") else deskgym.launch() as gym:
        browsergym.register(gym)
        with gymnasium.make(f"browsergym/deskgym.{task_id}") as env:
            observation, info = env.reset(seed=0)
            print(observation["goal"])
            for action in gym.task(task_id, seed=0).solutions[0].actions:
                observation, reward, _, _, info = env.step(translate(env.unwrapped.page, action))
                print(" ", observation["last_action"], observation["last_action_error"])
            print(f"{info['task_info']['verdict']['status']}, with a reward of {reward:g}")


if __name__ == "__main__":
    main(*sys.argv[1:])
