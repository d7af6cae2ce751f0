"""A test is all of a lot's batches of one date. Its undated batches are a test too, the first."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tracker.model.groups import Groups, sums
from tracker.model.table import Array, Table


@dataclass(frozen=True)
class Tests:
    """A row for each test, by lot and date. Lots are numbered from 0, and some may have no test."""

    lots: int
    lot: Array
    date: Array
    successes: Array
    trials: Array
    of_batch: Array  # for each batch, the row of its test

    @classmethod
    def of(cls, batches: Table, lots: int) -> "Tests":
        """`batches` are sorted by lot and date."""
        tests = Groups(batches["lot"], batches["date"])
        lot, date = batches["lot"][tests.is_first], batches["date"][tests.is_first]
        successes, trials = tests.sum(batches["successes"]), tests.sum(batches["trials"])
        return cls(lots, lot, date, successes, trials, tests.number)

    @cached_property
    def by_lot(self) -> Groups:
        return Groups(self.lot)

    @cached_property
    def per_lot(self) -> Array:
        return np.bincount(self.lot, minlength=self.lots)

    @cached_property
    def total(self) -> "LotCounts":
        """Each lot's batches together, under the date of its earliest dated test."""
        earliest = np.full(self.lots, None, "M8[D]")
        np.fmin.at(earliest, self.lot, self.date)
        successes, trials = (sums(c, self.lot, self.lots) for c in (self.successes, self.trials))
        return LotCounts(earliest, successes, trials)

    @cached_property
    def years_since_first(self) -> Array:
        return in_years(self.date - self.total.date[self.lot])

    @cached_property
    def first(self) -> "LotCounts":
        return self._one_for_each_lot(self.by_lot.is_first)

    @cached_property
    def newest(self) -> "LotCounts":
        return self._one_for_each_lot(self.by_lot.is_last)

    def _one_for_each_lot(self, chosen: Array) -> "LotCounts":
        date = np.full(self.lots, None, "M8[D]")
        date[self.lot[chosen]] = self.date[chosen]
        counts = (self.successes * chosen, self.trials * chosen)
        return LotCounts(date, *(sums(column, self.lot, self.lots) for column in counts))


class LotCounts(NamedTuple):
    """A date and a count for each lot: NaT where it has no dates, and 0/0 where it has no test."""

    date: Array
    successes: Array
    trials: Array

    @property
    def rate(self) -> Array:
        rates: Array = self.successes / np.where(self.trials > 0, self.trials, np.nan)
        return rates


def in_years(days: Array) -> Array:
    """Where a date is missing, no time passes."""
    years: Array = np.fmax(days / np.timedelta64(1, "D"), 0) / 365.25
    return years
