"""`deskgym mcp`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from deskgym.cli import choices, output
from deskgym.errors import BadInput

if TYPE_CHECKING:
    from deskgym.aio import Episode
    from deskgym.spec.verdict import Verdict


def mcp(
    task_id: Annotated[str, typer.Argument(metavar="ID")],
    *,
    seed: output.Seed = 0,
    mode: choices.ByMode = choices.Mode.browser,
    observe: choices.Shown = choices.Observe.tree,
    http: Annotated[bool, Option("--http", help="Serve streamable HTTP in place of stdio.")] = False,
    host: Annotated[str | None, Option(help="With --http.", show_default="127.0.0.1")] = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="With --http.", show_default="a free one")
    ] = None,
    verdict: Annotated[Path | None, Option(help="Write the verdict here, as JSON.")] = None,
    timeout: Annotated[float | None, Option(help="Seconds until the episode is graded as it stands.")] = None,
    company: choices.Company = None,
    judge: choices.Judge = None,
    voice: choices.Voice = None,
    checkpoint: Annotated[str, Option(help="A name for the model under test.")] = "",
    as_json: output.AsJson = False,
) -> None:
    """Serve one episode to an MCP client. The verdict goes to you, and never to the agent."""
    if not http and (as_json or host or port is not None):
        raise BadInput("--host, --port and --json need --http. Over stdio, stdout carries the protocol.")
    if timeout is not None:
        choices.require_seconds(timeout)
    if verdict:
        choices.require_writable(verdict)
        # An earlier episode's verdict must not be read as this one's.
        verdict.write_text("")

    from deskgym import terminal
    from deskgym.adapters.mcp.hosting import Host
    from deskgym.cli import lifetime

    stdout = sys.stdout

    def announce(episode: "Episode", url: str) -> None:
        with redirect_stdout(stdout):
            document = {"id": episode.id, "prompt": episode.prompt, "url": url}
            output.either(as_json, document, f"{episode.prompt}\n\nMCP  {url}")
        stdout.flush()

    def report(reached: "Verdict") -> None:
        if verdict:
            verdict.write_text(reached.model_dump_json(indent=2), encoding="utf-8")
        terminal.stderr.print(output.verdict_text(reached, reached.lines()))

    async def serve() -> "Verdict":
        sight: Any = observe and observe.value
        async with lifetime.gym() as gym:
            episode = await gym.episode(
                task_id,
                seed,
                run=await gym.run("mcp", checkpoint),
                checkpoint=checkpoint,
                mode=mode.value,
                observe=sight,
                company=company,
                judge=judge,
                voice=voice,
            )
            terminal.stderr.print(f"Episode {episode.id}")
            hosted = Host(episode, timeout, report)
            if http:
                return await hosted.over_http(
                    host or "127.0.0.1", port or 0, lambda url: announce(episode, url)
                )
            return await hosted.over_stdio()

    if lifetime.complete(serve()).status == "errored":
        raise typer.Exit(output.ERRORED)
