"""Play an episode through OpenEnv's own client: python examples/openenv_client.py [URL]

Start `deskgym openenv` first. A few rules stand in for your model. Nothing here imports deskgym.
"""

import re
import sys

from openenv import GenericEnvClient


def act(seen):
    """Enough for one family: total the open deals of the account that the request names."""
    result = seen["result"]
    if result is None:
        return call("list_records", object="accounts", limit=100, search=account_in(seen["prompt"]))
    if "totals" not in result:
        account = next(each for each in result["records"] if each["name"] == account_in(seen["prompt"]))
        filters = [f"account:is:{account['id']}", "stage:out:closed_won|closed_lost"]
        return call("list_records", object="deals", filters=filters, sum_of="amount")
    [total] = result["totals"]
    return {"type": "finish", "answer": total["sum"]}


def account_in(prompt):
    return re.search(r"deals on the (.+?) account", prompt)[1]


def call(tool, **arguments):
    return {"type": "call", "tool": tool, "arguments": arguments}


def main(url="http://127.0.0.1:8002"):
    # The first use of a company builds it, which can outlast the default of a minute.
    with GenericEnvClient(base_url=url, message_timeout_s=600).sync() as env:
        result = env.reset(task="crm.open-pipeline", seed=0, mode="tools")
        print(result.observation["prompt"])
        reward = 0
        while not result.done:
            result = env.step(act(result.observation))
            reward += result.reward
        print(f"{env.state()['verdict']['status']}, with a reward of {reward:g}")


if __name__ == "__main__":
    main(*sys.argv[1:])
