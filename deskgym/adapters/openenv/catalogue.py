"""OpenEnv's task API, and the task that a `reset` asks for."""

import random
from typing import Any

from deskgym import aio
from deskgym.adapters.splits import SPLITS, in_split
from deskgym.errors import BadInput

Entry = dict[str, Any]

_TYPES = {"train": "train", "parked": "train", "regression": "validation", "held-out": "test"}


class Catalogue:
    """A task here is a family. The seed of `reset` picks its instance."""

    def __init__(self, gym: aio.Gym) -> None:
        self._gym = gym

    def list_splits(self) -> list[Entry]:
        return [{"name": split, "type": _TYPES[split]} for split in SPLITS]

    async def list_tasks(self, split: str) -> list[Entry]:
        tasks = in_split(await self._gym.tasks(), split)
        return [task.model_dump(mode="json") | {"index": index} for index, task in enumerate(tasks)]

    async def num_tasks(self, split: str) -> int:
        return len(await self.list_tasks(split))

    async def get_task(self, split: str, index: object) -> Entry:
        tasks = await self.list_tasks(split)
        if type(index) is not int or not 0 <= index < len(tasks):
            raise BadInput(f"The split {split} has {len(tasks)} tasks, so none has the index {index!r}.")
        return tasks[index]

    async def get_task_range(
        self, split: str, start: int | None = None, stop: int | None = None
    ) -> list[Entry]:
        return (await self.list_tasks(split))[start:stop]

    async def choose(self, task: str | None, split: str | None, index: int | None, seed: object) -> str:
        if task is not None:
            if (split, index) != (None, None):
                raise BadInput("Give either a task, or a split and an index.")
            return task
        split = "train" if split is None else split
        if index is None:
            index = random.Random(str(seed)).randrange(await self.num_tasks(split) or 1)
        return str((await self.get_task(split, index))["id"])
