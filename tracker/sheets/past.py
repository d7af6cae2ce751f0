"""What has happened to a batch, as one of the sheets that has a row for it would see it."""

import datetime as dt
import math
from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from tracker.model import trails
from tracker.model.columns import Action, batch_of
from tracker.model.outcomes import NO_OUTCOMES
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
        """A look comes after all that the sheet had by then, whether or not its time is known."""
        is_later = time < self.time or any(time <= each for each in self.in_the_sheet)
        return is_later and self.is_a_look_of_its_own

    def redated(self, times: Mapping[float, float]) -> "CountElsewhere":
        """Once the sheet has given its looks these other times."""
        time = self.time if self.is_a_look_of_its_own else times.get(self.time, self.time)
        in_the_sheet = {times.get(each, each): total for each, total in self.in_the_sheet.items()}
        return self._replace(time=time, in_the_sheet=in_the_sheet)


class Past:
    """The fold of one batch's events, from the point of view of one sheet."""

    def __init__(self, clock: Clock, events: Iterable[Row], own: Collection[int]) -> None:
        self.clock = clock
        self.in_the_sheet: Totals = {}  # empty until the sheet takes the batch up
        self.before: list[CountElsewhere] = []  # until then
        self.since: list[CountElsewhere] = []
        self.seeds_before = 0  # those that the sheet's totals left out at first
        self.counted_before: dt.date | None = None  # when those were counted
        self.outcomes_before = NO_OUTCOMES
        self.total = 0  # at the ledger's newest look
        self.date: dt.date | None = None
        self._time = math.nan
        for write, its_events in groupby(events, itemgetter("write")):
            take_in = self._its_import if write in own else self._another_write
            take_in(list(its_events))

    @property
    def unsettled(self) -> list[CountElsewhere]:
        """The counts that the sheet's row has yet to be held against."""
        return [each for each in (self.since if self.in_the_sheet else self.before) if each.is_new]

    @property
    def looks_elsewhere(self) -> Totals:
        """Those whose time can be told."""
        looks = (each for each in self.before + self.since if each.is_a_look_of_its_own)
        return {each.time: each.total for each in looks if not math.isnan(each.time)}

    def _its_import(self, events: list[Row]) -> None:
        """An import changes the batch, or notes what the row says, or does both in that order."""
        row, changes = events[-1], [each for each in events if each["action"] != Action.MATCHED]
        if row["looks"] == trails.GONE:  # if the row comes back, it starts afresh
            self.in_the_sheet, self.before = {}, self.before + self.since
            self.since, self.seeds_before = [], 0
            return
        was, now = self.in_the_sheet, self.clock.totals(row)
        self.in_the_sheet, batch = now, changes[-1] if changes else None
        if batch and (batch["action"] == Action.COUNTED or batch["successes"] != self.total):
            if not was:
                self.seeds_before = batch["successes"] - row["successes"]
                self.counted_before = self.date
            self.total, self.date, self._time = batch["successes"], batch["date"], max(now)
            self.since = [each._replace(is_new=False) for each in self.since]
        elif not was:  # the ledger's count was kept, and is of the row's look unless it is later
            self._time = self._time if self._time > max(now) else max(now)
            self.since = [CountElsewhere(self._time, self.total, now)]
        elif list(was.values()) == list(now.values()):
            times = dict(zip(was, now, strict=True))
            self.since = [each.redated(times) for each in self.since]
            self._time = times.get(self._time, self._time)

    def _another_write(self, events: list[Row]) -> None:
        counts = self.since if self.in_the_sheet else self.before
        for event in events:
            if event["action"] not in (Action.COUNTED, Action.AMENDED):
                continue
            is_amendment, total = event["action"] == Action.AMENDED, event["successes"]
            if not (is_amendment and self._time in self.in_the_sheet):
                self._time = self.clock.time(event["date"], event["day"])
            replaced = counts.pop() if is_amendment and counts and counts[-1].is_new else None
            if not is_amendment or total != self.total:
                counts.append(CountElsewhere(self._time, total, self.in_the_sheet))
            elif replaced:  # perhaps with another date
                counts.append(replaced._replace(time=self._time))
            self.total, self.date = total, event["date"]
            if not self.in_the_sheet:
                self.outcomes_before = batch_of(event).rest
