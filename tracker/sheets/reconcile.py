"""A sheet's row against a batch that has also been counted or corrected elsewhere.

- A count from elsewhere stands until the sheet changes its own total for that look.
- Where a sheet gives only the newly germinated, what it leaves out is carried to its later totals.
- A later look from elsewhere is not taken back.
"""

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


class Reconciled(NamedTuple):
    carried: int = 0  # seeds to add to the sheet's total
    is_overtaken: bool = False  # the ledger has a later look than the sheet
    is_in_doubt: bool = False  # the two cannot both be right, or may count some seeds twice
    fills_in: bool = False  # the sheet has gained a look from before the ledger's newest
    trail: str | None = None  # the looks of both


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


class Past:
    """The fold of one batch's events, from the point of view of one sheet."""

    def __init__(self, clock: Clock, events: Iterable[Row], own: Collection[int]) -> None:
        self.clock = clock
        self.elsewhere: list[CountElsewhere] = []  # since the sheet took the batch up
        self.seeds_before = 0  # from before that, which the sheet's totals leave out
        self.counted_before: dt.date | None = None  # when those were counted
        self.looks_before: Totals = {}
        self.total, self._date, self._time = 0, None, math.nan  # of the ledger's newest look
        self.in_the_sheet: Totals = {}
        for write, its_events in groupby(events, itemgetter("write")):
            take_in = self._its_import if write in own else self._another_write
            take_in(list(its_events))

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
            elif self.elsewhere and self.elsewhere[-1].time is self._time:
                self.elsewhere.pop()  # the amendment takes its place
            self.total, self._date = event["successes"], event["date"]
            if self.in_the_sheet:
                self.elsewhere.append(CountElsewhere(self._time, self.total, self.in_the_sheet))
            else:
                self.looks_before[self._time] = self.total


def reconcile(row: Row, events: list[Row], own: Collection[int], adds: bool) -> Reconciled:
    """`own` are the sheet's writes. With `adds`, it gives only the newly germinated."""
    past = Past(Clock.of(row, row["sown_on"] or events[-1]["sown_on"]), events, own)
    totals = past.clock.totals(row)
    last, began = max(totals), row["first_date"]
    has_those_too = began and past.counted_before and began <= past.counted_before
    carried = past.seeds_before if adds and not has_those_too else 0
    is_overtaken = is_in_doubt = False
    of_others, of_its_own = dict(past.looks_before), {t: n + carried for t, n in totals.items()}
    for time, total, in_the_sheet, is_new in past.elsewhere:
        if time in totals and totals[time] == in_the_sheet.get(time):
            changed = (each for each in totals if each == time or (adds and each > time))
            of_its_own |= {each: totals[each] + total - totals[time] for each in changed}
        elif time in totals:
            is_in_doubt |= is_new and of_its_own[time] != total
        elif time not in in_the_sheet:  # a look that only the ledger has
            of_others[time] = total
            if time > last or (math.isnan(time) and last <= max(in_the_sheet)):
                is_overtaken |= is_new
            else:  # the sheet's next count may be of the seeds since that look, or since its own
                is_in_doubt |= adds and is_new and total not in of_its_own.values()
    if is_overtaken and of_its_own[last] > past.total:
        is_overtaken, is_in_doubt = False, True
    newest_elsewhere = max((each.time for each in past.elsewhere if each.is_new), default=math.nan)
    return Reconciled(
        carried=of_its_own[last] - totals[last],
        is_overtaken=is_overtaken,
        is_in_doubt=is_in_doubt,
        fills_in=any(time < newest_elsewhere for time in totals.keys() - past.in_the_sheet),
        trail=past.clock.trail(
            {t: n for t, n in of_others.items() if not math.isnan(t)} | of_its_own
        ),
    )
