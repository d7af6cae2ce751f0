"""What one new tray will bring, and how many to sow."""

import datetime as dt
import math
from bisect import bisect_left
from dataclasses import dataclass, field, replace

import numpy as np

from tracker.analysis.estimate.one_lot import Estimate
from tracker.analysis.evidence import Evidence
from tracker.analysis.unanswerable import PastTheLimit
from tracker.model import limits
from tracker.model.table import Array, Row, Table, repeated
from tracker.model.terms import ROUNDING, verdict_chances
from tracker.result import Result

# Why there is no number to sow.
NONE_GERMINATED, OUT_OF_REACH = "none in the newest test", "out of reach"
# A number to sow is of no practical use if it is over both of these.
_TIMES_THE_USUAL, _EASILY_SOWN = 10, 1000


@dataclass(frozen=True)
class Forecast(Result):
    trials: int
    expected: float
    low: int
    high: int
    estimate: Estimate
    last_test: dt.date | None
    pmf: Array
    evidence: Evidence = field(repr=False)

    @property
    def rows(self) -> Table:
        basis = repeated(self.estimate.basis, len(self.pmf))
        return Table(basis=basis, successes=np.arange(len(self.pmf)), probability=self.pmf)


def forecast(evidence: Evidence, trials: int) -> Forecast:
    estimate, tail = evidence.estimate, (1 - evidence.scope.level) / 2
    pmf = estimate.forecast(trials)
    ends = np.searchsorted(np.cumsum(pmf), [tail - ROUNDING, 1 - tail - ROUNDING])
    low, high = ends.clip(0, trials).tolist()
    expected = trials * estimate.mean
    return Forecast(trials, expected, low, high, estimate, evidence.newest.date, pmf, evidence)


@dataclass(frozen=True)
class Sowing(Result):
    want: int
    confidence: float
    estimate: Estimate
    last_test: dt.date | None
    evidence: Evidence = field(repr=False)
    sow: int | None = None
    chance: float | None = None
    usual_sow: int | None = None  # what dividing by the mean would suggest
    usual_chance: float | None = None
    reason: str | None = None  # why `sow` is None

    @property
    def is_too_uncertain(self) -> bool:
        """Whether doubt about the rate makes `sow` absurd beside the usual number."""
        if self.estimate.is_exact or self.usual_sow is None:
            return False
        return (self.sow or math.inf) > max(_TIMES_THE_USUAL * self.usual_sow, _EASILY_SOWN)

    @property
    def rows(self) -> Table:
        keys = ("sow", "chance", "usual_sow", "usual_chance", "reason")
        return Table.of([{"basis": self.estimate.basis} | {k: getattr(self, k) for k in keys}])


def sowing(evidence: Evidence, want: int, confidence: float) -> Sowing:
    estimate, newest = evidence.estimate, evidence.newest
    asked = Sowing(want, confidence, estimate, newest.date, evidence)
    if newest.trials and not newest.successes and not evidence.scope.pooled:
        return replace(asked, reason=NONE_GERMINATED)

    def is_enough(sown: int) -> bool:
        return bool(verdict_chances(estimate.chance_of_enough(want, sown), confidence)[0])

    too_few, enough = want - 1, min(2 * want, limits.FORECAST_TRIALS)
    while not is_enough(enough):
        if enough == limits.FORECAST_TRIALS and estimate.is_exact:
            raise PastTheLimit(evidence.terms.units)
        if enough == limits.FORECAST_TRIALS:
            return replace(asked, reason=OUT_OF_REACH, **_usual(estimate, want))
        too_few, enough = enough, min(4 * enough, limits.FORECAST_TRIALS)
    sow = bisect_left(range(enough), True, too_few + 1, key=is_enough)
    return replace(
        asked, sow=sow, chance=estimate.chance_of_enough(want, sow), **_usual(estimate, want)
    )


def _usual(estimate: Estimate, want: int) -> Row:
    sown = math.ceil(round(want / estimate.mean, 6))
    if sown > limits.FORECAST_TRIALS:
        return {}
    return {"usual_sow": sown, "usual_chance": estimate.chance_of_enough(want, sown)}
