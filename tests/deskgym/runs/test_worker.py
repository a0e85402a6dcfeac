import asyncio

from deskgym.runs import plans
from deskgym.runs.runner import Job
from deskgym.runs.worker import Worker
from deskgym.spec.runs import Settings


def test_a_worker_asks_for_a_runs_status_once_however_many_rollouts_it_claims(server, task, monkeypatch):
    monkeypatch.setenv("DESKGYM_URL", server.control_url)
    monkeypatch.setenv("DESKGYM_TOKEN", server.token)
    asked, status = [], plans.status
    monkeypatch.setattr(plans, "status", lambda api, run: asked.append(run) or status(api, run))

    async def play():
        worker, jobs = Worker(), [Job(task.id, task.version, 0, number) for number in range(2)]
        try:
            run = await plans.begin((await worker.gym())._api, jobs, Settings(agent="idle", mode="tools"))
            return [await worker.play_next(run.id) for _ in range(3)]
        finally:
            await worker.close()

    assert (asyncio.run(play()), len(asked)) == ([True, True, False], 1)
