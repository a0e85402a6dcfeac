"""Replay a draft's recordings in a browser and audit its checks, as `deskgym audit` would."""

import hashlib
import logging
import threading
from typing import Literal

from django.conf import settings
from django.db import connection
from pydantic import BaseModel

from apps.registry.errors import BadInput
from apps.registry.library import shelf
from apps.registry.library.models import Draft
from apps.studio.authoring import grading, publishing
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.plans import Take
from deskgym.aio import Gym
from deskgym.client.api import Api
from deskgym.errors import DeskgymError
from deskgym.loop import LoopThread
from deskgym.runs.audit import audit
from deskgym.spec.audit import Probe
from deskgym.spec.taskfile import TaskFile

logger = logging.getLogger(__name__)
_running: set[str] = set()
# Each proof has a browser, and holds one of the control port's few threads while it is graded.
_turns = threading.Semaphore(2)


class Proof(BaseModel):
    of: str
    state: Literal["running", "done", "errored"] = "running"
    seeds: int
    played: int = 0
    results: list[Probe] = []
    error: str = ""

    @property
    def holes(self) -> list[Probe]:
        return [probe for probe in self.results if not probe.ok]

    @property
    def clean(self) -> bool:
        return self.state == "done" and bool(self.results) and not self.holes


def fingerprint(file: TaskFile) -> str:
    """All that an audit depends on. A new title needs no new proof."""
    return hashlib.sha256(file.model_dump_json(include={"variants", "tier"}).encode()).hexdigest()


def latest(draft: Draft) -> Proof | None:
    running = draft.id in _running
    stored = Draft.objects.filter(id=draft.id).values_list("proof", flat=True).first()
    proof = Proof.model_validate_json(stored) if stored else None
    if proof and proof.state == "running" and not running:
        proof.state, proof.error = "errored", "The server was restarted before the audit had finished."
    return proof


def current(work: Work) -> Proof | None:
    """The latest proof, unless the draft has changed since."""
    proof = latest(work.draft)
    if proof is None or publishing.lacking(work.plan):
        return None
    return (
        proof if proof.state == "running" or proof.of == fingerprint(publishing.file_of(work.plan)) else None
    )


def proven(work: Work) -> TaskFile:
    """The draft as a task file, if a clean audit was of just that."""
    file, proof = publishing.file_of(work.plan), current(work)
    if proof is None or not proof.clean:
        raise BadInput("Only a task with a clean audit can be published. Run the audit on it as it is now.")
    return file


def start(work: Work) -> None:
    if work.draft.id in _running:
        raise BadInput("An audit of this draft is already running.")
    for take in work.plan.takes:
        _name_what_catches_each_miss(take)
    file = publishing.file_of(work.plan)
    shelf.check(file)
    work.save()
    proof = Proof(of=fingerprint(file), seeds=len(file.seeds()))
    _running.add(work.draft.id)
    _store(work.draft.id, proof)
    threading.Thread(target=_prove, args=(work.draft.id, file, proof), name="prove", daemon=True).start()


def _name_what_catches_each_miss(take: Take) -> None:
    misses = [each for each in take.recordings if each.purpose == "miss" and each.work is not None]
    if misses:
        with grading.opening(take):
            for miss in misses:
                if verdict := grading.verdict(take, miss):
                    miss.caught_by = next((each.name for each in verdict.checks if not each.passed), "stray")


def _prove(draft: str, file: TaskFile, proof: Proof) -> None:
    try:
        with _turns, shelf.on_trial(file) as id:
            _audit(draft, id, file.seeds(), proof)
        proof.state = "done"
    except DeskgymError as error:
        proof.state, proof.error = "errored", str(error)
    except Exception:
        logger.exception("Draft %s could not be audited.", draft)
        proof.state, proof.error = "errored", "The server failed. Its log has the cause."
    try:
        _store(draft, proof)
    finally:
        _running.discard(draft)
        connection.close()


def _audit(draft: str, id: str, seeds: list[int], proof: Proof) -> None:
    async def connect() -> Gym:
        return Gym(Api(settings.CONTROL_URL, settings.CONTROL_TOKEN), settings.CONTROL_TOKEN)

    loop, gym = LoopThread(), None
    try:
        gym = loop.run(connect())
        for seed in seeds:
            found = loop.run(audit(gym, [(id, seed)], concurrency=1, adversary=None, done=lambda *_: None))
            proof.results, proof.played = [*proof.results, *found.results], proof.played + 1
            _store(draft, proof)
    finally:
        loop.close(gym.close() if gym else None)


def _store(draft: str, proof: Proof) -> None:
    Draft.objects.filter(id=draft).update(proof=proof.model_dump_json())
