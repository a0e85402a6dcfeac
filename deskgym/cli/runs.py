"""`deskgym runs`: list, watch, cancel and resume what `deskgym run` began."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from deskgym.cli import choices, output
from deskgym.errors import BadInput

if TYPE_CHECKING:
    from deskgym.runs.results import Results
    from deskgym.spec.runs import Status

app = typer.Typer(no_args_is_help=True, help="List, watch, cancel and resume runs.")
Id = Annotated[str, Argument(metavar="RUN")]


@app.command("list")
def list_runs(as_json: output.AsJson = False) -> None:
    """The newest 50 runs, and how far each has come."""
    from deskgym.cli import lifetime, playing
    from deskgym.spec.runs import Status

    found = lifetime.ask(lambda gym: gym._api.get("plans/latest", list[Status]))
    lines = [
        f"{r.id}  {r.created_at:%Y-%m-%d %H:%M} UTC  {r.settings.agent[:40]}: {playing.counts(r)}"
        for r in found
    ]
    output.either(
        as_json, [each.model_dump(mode="json") for each in found], "\n".join(lines) or "No runs yet."
    )


@app.command()
def watch(
    run: Id,
    min_pass_rate: choices.MinPassRate = None,
    junit: choices.Junit = None,
    report: choices.Report = None,
    as_json: output.AsJson = False,
) -> None:
    """Follow a run until it is over, and report as `deskgym run` does."""
    from deskgym.cli import lifetime, playing

    ending = playing.Ending(min_pass_rate, junit, report, as_json)
    ending.conclude(lifetime.ask(lambda gym: playing.watch(gym, run, traces=bool(report))))


@app.command()
def cancel(run: Id, as_json: output.AsJson = False) -> None:
    """Stop a run. What has been graded stays, and it can be resumed."""
    from deskgym.cli import lifetime, playing
    from deskgym.client.api import route
    from deskgym.spec.runs import Status

    now = lifetime.ask(lambda gym: gym._api.post(route("plans", run, "cancel"), None, Status, slow=True))
    output.either(as_json, now.model_dump(mode="json"), playing.counts(now))


@app.command()
def resume(
    run: Id,
    agent: Annotated[str | None, Option(help="The run's own, if that is a module or a command.")] = None,
    concurrency: choices.Concurrency = 2,
    min_pass_rate: choices.MinPassRate = None,
    junit: choices.Junit = None,
    report: choices.Report = None,
    as_json: output.AsJson = False,
) -> None:
    """Play the rollouts that have not been graded, and report on the whole run."""
    from deskgym.cli import lifetime, playing
    from deskgym.client.api import route
    from deskgym.runs import plans
    from deskgym.spec.runs import Status

    async def play() -> "Results":
        async with lifetime.gym() as gym:
            _require_consent(await plans.status(gym._api, run), agent)
            now = await gym._api.post(route("plans", run, "resume"), None, Status, slow=True)
            return await playing.see_through(gym, now, concurrency, traces=bool(report))

    playing.Ending(min_pass_rate, junit, report, as_json).conclude(lifetime.complete(play()))


def _require_consent(run: "Status", named: str | None) -> None:
    """Anyone with a token can begin a run, so its code is never run here on its word alone."""
    from deskgym import agents

    own = run.settings.agent
    if named != own and (named or not (run.distributed or agents.is_ours(own))):
        raise BadInput(f"Run {run.id} is played by {own!r}. To run that here, give it as --agent.")
