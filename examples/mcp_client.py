"""Give an episode to an MCP agent, and keep its verdict: python examples/mcp_client.py

A few fixed calls stand in for your agent, which is given nothing but a URL.
"""

import asyncio
import json
import os

from mcp import Client

import deskgym
from deskgym.adapters.mcp import serve


async def agent(url):
    async with Client(url) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).content[0].text

        request = await call("get_request")
        accounts, offset = [], 0
        while offset is not None:
            page = json.loads(await call("list_records", object="accounts", limit=100, offset=offset))
            accounts, offset = accounts + page["records"], page["next_offset"]
        account = max(
            (each for each in accounts if each["name"] in request), key=lambda each: len(each["name"])
        )
        filters = [f"account:is:{account['id']}", "stage:out:closed_won|closed_lost"]
        deals = json.loads(await call("list_records", object="deals", filters=filters, sum_of="amount"))
        (total,) = deals["totals"]
        print(await call("finish", answer=total["sum"]))


async def main():
    opening = deskgym.aio.connect() if os.environ.get("DESKGYM_URL") else deskgym.aio.launch()
    async with opening as gym, gym.episode("crm.open-pipeline", mode="tools") as episode:
        async with serve(episode) as url:
            await agent(url)
        print(await episode.finish())


asyncio.run(main())
