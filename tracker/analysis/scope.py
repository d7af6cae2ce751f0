"""How the reader wants to look: which batches, on which day. None of it is stored."""

import datetime as dt
from dataclasses import dataclass, field

import numpy as np

from tracker.analysis.estimate.fit import A_YEAR
from tracker.model.groups import Groups
from tracker.model.table import Array, Table


@dataclass(frozen=True)
class Scope:
    level: float = 0.95
    since: dt.date | None = None
    last: int | None = None
    pooled: bool = False
    on: dt.date | None = None
    as_of: int | None = None
    today: dt.date = field(default_factory=dt.date.today)  # or the day of `as_of`

    @property
    def day(self) -> dt.date:
        return self.on or self.today

    def window(self, batches: Table) -> Table:
        """The chosen batches of any number of lots, which come by lot and batch number."""
        if self.since:
            batches = batches.take(batches["date"] >= np.datetime64(self.since))
        if self.on:
            batches = batches.take(~(batches["date"] > np.datetime64(self.on)))  # undated ones stay
        if self.last:
            newest_first = time_order(batches)[::-1]
            is_late = Groups(batches["lot"][newest_first]).rank < min(self.last, len(batches))
            batches = batches.take(np.sort(newest_first[is_late]))
        return batches

    def is_misdated(self, batches: Table) -> Array:
        """Dated over a year after the day asked about, as by a wrong clock."""
        too_late: Array = batches["date"] > np.datetime64(self.day) + A_YEAR
        return too_late

    def days(self, newest_tests: Array) -> Array:
        """The day asked about for each lot. A test dated a little ahead moves it to that day."""
        days: Array = np.fmax(newest_tests, np.datetime64(self.day))
        return days


def time_order(batches: Table) -> Array:
    """Within each lot: by date counted, then batch number, undated first."""
    return batches.order_by("lot", "date")
