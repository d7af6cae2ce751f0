"""The chances that one more tray, sown on the day asked about, would settle the verdict."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tracker.analysis.estimate.fit import Fit
from tracker.analysis.estimate.record import Record
from tracker.analysis.evidence import Evidence
from tracker.analysis.verdicts import Judge, Leaning, Targets
from tracker.model.table import Array, Table

_SHORT_RECORD = 100  # batches; among more than this, one tray says little of luck or pace
_TRIED_AT_ONCE = 12
_CLOSE_ENOUGH = 0.004  # the probability that may be left unsorted, unless the Beta is exact


def usual_outlook(evidence: Evidence, confidence: float) -> Table:
    """For 25, 50, 100... trials, until one has an even chance of a verdict."""
    doublings = 10 if evidence.estimate.is_exact else 6  # a lucky tray gains little from more
    found = outlook(evidence, confidence, [25 * 2**each for each in range(doublings)])
    settles = found["accept"] + found["reject"] >= 0.5
    return found.take(slice(settles.argmax() + 1 if settles.any() else None))


def outlook(evidence: Evidence, confidence: float, sizes: Sequence[int]) -> Table:
    searches = [_Search(evidence.estimate.forecast(size)) for size in sizes]
    leeway = 0 if evidence.estimate.is_exact else _CLOSE_ENOUGH
    # All the sizes are tried together, since a few large steps are quicker than many small ones.
    while any(map(len, counts := [search.worth_trying(leeway) for search in searches])):
        lengths = list(map(len, counts))
        after = _leaning(evidence, confidence, np.concatenate(counts), np.repeat(sizes, lengths))
        verdicts = np.split(after.accepts.astype(int) - after.rejects, np.cumsum(lengths)[:-1])
        for search, tried, found in zip(searches, counts, verdicts, strict=True):
            search.verdicts.update(zip(tried.tolist(), found.tolist(), strict=True))
    return Table(
        trials=np.array(sizes),
        accept=np.array([search.chance_of(1) for search in searches]),
        reject=np.array([search.chance_of(-1) for search in searches]),
    )


class _Search:
    """Finds the counts at which the verdict changes, in one tray with this forecast."""

    def __init__(self, pmf: Array) -> None:
        self.pmf = pmf
        self.verdicts: dict[int, int] = {}  # for each count tried: 1 accepts, and -1 rejects

    def worth_trying(self, leeway: float) -> Array:
        if not self.verdicts:
            spread = np.searchsorted(np.cumsum(self.pmf), np.linspace(0.01, 0.99, _TRIED_AT_ONCE))
            return np.union1d(spread, [0, len(self.pmf) - 1])
        inside = [
            np.linspace(low + 1, high - 1, _TRIED_AT_ONCE)
            for low, high in self._gaps()
            if self.verdicts[low] != self.verdicts[high] and self.pmf[low + 1 : high].sum() > leeway
        ]
        return np.unique(np.round(inside).astype(np.int64))

    def chance_of(self, verdict: int) -> float:
        """A count that was not tried is given the verdict of the nearest one below it."""
        stretches = [*self._gaps(), (len(self.pmf) - 1, len(self.pmf))]
        masses = (self.pmf[a:b].sum() for a, b in stretches if self.verdicts[a] == verdict)
        return min(float(sum(masses)), 1.0)

    def _gaps(self) -> list[tuple[int, int]]:
        return list(pairwise(sorted(self.verdicts)))


def _leaning(evidence: Evidence, confidence: float, successes: Array, trials: Array) -> Leaning:
    """How the lot would stand after each of these trays."""
    record, cases = evidence.record, len(trials)
    targets = Targets.of([evidence.terms.target] * cases)
    if evidence.estimate.is_exact or len(record.batches) > _SHORT_RECORD:
        total, rates = record.tests.total, evidence.estimate.mixture.after(successes, trials)
        observed = (total.successes + successes) / (total.trials + trials)
        lately = observed if evidence.estimate.is_exact else successes / trials
        margins = targets.margin(observed), targets.margin(lately)
        return Leaning.of(targets.chance(rates), confidence, *margins)
    # The new tray may change which luck and pace are tried, so each case is a lot of its own.
    days = evidence.days.repeat(cases)
    dates = days if evidence.newest.date else np.full(cases, None, "M8[D]")
    new = Table(lot=np.arange(cases), successes=successes, trials=trials, date=dates)
    old = record.batches.take(np.tile(np.arange(len(record.batches)), cases))
    old = old.with_columns(lot=np.arange(cases).repeat(len(record.batches)))
    fit = Fit(Record(Table.joined(new, old), cases), [evidence.terms] * cases)
    return Judge(fit, targets, confidence).leaning(days)
