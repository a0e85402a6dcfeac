"""Play a task's own solution through the SDK."""

import deskgym
from deskgym.spec import Solution, Verdict
from deskgym.spec.references import Replay


def solve(episode: deskgym.Episode, solution: Solution) -> Verdict:
    replay = Replay()
    for action in solution.actions:
        replay.note(action, episode.step(replay.resolve(action)).observation)
    return episode.finish()
