"""Audit a task's grader on a copy of its opening state."""

from collections.abc import Sequence

from apps.episodes import journal
from apps.episodes.scenes import scene
from apps.registry import instances, traces
from apps.registry.errors import BadInput
from apps.registry.models import Episode
from deskgym.spec import Entry, Task
from deskgym.spec.audit import Audit, Probe
from deskgym.spec.control import Request
from graders.audit import grounding
from graders.audit.bench import Bench
from graders.audit.probes import probes
from seeds import discovery
from seeds.catalogue import salt_of


def audit(episode: Episode) -> Audit:
    if episode.status not in ("passed", "failed"):
        raise BadInput(f"Episode {episode.id} is {episode.status}. Audit one that has been graded.")
    discovery.require_unedited()
    task, trace = instances.load(episode.instance_id), traces.trace(episode)
    if task.continuous:
        # These probes vary the changes that checks ask for, and its checks ask for none.
        return Audit(results=[])
    work = trace.journal[len(task.setup) :]
    return Audit(results=[*probe(task, work, trace.requests), grounding.probe(task, trace)])


def probe(task: Task, work: Sequence[Entry], requests: Sequence[Request] = ()) -> list[Probe]:
    with scene(
        task.company.digest, salt=f"audit {salt_of(task.id, task.seed)}", start=task.start, entries=task.setup
    ):
        bench = Bench(task, work, requests, play=journal.play, read=journal.read)
        return [bench.run(each) for each in probes(bench)]
