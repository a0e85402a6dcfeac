"""The `deskgym` command. Each command imports the SDK when it runs, so that `--help` is quick."""

import sys
from typing import Annotated

import typer

from deskgym.cli import (
    audit,
    bench,
    calibrate,
    demo,
    doctor,
    episode,
    gate,
    importing,
    ledger,
    mcp,
    openenv,
    output,
    run,
    runs,
    serve,
    sign_in,
    surrogate,
    tasks,
    training,
    worker,
)
from deskgym.errors import DeskgymError, Outage

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    demo.demo,
    doctor.doctor,
    serve.serve,
    sign_in.sign_in,
    run.run,
    worker.worker,
    audit.audit,
    calibrate.calibrate,
    training.sample,
    training.rescore,
    gate.gate,
    training.coverage,
    training.export,
    mcp.mcp,
    openenv.openenv,
    bench.bench,
):
    app.command()(command)
app.command("import")(importing.import_files)
app.add_typer(tasks.app, name="tasks")
app.add_typer(episode.app, name="episode")
app.add_typer(runs.app, name="runs")
app.add_typer(ledger.app, name="ledger")
app.add_typer(surrogate.app, name="surrogate")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"deskgym {version('deskgym')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Train and measure browser agents in a CRM, inbox and calendar workplace. Start with: deskgym demo"""


def main() -> None:
    try:
        app(prog_name="deskgym")
    except DeskgymError as error:
        print(f"Error: {error}", file=sys.stderr)
        if "--json" in sys.argv:
            output.document({"error": str(error)})
        sys.exit(output.ERRORED if isinstance(error, Outage) else output.BAD_INPUT)
