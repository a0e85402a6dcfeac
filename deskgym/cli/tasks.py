"""`deskgym tasks`."""

from typing import TYPE_CHECKING, Annotated

import typer

from deskgym.cli import choices, output

if TYPE_CHECKING:
    from deskgym.spec.task import TaskSummary

app = typer.Typer(no_args_is_help=True, help="List the tasks, read one, or put some in a partition.")

Patterns = Annotated[list[str] | None, typer.Argument(help="Task ids, or patterns such as 'crm.*'.")]


@app.command("list")
def list_tasks(
    patterns: Patterns = None, lineage: choices.Lineage = "", as_json: output.AsJson = False
) -> None:
    """List the tasks."""
    from deskgym.cli.lifetime import ask

    _list(ask(lambda gym: gym.tasks(*patterns or [], lineage=lineage)), as_json)


@app.command()
def place(
    patterns: Annotated[list[str], typer.Argument(help="Task ids, or patterns such as 'crm.*'.")],
    partition: Annotated[choices.Partition, typer.Option()],
    unlock: Annotated[bool, typer.Option("--unlock", help="Needed to leave held-out.")] = False,
    as_json: output.AsJson = False,
) -> None:
    """Put families in a partition. One that was ever trained on can't be held out."""
    from deskgym.cli.lifetime import ask

    _list(ask(lambda gym: gym.place(*patterns, partition=partition.value, unlock=unlock)), as_json)


def _list(tasks: "list[TaskSummary]", as_json: bool) -> None:
    if as_json:
        output.document([task.model_dump(mode="json", exclude={"title"}) for task in tasks])
    else:
        rows = [(task.id, task.tier, task.partition, task.owner, task.title) for task in tasks]
        output.table(("Task", "Tier", "Partition", "Owner", "What it is"), rows)


@app.command()
def show(
    task_id: Annotated[str, typer.Argument(metavar="ID")],
    seed: output.Seed = 0,
    as_json: output.AsJson = False,
) -> None:
    """Show one seed's prompt, checks, solutions and near misses."""
    from deskgym.cli.lifetime import ask

    task = ask(lambda gym: gym.task(task_id, seed))
    if as_json:
        output.document(task.model_dump(mode="json"))
        return
    output.stdout.print(f"{task.id}  seed {task.seed}", style="bold")
    output.stdout.print(task.title)
    output.stdout.print(
        f"Version {task.version}, tier {task.tier}, workflow {task.workflow}, owner {task.owner}. "
        f"Company {task.company.name}, at most {task.step_limit} steps.",
        style="dim",
    )
    sections = {
        "Prompt": task.prompt.splitlines(),
        "Files": list(task.files),
        "Checks": [check.name for check in task.checks],
        "Also allowed": [f"{each.model} {each.change} {', '.join(each.fields)}" for each in task.allowed],
        "Solutions": [f"{each.name}: {len(each.actions)} actions" for each in task.solutions],
        "Near misses": [f"{each.name} (caught by: {each.caught_by})" for each in task.near_misses],
    }
    for heading, lines in sections.items():
        if lines:
            output.stdout.print(f"\n{heading}", style="bold")
            output.stdout.print("\n".join(f"  {line}".rstrip() for line in lines))
