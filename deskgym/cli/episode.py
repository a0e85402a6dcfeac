"""`deskgym episode`: one episode, played by a person or by any browser."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from deskgym.cli import choices, output

app = typer.Typer(
    no_args_is_help=True, help="Play one episode yourself, in any browser, or read a stored one."
)


class Outcome(StrEnum):
    done = "done"
    declined = "declined"
    could_not = "could_not"


@app.command()
def start(
    task_id: Annotated[str, typer.Argument(metavar="ID")],
    seed: output.Seed = 0,
    mode: choices.ByMode = choices.Mode.browser,
    company: choices.Company = None,
    judge: choices.Judge = None,
    voice: choices.Voice = None,
    as_json: output.AsJson = False,
) -> None:
    """Print an episode's prompt and URL. It expires after an hour without use."""
    from deskgym.cli import lifetime
    from deskgym.client.api import checked
    from deskgym.spec.control import EpisodeInfo, NewEpisode

    request = checked(
        NewEpisode,
        task=task_id,
        seed=seed,
        mode=mode.value,
        company=company,
        judge=judge,
        voice=voice,
        purpose="human",
    )

    async def begin() -> EpisodeInfo:
        async with lifetime.control(until="idle") as api:
            return await api.post("episodes", request, EpisodeInfo, builds=True)

    info = lifetime.complete(begin())
    token = {"token": info.token} if info.token else {}
    if as_json:
        output.document({"id": info.id, "prompt": info.prompt, "url": info.url} | token)
        return
    output.stdout.print(f"{info.task}  seed {info.seed}", style="bold")
    entrance = f"API    {info.url}\nToken  {info.token}" if token else f"Open   {info.url}"
    output.stdout.print(f"\n{info.prompt}\n\n{entrance}\nGrade  deskgym episode finish {info.id}")
    output.stdout.print("       Add --answer TEXT if the task asks a question.", style="dim")


@app.command()
def finish(
    episode: Annotated[str, typer.Argument(metavar="EPISODE")],
    answer: Annotated[str | None, typer.Option(help="The answer, if the task asks a question.")] = None,
    outcome: Annotated[Outcome | None, typer.Option(help="How you say that it went.")] = None,
    as_json: output.AsJson = False,
) -> None:
    """Grade an episode, and print its verdict."""
    from deskgym.cli import lifetime
    from deskgym.client.api import checked, route
    from deskgym.spec.control import Finishing
    from deskgym.spec.verdict import Verdict

    request = checked(Finishing, answer=answer, outcome=outcome and outcome.value)

    async def grade() -> Verdict:
        async with lifetime.control() as api:
            return await api.post(route("episodes", episode, "finish"), request, Verdict, slow=True)

    verdict = lifetime.complete(grade())
    if as_json:
        output.document(verdict.model_dump(mode="json"))
    else:
        output.stdout.print(output.verdict_text(verdict, verdict.lines()))
    if verdict.status == "errored":
        raise typer.Exit(output.ERRORED)


@app.command()
def show(episode: Annotated[str, typer.Argument(metavar="EPISODE")], as_json: output.AsJson = False) -> None:
    """Print any episode's prompt, actions and verdict. --json gives its whole trace."""
    from deskgym.cli.lifetime import ask

    trace = ask(lambda gym: gym.trace(episode))
    if as_json:
        output.document(trace.model_dump(mode="json"))
        return
    output.stdout.print(output.marked("asked", trace.episode.prompt))
    for step in trace.steps:
        if step.action is not None:
            output.stdout.print(output.marked(str(step.number), json.dumps(step.action, ensure_ascii=False)))
        if step.observation and step.observation.error:
            output.stdout.print(output.marked("error", step.observation.error))
    if verdict := trace.episode.verdict:
        done = [("did", change.text) for change in verdict.changes if change.standing != "stray"]
        output.stdout.print("", output.verdict_text(verdict, [*verdict.lines(), *done]), sep="\n")
