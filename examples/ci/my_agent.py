"""A stand-in for your agent. It knows how to change a contact's mobile number, and nothing else."""

import re

REQUEST = re.compile(r"([A-Z]\S+(?: [A-Z]\S+)+) (?:at |from |\()([^.)]+?)(?: has|\.|\)).*?(\+[\d ]+\d)")


def act(prompt, episode):
    if not (asked := REQUEST.search(prompt)):
        return {"type": "finish", "outcome": "could_not"}
    contact, account, number = asked.groups()
    dialog = {"role": "dialog"}
    for action in (
        {"type": "fill", "role": "combobox", "name": "Search Desk", "text": contact},
        {"type": "click", "role": "option", "containing": f"{account} ·", "nth": 0},
        {"type": "click", "role": "button", "name": "Edit"},
        {"type": "fill", "role": "textbox", "name": "Mobile", "within": dialog, "text": number},
        {"type": "click", "role": "button", "name": "Save", "within": dialog},
    ):
        if episode.step(action).observation.error:
            return {"type": "finish", "outcome": "could_not"}
    return None
