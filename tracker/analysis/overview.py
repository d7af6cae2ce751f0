"""Every lot at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tracker.analysis import windows
from tracker.analysis.evidence import Scope
from tracker.analysis.pooling import Footing, doubts, totals
from tracker.analysis.verdicts import DISAGREE, agreed, judged, posteriors
from tracker.model.beta import summaries
from tracker.model.table import Table, is_present, objects
from tracker.model.terms import Terms
from tracker.result import Result

ATTENTION = (DISAGREE, "reject", "undecided", "untested", "accept", None)


@dataclass(frozen=True)
class Overview(Result):
    rows_field = "lots"

    lots: Table
    ledger: str = field(repr=False)
    scope: Scope = field(repr=False)
    confidence: float = field(repr=False)

    def by_attention(self) -> Table:
        """The lots that most need a look come first."""
        rank = np.array([ATTENTION.index(verdict) for verdict in self.lots["verdict"]], int)
        return self.lots.take(np.lexsort((~self.lots["batches_disagree"], rank)))


def overview(
    names: Sequence[str],
    terms: Sequence[Terms],
    batches: Table,
    open_trays: Table,
    scope: Scope,
    confidence: float,
) -> Table:
    """A row for each lot. In both tables a lot's number is its place in `names`."""
    size = len(names)
    batches = scope.window(batches.only("lot", "successes", "trials", "date"))
    footing = Footing.of(batches, size, scope)
    everything, bases = footing.everything, judged(footing.bases, terms, confidence)

    disagreement = doubts(batches, footing)
    newest = windows.latest(batches)
    latest, latest_date = totals(newest, size), np.full(size, None, "M8[D]")
    latest_date[newest["lot"]] = newest["date"]
    targets = {target: target and str(target) for target in {each.target for each in terms}}
    return Table(
        lot=objects(names),
        **everything.only("batches", "successes", "trials").columns,
        **summaries(*posteriors(everything, terms), scope.level),
        target=objects([targets[each.target] for each in terms]),
        verdict=agreed(bases, size),
        probability=bases["probability"][:size],
        batches_disagree=is_present(disagreement),
        disagreement=disagreement,
        batches_left_out=everything["left_out"],
        latest_date=latest_date,
        latest_successes=latest["successes"],
        latest_trials=latest["trials"],
        open_trays=np.bincount(open_trays["lot"], minlength=size),
    )
