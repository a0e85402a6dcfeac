"""The gym's methods for the cheap models that stand in for a judge, or for a real outcome."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from deskgym import outcomes as files
from deskgym.client.api import Api, checked, route
from deskgym.spec import surrogates as spec


class Surrogates:
    _api: Api

    async def fit_surrogate(
        self,
        name: str,
        labels: str | Path | Iterable[tuple[str, bool]] | None = None,
        *,
        column: str | None = None,
        judge: str | None = None,
        share: float | None = None,
        threshold: float | None = None,
    ) -> spec.Surrogate:
        """Fit one to real outcomes, in a file or as (text, outcome) pairs, or else to `judge`'s verdicts."""
        if isinstance(labels, str | Path):
            labels = [(each.text, each.outcome) for each in files.labels(Path(labels), column)]
        rows = None if labels is None else [{"text": text, "outcome": met} for text, met in labels]
        usual = os.environ.get("DESKGYM_JUDGE", "")
        if not (judge or usual.startswith(spec.PREFIX) or name in [s.name for s in await self.surrogates()]):
            judge = usual or None
        request = checked(spec.Fitting, labels=rows, judge=judge, share=share, threshold=threshold)
        return await self._api.post(route("surrogates", name, "fit"), request, spec.Surrogate, slow=True)

    async def surrogates(self) -> list[spec.Surrogate]:
        """Where each scores, how well it agrees, and when it stepped aside."""
        return await self._api.get("surrogates", list[spec.Surrogate])

    async def awaited_outcomes(self, name: str) -> list[spec.Awaited]:
        """The episodes that were drawn for a check and have no real outcome yet, with their writing."""
        return await self._api.get(route("surrogates", name, "waiting"), list[spec.Awaited])

    async def add_outcomes(
        self, name: str, outcomes: str | Path | Mapping[str, bool], *, column: str | None = None
    ) -> spec.Receipt:
        """Hand in real outcomes by episode, in a file or a mapping."""
        given = files.by_episode(Path(outcomes), column) if isinstance(outcomes, str | Path) else outcomes
        request = checked(spec.Outcomes, outcomes=given)
        return await self._api.post(route("surrogates", name, "outcomes"), request, spec.Receipt, slow=True)
