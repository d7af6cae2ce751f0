"""A lot's newest test, held to the tolerances between its replicates and against a label."""

import math
from dataclasses import dataclass, field

import numpy as np

from tracker.analysis import replicates
from tracker.analysis.evidence import Evidence
from tracker.analysis.unanswerable import TooFewReplicates
from tracker.model.table import Table
from tracker.result import Result

LABEL_SEEDS = 400  # the table for labels is for tests of at least this many
# 7 CFR 201.63: the lowest mean of result and label that gets each shortfall, and that shortfall.
_SHORTFALLS = {96: 5, 90: 6, 80: 7, 70: 8, 60: 9, 0: 10}


@dataclass(frozen=True)
class Label:
    claimed: int
    allowed: int | None  # None where the test is too small for the table
    within: bool | None


@dataclass(frozen=True)
class Tolerance(Result):
    """All figures are in whole percents."""

    replicates: int
    percents: list[int]
    mean: int
    range: int
    allowed: int | None  # None where the rule has no figure
    within: bool
    by_table: bool  # or else by the formula
    label: Label | None
    evidence: Evidence = field(repr=False)

    @property
    def rows(self) -> Table:
        own = ("replicates", "mean", "range", "allowed", "within", "by_table")
        label = {
            f"label_{k}": getattr(self.label, k, None) for k in ("claimed", "allowed", "within")
        }
        return Table.of([{key: getattr(self, key) for key in own} | label])


def tolerance(evidence: Evidence, claimed: int | None) -> Tolerance:
    test = evidence.record.newest_batches
    successes, trials = test["successes"], test["trials"]
    if not len(test) or (len(test) == 1 and claimed is None):
        raise TooFewReplicates(len(test))
    percents = replicates.whole_percent(successes, trials)
    mean = replicates.whole_percent(successes.sum(), trials.sum())
    all_hundreds = all(test["sown"] == replicates.TABLED_SEEDS)
    by_table = all_hundreds and len(test) in replicates.TABLED_REPLICATES
    if by_table:
        allowed = float(replicates.tabled_range(len(test), mean))
    else:  # the harmonic mean is the size that has the replicates' mean variance
        allowed = replicates.computed_range(len(test), 1 / (1 / trials).mean(), int(mean))
    spread = int(np.ptp(percents))
    return Tolerance(
        replicates=len(test),
        percents=percents.tolist(),
        mean=int(mean),
        range=spread,
        allowed=None if math.isnan(allowed) else int(allowed),
        within=not spread > allowed,
        by_table=by_table,
        label=None if claimed is None else _label(claimed, int(mean), int(test["sown"].sum())),
        evidence=evidence,
    )


def _label(claimed: int, result: int, seeds: int) -> Label:
    if seeds < LABEL_SEEDS:
        return Label(claimed, None, None)
    allowed = next(gap for lowest, gap in _SHORTFALLS.items() if (claimed + result) / 2 >= lowest)
    return Label(claimed, allowed, claimed - result <= allowed)
