"""Which of some lots has the highest rate, and by how much they differ."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy import special

from tracker.analysis.chances import chance_higher
from tracker.analysis.estimate.one_lot import Estimate
from tracker.analysis.evidence import Evidence
from tracker.model.beta import crossing
from tracker.model.table import Array, Row, Table
from tracker.result import Result

_SCORES = np.linspace(-5.5, 5.5, 331)
_WEIGHTS = special.softmax(-(_SCORES**2) / 2)


@dataclass(frozen=True)
class Comparison(Result):
    rows_field = "pairs"

    lots: Table
    pairs: Table
    # These three are of the only pair, and None where there are more than two lots.
    first: str | None
    second: str | None
    p_first_higher: float | None
    evidence: Sequence[Evidence] = field(repr=False)


class _Curve:
    """An estimate's quantiles at even normal scores, between which it is nearly straight."""

    def __init__(self, estimate: Estimate) -> None:
        self.estimate = estimate
        rates = estimate.quantile(special.ndtr(_SCORES)).clip(1e-15, 1 - 1e-15)
        self.rates: Array = np.maximum.accumulate(rates)
        self._log_odds = special.logit(self.rates)

    def cdf(self, rates: Array) -> Array:
        scores = np.interp(special.logit(rates.clip(0, 1)), self._log_odds, _SCORES, -9, 9)
        masses: Array = special.ndtr(scores)
        return masses


def compare(lots: Sequence[Evidence], against: int | None) -> Comparison:
    """Every pair; or each lot against the one in that place."""
    curves, level = [_Curve(lot.estimate) for lot in lots], lots[0].scope.level
    places = range(len(lots))
    names = [
        lot.name or f"counts {n} ({lot.successes}/{lot.trials})" for n, lot in enumerate(lots, 1)
    ]
    wanted = combinations(places, 2)
    pairs = [
        {"first": names[one], "second": names[other], **_pair(curves[one], curves[other], level)}
        for one, other in (
            wanted if against is None else ((one, against) for one in places if one != against)
        )
    ]
    rows = [
        {
            "lot": name,
            **{key: getattr(lot.estimate, key) for key in ("mean", "low", "high")},
            "p_best": best,
            "basis": lot.estimate.basis,
            "last_test": lot.newest.date,
        }
        for name, lot, best in zip(names, lots, _chances_of_best(curves), strict=True)
    ]
    only = pairs[0] if len(lots) == 2 else dict.fromkeys(pairs[0])
    return Comparison(
        Table.of(rows), Table.of(pairs), only["first"], only["second"], only["p_first_higher"], lots
    )


def _pair(first: _Curve, second: _Curve, level: float) -> Row:
    return {
        "p_first_higher": _chances_of_best([first, second])[0],
        "difference": first.estimate.mean - second.estimate.mean,
        "low": _difference(first, second, (1 - level) / 2),
        "high": _difference(first, second, (1 + level) / 2),
    }


def _chances_of_best(curves: Sequence[_Curve]) -> list[float]:
    parts = [part for curve in curves for _, part in curve.estimate.parts]
    if len(parts) == 2:  # two plain Betas, for which there is an exact answer
        return [chance_higher(*parts), chance_higher(*reversed(parts))]
    rates = np.unique([curve.rates for curve in curves])
    below = np.array([[0, *curve.cdf(rates), 1] for curve in curves])
    # The highest rate lies in each step of `rates` with a known chance. That is shared among the
    # lots by how likely each is to lie in the step, given that it lies no higher.
    highest_is_here = np.diff(below.prod(axis=0))
    claims = np.diff(below) / np.maximum(below[:, 1:] + below[:, :-1], 1e-300)
    shares = claims / np.maximum(claims.sum(axis=0), 1e-300)
    return list((shares @ highest_is_here).clip(0, 1).tolist())


def _difference(first: _Curve, second: _Curve, mass: float) -> float:
    """A quantile of the first rate less the second."""
    if np.ptp(first.rates) < np.ptp(second.rates):  # it is smoother to sum over the narrower
        return -_difference(second, first, 1 - mass)
    least, most = first.rates[0] - second.rates[-1], first.rates[-1] - second.rates[0]
    return float(crossing(lambda gap: first.cdf(second.rates + gap) @ _WEIGHTS > mass, least, most))
