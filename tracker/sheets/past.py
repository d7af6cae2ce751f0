"""What has happened to a batch, as one of the sheets that has a row for it would see it."""

import datetime as dt
import math
from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from tracker.model import trails
from tracker.model.columns import Action
from tracker.model.table import Row

Totals = dict[float, int]  # a tray's running totals, by the time of each look


class Clock(NamedTuple):
    """Tells time as one row does: by days from sowing, by dates, or only by the order of looks."""

    by_day: bool
    by_date: bool
    sown_on: dt.date | None

    @classmethod
    def of(cls, row: Row, sown_on: dt.date | None) -> "Clock":
        dates = [look.date for look in trails.looks_in(row)]
        by_date = all(dates) and len(set(dates)) == len(dates)
        return cls(row["day"] is not None, by_date, sown_on)

    def time(self, date: dt.date | None, day: float | None) -> float:
        """NaN where it cannot be told."""
        if self.by_day and day is not None:
            return day
        if self.by_day and date and self.sown_on:
            return (date - self.sown_on).days
        return date.toordinal() if self.by_date and date else math.nan

    def totals(self, row: Row) -> Totals:
        looks = trails.looks_in(row)
        times = [self.time(look.date, look.day) for look in looks]
        times = list(range(len(looks))) if any(map(math.isnan, times)) else times
        return {time: look.total for time, look in zip(times, looks, strict=True)}

    def trail(self, totals: Totals) -> str | None:
        if not (self.by_day or self.by_date):
            return None
        looks = sorted(totals.items())
        if self.by_day:
            return " ".join(trails.spelled(day, None, total) for day, total in looks)
        return " ".join(trails.spelled(None, dt.date.fromordinal(int(t)), n) for t, n in looks)


class CountElsewhere(NamedTuple):
    """A look or a correction from the bench or from another sheet."""

    time: float
    total: int
    in_the_sheet: Totals  # what the sheet had at that point
    is_new: bool = True  # the sheet has not set the batch's count since

    @property
    def is_a_look_of_its_own(self) -> bool:
        """As opposed to another count for one of the sheet's looks."""
        return self.time not in self.in_the_sheet

    def is_after(self, time: float) -> bool:
        """Where its own time cannot be told, it is after the looks that the sheet had by then."""
        is_later = time <= max(self.in_the_sheet) if math.isnan(self.time) else time < self.time
        return is_later and self.is_a_look_of_its_own


class Past:
    """The fold of one batch's events, from the point of view of one sheet."""

    def __init__(self, clock: Clock, events: Iterable[Row], own: Collection[int]) -> None:
        self.clock = clock
        self.elsewhere: list[CountElsewhere] = []  # since the sheet took the batch up
        self.seeds_before = 0  # from before that, which the sheet's totals leave out
        self.counted_before: dt.date | None = None  # when those were counted
        self._looks_before: Totals = {}
        self.total, self._date, self._time = 0, None, math.nan  # of the ledger's newest look
        self.in_the_sheet: Totals = {}
        for write, its_events in groupby(events, itemgetter("write")):
            take_in = self._its_import if write in own else self._another_write
            take_in(list(its_events))

    @property
    def looks_elsewhere(self) -> Totals:
        """Those whose time can be told."""
        since = {each.time: each.total for each in self.elsewhere if each.is_a_look_of_its_own}
        looks = self._looks_before | since
        return {time: total for time, total in looks.items() if not math.isnan(time)}

    def _its_import(self, events: list[Row]) -> None:
        """An import changes the batch, or notes what the row says, or does both in that order."""
        row, changes = events[-1], [each for each in events if each["action"] != Action.MATCHED]
        if row["looks"] == trails.GONE:  # if the row comes back, it starts afresh
            self.in_the_sheet, self.elsewhere, self.seeds_before = {}, [], 0
            return
        is_first, self.in_the_sheet = not self.in_the_sheet, self.clock.totals(row)
        batch, last = changes[-1] if changes else None, max(self.in_the_sheet)
        if batch and (batch["action"] == Action.COUNTED or batch["successes"] != self.total):
            if is_first:
                self.seeds_before = batch["successes"] - row["successes"]
                self.counted_before = self._date
            self.total, self._time = batch["successes"], last
            self.elsewhere = [each._replace(is_new=False) for each in self.elsewhere]
        elif is_first:  # the ledger's count was kept, and is of this look unless it is later
            self._time = self._time if self._time > last else last
            self.elsewhere = [CountElsewhere(self._time, self.total, self.in_the_sheet)]

    def _another_write(self, events: list[Row]) -> None:
        for event in events:
            if event["action"] == Action.COUNTED:
                self._time = self.clock.time(event["date"], event["day"])
            elif event["action"] != Action.AMENDED or event["successes"] == self.total:
                continue
            elif self.elsewhere and self.elsewhere[-1].is_new:
                self.elsewhere.pop()  # the amendment takes its place
            self.total, self._date = event["successes"], event["date"]
            if self.in_the_sheet:
                self.elsewhere.append(CountElsewhere(self._time, self.total, self.in_the_sheet))
            else:
                self._looks_before[self._time] = self.total
