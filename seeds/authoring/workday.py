"""Join families into one episode, with one verdict and progress for each part."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from deskgym.spec import Action, Check
from deskgym.spec.actions import Finish
from deskgym.spec.checks import Answer, Before, Deadline
from deskgym.spec.rubric import Rubric
from graders.validation import BadTask, flattened
from seeds.authoring.family import Family, NearMiss, Task
from seeds.authoring.world import World

OPENINGS = [
    "A few things for today, in any order.",
    "Here is my list for this morning.",
    "Could you take these off my plate?",
]


def workday(
    id: str, title: str, families: Sequence[Family], *, role: str, owner: str, parts: int | None = None
) -> Family:
    """Each seed takes `parts` of the families, or all. More parts make a harder task.

    The families must suit one `role`, ask one question at most, and leave each other's records alone.
    The audit shows whether they do.
    """

    def write(world: World) -> Task:
        shared = replace(world, persona=world.someone(role))
        chosen = world.dice.sample(list(families), parts or len(families))
        return _joined(world, {each.id: _part(each, shared) for each in chosen})

    write.__doc__ = title
    apps = sorted({app for each in families for app in each.apps})
    tags = sorted({"workday", *(tag for each in families for tag in each.tags)})
    return Family(write, id, owner, "workday", 3, apps, tags, joins=tuple(families))


def _part(family: Family, world: World) -> Task:
    task = family.write(replace(world, handed_out=[]))
    if task.persona != world.persona:
        raise BadTask(f"{family.id} needs a persona of its own, so it can't be part of this workday.")
    return task


def _joined(world: World, parts: dict[str, Task]) -> Task:
    tasks = [_numbered(number, task) for number, task in enumerate(parts.values(), start=1)]
    checks = [check for task in tasks for check in task.checks]
    if sum(isinstance(check, Answer) for check in flattened(checks)) > 1:
        raise BadTask("A workday has one answer, so only one of its parts can be a question.")
    items = [f"{number}. {task.prompt}" for number, task in enumerate(tasks, start=1)]
    criteria = {each.id: each for task in tasks if task.rubric for each in task.rubric.criteria}
    by_tools = all(task.tool_solution for task in tasks)
    routes = [task.tool_solution if by_tools else task.solution for task in tasks]
    return Task(
        persona=tasks[0].persona,
        prompt="\n\n".join([world.wording(OPENINGS), *items]),
        checks=checks,
        parts={id: [check.name for check in task.checks] for id, task in zip(parts, tasks, strict=True)},
        solution=_in_a_row([task.solution for task in tasks]),
        tool_solution=_in_a_row(routes) if by_tools else (),
        near_misses=[NearMiss("Leaves the first part undone", tasks[0].checks[0], _in_a_row(routes[1:]))],
        rubric=Rubric(criteria=list(criteria.values())) if criteria else None,
        files={name: content for task in tasks for name, content in task.files.items()},
        allowed=_all(tasks, "allowed"),
        computed=_all(tasks, "computed"),
        waives=_all(tasks, "waives"),
    )


def _all(tasks: Sequence[Task], name: str) -> list[Any]:
    return [item for task in tasks for item in getattr(task, name)]


def _numbered(number: int, task: Task) -> Task:
    def renamed(check: Check) -> Check:
        references = ("first", "then", "what") if isinstance(check, Before | Deadline) else ()
        names = [name for name in ("name", *references) if isinstance(getattr(check, name, None), str)]
        return check.model_copy(update={name: f"{number}. {getattr(check, name)}" for name in names})

    return replace(task, checks=[*map(renamed, task.checks)])


def _in_a_row(solutions: Sequence[Sequence[Action]]) -> list[Action]:
    actions = [action for solution in solutions for action in solution]
    answers = [
        action.answer for action in actions if isinstance(action, Finish) and action.answer is not None
    ]
    work = [action for action in actions if not isinstance(action, Finish)]
    return [*work, Finish(answer=next(iter(answers), None), outcome="done")]
