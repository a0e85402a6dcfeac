"""`deskgym tasks`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskgym.cli import choices, output

if TYPE_CHECKING:
    from deskgym.spec.task import TaskSummary

app = typer.Typer(no_args_is_help=True, help="List, read, export and add tasks, or put some in a partition.")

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


@app.command()
def export(
    task_id: Annotated[str, typer.Argument(metavar="ID")],
    to: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the files go.")] = Path(),
    seeds: Annotated[str, typer.Option(help="Of a family in code: the seeds that become variants.")] = "0",
    as_json: output.AsJson = False,
) -> None:
    """Write a task as ID.yaml, with its schema and its companies."""
    from deskgym.cli import lifetime
    from deskgym.client import taskfiles
    from deskgym.client.api import route
    from deskgym.errors import BadInput
    from deskgym.spec.taskfile import MAX_VARIANTS, Parcel

    if len(numbers := choices.seeds(seeds)) > MAX_VARIANTS:
        raise BadInput(f"A task file has {MAX_VARIANTS} variants at most, so give no more seeds than that.")

    async def fetch() -> Parcel:
        async with lifetime.control() as api:
            return await api.get(route("tasks", task_id, "file"), Parcel, builds=True, seed=numbers)

    *others, file = map(str, taskfiles.write(lifetime.complete(fetch()), to))
    sentence = f"Wrote {file}. Keep these beside it: {', '.join(others)}."
    output.either(as_json, {"id": task_id, "file": file, "beside": others}, sentence)


@app.command()
def add(
    file: Annotated[Path, typer.Argument(help="A task's YAML file, with its companies folder beside it.")],
    task_id: Annotated[str | None, typer.Option("--id", help="In place of the file's own.")] = None,
    as_json: output.AsJson = False,
) -> None:
    """Add a task from its file. If the id was added or published before, this is its next version."""
    from deskgym.cli import lifetime
    from deskgym.client import taskfiles
    from deskgym.client.api import checked
    from deskgym.spec.task import TaskSummary
    from deskgym.spec.taskfile import TaskFile

    parcel = taskfiles.read(file)
    if task_id is not None:
        parcel = parcel.model_copy(update={"task": checked(TaskFile, **dict(parcel.task) | {"id": task_id})})

    async def send() -> TaskSummary:
        async with lifetime.control() as api:
            return await api.post("task-files", parcel, TaskSummary, slow=True)

    added = lifetime.complete(send())
    proof = f"deskgym audit {added.id} --seeds {','.join(map(str, parcel.task.seeds()))}"
    sentence = f"Added {added.id}, version {added.version}. To prove its grader: {proof}"
    output.either(as_json, added.model_dump(mode="json"), sentence)


@app.command()
def schema() -> None:
    """Print the JSON Schema of a task file."""
    from deskgym.spec import taskfile

    output.document(taskfile.schema())


def _list(tasks: "list[TaskSummary]", as_json: bool) -> None:
    if as_json:
        output.document([task.model_dump(mode="json", exclude={"title", "continuous"}) for task in tasks])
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
