"""What a question is asked of: one lot's terms and batches, through the reader's window."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tracker.analysis.estimate.fit import Fit
from tracker.analysis.estimate.one_lot import Estimate
from tracker.analysis.estimate.record import Record
from tracker.analysis.replicates import out_of_tolerance
from tracker.analysis.scope import Scope
from tracker.model.beta import Beta
from tracker.model.outcomes import under_terms
from tracker.model.priors import Prior
from tracker.model.table import Array, Table
from tracker.model.terms import Terms

COUNT_COLUMNS = ("lot", "successes", "trials", "sown", "date")  # all that a verdict needs


def counted(batches: Table, terms: Sequence[Terms]) -> Table:
    """As their lots' terms count them. `sown` keeps the trials from before any were excluded."""
    return under_terms(batches.with_columns(sown=batches["trials"]), terms)


class NewestTest(NamedTuple):
    """The batches of the newest date; or all of them, with no date, where none has one."""

    date: dt.date | None
    successes: int
    trials: int


@dataclass(frozen=True)
class Evidence:
    name: str | None
    terms: Terms
    batches: Table  # finished and inside the window, by batch number; the lot is number 0
    open_trays: Table
    scope: Scope = field(default_factory=Scope)
    outside_window: int = 0
    note: str | None = None
    chosen_after_data: set[Prior] = field(default_factory=set)

    @property
    def title(self) -> str:
        return self.name or "These counts"

    @property
    def prior(self) -> Beta:
        return self.terms.prior.shapes

    @cached_property
    def successes(self) -> int:
        return int(self.batches["successes"].sum())

    @cached_property
    def trials(self) -> int:
        return int(self.batches["trials"].sum())

    @property
    def posterior(self) -> Beta:
        """The fold: every batch as one rate."""
        return self.prior.after(self.successes, self.trials)

    @cached_property
    def misdated(self) -> Table:
        """The batches that the estimate leaves out, since their date cannot be right."""
        return self.batches.take(self.scope.is_misdated(self.batches))

    @cached_property
    def record(self) -> Record:
        counts = self.batches.only(*COUNT_COLUMNS)
        return Record(counts.take(~self.scope.is_misdated(counts)), 1)

    @cached_property
    def fit(self) -> Fit:
        return Fit(self.record, [self.terms], self.scope.pooled)

    @property
    def days(self) -> Array:
        """The day asked about, as a column for this one lot."""
        return self.scope.days(self.record.tests.newest.date)

    @cached_property
    def estimate(self) -> Estimate:
        return Estimate.of(self.fit, self.days.item(), self.scope.level)

    @property
    def estimate_is_the_fold(self) -> bool:
        return bool(self.fit.is_one_rate(self.days)[0]) and not len(self.misdated)

    @property
    def newest(self) -> NewestTest:
        newest = self.record.tests.newest
        return NewestTest(newest.date.item(), newest.successes.item(), newest.trials.item())

    @property
    def first_replicates_fail(self) -> bool:
        """Whether the newest test is of seeds, and its first four at most are out of tolerance."""
        first = self.record.newest_batches.take(slice(4))
        return self.terms.counted == "seeds" and bool(out_of_tolerance(first, 1).item())

    @property
    def batches_disagree(self) -> bool:
        return bool(self.record.agreement.differ.item())

    @property
    def disagreement(self) -> str | None:
        """ "drift" or "spread", if the batches give evidence of differing."""
        found: str | None = self.record.agreement.kind[0]
        return found
