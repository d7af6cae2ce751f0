"""What a question is asked of: one lot's terms and batches, through the reader's window."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tracker.analysis.estimate.fit import Fit
from tracker.analysis.estimate.one_lot import Estimate
from tracker.analysis.estimate.record import Record
from tracker.analysis.replicates import TABLED_REPLICATES, out_of_tolerance
from tracker.analysis.scope import Scope
from tracker.model.beta import Beta
from tracker.model.fold import Fold
from tracker.model.groups import lookup
from tracker.model.priors import Prior
from tracker.model.table import Array, Table, unfilled
from tracker.model.terms import Terms

COUNT_COLUMNS = ("lot", "successes", "trials", "sown", "date")  # all that a verdict needs


def of_lots(batches: Table, numbers: Sequence[int]) -> Table:
    """The batches of these lots, in which `lot` becomes a place among them."""
    batches = batches.take(batches.has("lot", numbers))
    if len(numbers) == 1:
        return batches.with_columns(lot=unfilled("i8", len(batches)))
    return batches.with_columns(lot=lookup(np.array(numbers), batches["lot"]))


def under_terms(batches: Table, terms: Sequence[Terms]) -> Table:
    """The batches as their lots' terms count them. A batch's `lot` is a place in `terms`.

    `sown` keeps the trials from before any were excluded. A batch that has none left says nothing,
    and is left out.
    """
    counted = batches.with_columns(sown=batches["trials"])
    ways = {(each.credit, each.exclude): each for each in terms if each.credit or each.exclude}
    for way, example in ways.items():
        lots = [place for place, each in enumerate(terms) if (each.credit, each.exclude) == way]
        successes, trials = example.as_counted(batches)
        counted = counted.replaced(
            batches.has("lot", lots), Table(successes=successes, trials=trials)
        )
    return counted.take(counted["trials"] > 0)


class NewestTest(NamedTuple):
    """The batches of the newest date; or all of them, with no date, where none has one."""

    date: dt.date | None
    successes: int
    trials: int


@dataclass(frozen=True)
class Evidence:
    name: str | None
    terms: Terms
    finished: Table  # as they were counted, by batch number; the lot is number 0
    open_trays: Table
    scope: Scope = field(default_factory=Scope)
    note: str | None = None
    chosen_after_data: set[Prior] = field(default_factory=set)
    is_in_a_ledger: bool = False

    @classmethod
    def of(cls, fold: Fold, number: int, name: str, scope: Scope) -> "Evidence":
        lot, late = fold.lots[number], fold.chosen_after_data(number)
        finished, open_trays = (of_lots(t, [number]) for t in (fold.finished, fold.open_trays))
        return cls(name, lot.terms, finished, open_trays, scope, lot.note, late, True)

    @cached_property
    def _counted(self) -> Table:
        return under_terms(self.finished, [self.terms])

    @cached_property
    def batches(self) -> Table:
        """Those inside the window, as the terms count them."""
        return self.scope.window(self._counted)

    @property
    def outside_window(self) -> int:
        return len(self._counted) - len(self.batches)

    @property
    def open_counts(self) -> Table:
        """The open trays, as a result shows them."""
        return self.open_trays.only("batch", "tray", "date", "successes", "trials")

    @property
    def prior(self) -> Beta:
        return self.terms.prior.shapes

    @cached_property
    def successes(self) -> int:
        return self.batches.total("successes")

    @cached_property
    def trials(self) -> int:
        return self.batches.total("trials")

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
        return Record(counts.take(~self.scope.is_misdated(counts)), lots=1)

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
        return bool(self.fit.is_one_rate(self.days).item()) and not len(self.misdated)

    @property
    def newest(self) -> NewestTest:
        newest = self.record.tests.newest
        return NewestTest(newest.date.item(), newest.successes.item(), newest.trials.item())

    @property
    def first_replicates_fail(self) -> bool:
        """Whether the newest test is of seeds, and its first four at most are out of tolerance."""
        first = self.record.newest_batches.take(slice(max(TABLED_REPLICATES)))
        return self.terms.is_seed and bool(out_of_tolerance(first, lots=1).item())

    @property
    def batches_disagree(self) -> bool:
        return bool(self.record.agreement.differ.item())

    @property
    def disagreement(self) -> str | None:
        """If the batches give evidence of differing, then how: by "drift" or by "spread"."""
        found: str | None = self.record.agreement.kind.item()
        return found
