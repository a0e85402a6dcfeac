"""When a surrogate may start to score, and when it must stop.

Good and poor texts are counted apart. Kappa would fall when a policy merely gets good at its job, and plain
accuracy would stay high while the few poor texts were all being passed.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from deskgym.runs.estimates import interval
from deskgym.spec.calibration import Estimate
from deskgym.spec.surrogates import Rates
from graders.judging.wording import gist

WINDOW = 40
"""How many checks of each kind count."""
FEWEST = 10
"""Different texts of each kind, for a fit to be measured at all."""


class Trial(NamedTuple):
    text: str
    met: bool
    guess: bool


class Fall(NamedTuple):
    first: int
    last: int
    agreed: int
    checks: int


def rates(trials: Sequence[Trial]) -> Rates:
    met, unmet = (_agreed([each for each in trials if each.met == kind]) for kind in (True, False))
    return Rates(met=met, unmet=unmet, texts=len(trials))


def too_few(labelled: Sequence[tuple[str, bool]]) -> str | None:
    good, poor = (len({gist(text) for text, met in labelled if met == kind}) for kind in (True, False))
    if min(good, poor) >= FEWEST:
        return None
    return f"It needs {FEWEST} different texts of each kind, and has {good:,} good and {poor:,} poor."


def shortfall(held_back: Rates, threshold: float) -> str | None:
    """To start takes a whole interval above the threshold, so that chance seldom stops it again."""
    for rate, kind in ((held_back.unmet, False), (held_back.met, True)):
        if rate is None:
            return f"It has no {_KINDS[kind][1]} to be measured on."
        if rate.low < threshold:
            did, texts = _KINDS[kind]
            return (
                f"It {did} {rate.value:.0%} ({rate.low:.0%} to {rate.high:.0%}) of held-back {texts}, "
                f"and the whole interval must be above {threshold:.0%}."
            )
    return None


def fall(checks: Iterable[tuple[int, bool]], threshold: float) -> Fall | None:
    """Takes the ids of one kind's checks, in order, and whether each agreed. Gives the first window to fail.

    A window that is not yet full fails once agreement in all the rest could no longer save it.
    """
    window: deque[tuple[int, bool]] = deque(maxlen=WINDOW)
    for check in checks:
        window.append(check)
        misses = sum(not agreed for _, agreed in window)
        if (WINDOW - misses) / WINDOW < threshold:
            return Fall(window[0][0], check[0], len(window) - misses, len(window))
    return None


def in_words(found: Fall, kind: bool, threshold: float) -> str:
    return (
        f"It was wrong about {found.checks - found.agreed} of the last {found.checks} {_KINDS[kind][1]} "
        f"that were checked, so its agreement is below {threshold:.0%}."
    )


_KINDS = {True: ("passed", "good texts"), False: ("caught", "poor texts")}


def _agreed(trials: Sequence[Trial]) -> Estimate | None:
    """Copies of a text count in the rate, but do not narrow its interval."""
    if not trials:
        return None
    value = sum(each.guess == each.met for each in trials) / len(trials)
    different = len({gist(each.text) for each in trials})
    low, high = interval(value * different, different)
    return Estimate(value=value, low=low, high=high)
