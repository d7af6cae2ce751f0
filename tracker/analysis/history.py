"""The running posterior."""

from dataclasses import dataclass, field

import numpy as np

from tracker.analysis.evidence import Evidence
from tracker.model.beta import Beta, summaries, updated
from tracker.model.table import Array, Table, unfilled
from tracker.result import Result


@dataclass(frozen=True)
class History(Result):
    rows_field = "steps"

    lot: str | None
    steps: Table  # the prior, then each batch in the order logged
    batches_disagree: bool
    open_trays: Table
    evidence: Evidence = field(repr=False)


def running_shapes(prior: Beta, successes: Array, trials: Array) -> tuple[Array, Array]:
    return updated(prior.alpha, prior.beta, np.cumsum(successes), np.cumsum(trials))


def history(evidence: Evidence) -> History:
    disagree = evidence.batches_disagree  # first, while its work has the memory to itself
    shown = ("batch", "date", "tray", "note", "amended", "successes", "trials")
    start = Table(**{name: unfilled(evidence.batches[name].dtype.str, 1) for name in shown})
    steps = Table.joined(start, evidence.batches)
    shapes = running_shapes(evidence.prior, steps["successes"], steps["trials"])
    steps = steps.with_columns(
        # The prior has no number. With a None, a million numbers would each become an object.
        batch=np.ma.masked_array(steps["batch"], steps["trials"] == 0),
        **summaries(*shapes, evidence.scope.level),
    )
    return History(evidence.name, steps, disagree, evidence.open_counts, evidence)
