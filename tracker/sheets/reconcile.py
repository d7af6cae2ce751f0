"""A sheet's row against a batch that has also been counted or corrected elsewhere.

- A count from elsewhere stands until the sheet changes its own total for that look.
- Where a sheet gives only the newly germinated, what it leaves out is carried to its later totals.
- A later look from elsewhere is not taken back.
"""

import datetime as dt
import math
from collections.abc import Collection
from typing import NamedTuple

from tracker.model.outcomes import NO_OUTCOMES, Outcomes
from tracker.model.table import Row
from tracker.sheets.past import Clock, Past, Totals


class Reconciled(NamedTuple):
    carried: int = 0  # seeds to add to the sheet's total
    is_overtaken: bool = False  # the ledger has a later look than the sheet
    is_in_doubt: bool = False  # the two cannot both be right, or may count some seeds twice
    fills_in: bool = False  # the sheet has gained a look from before the ledger's newest
    trail: str | None = None  # the looks of both
    outcomes: Outcomes = NO_OUTCOMES  # from before the sheet's first look


def reconcile(
    row: Row, events: list[Row], own: Collection[int], adds: bool, on: dt.date | None
) -> Reconciled:
    """`own` are the sheet's writes. With `adds`, it gives only the newly germinated."""
    clock = Clock.of(row, row["sown_on"] or events[-1]["sown_on"])
    past, said = Past(clock, events, own), clock.totals(row)
    began = row["first_date"] or (on if len(said) == 1 else None)
    seeds_before = _seeds_before(said, began, past) if adds else 0
    totals = _with_what_stands(said, seeds_before, past, adds)
    last, date = max(said), row["date"] or on
    is_dated_earlier = bool(date and past.date and date < past.date and totals[last] <= past.total)
    is_overtaken = is_in_doubt = False
    for other in past.unsettled:
        if other.time in said:
            is_in_doubt |= totals[other.time] != other.total
        elif other.is_after(last) or (math.isnan(other.time) and is_dated_earlier):
            is_overtaken = True
        elif adds and other.is_a_look_of_its_own and not other.time < min(said):
            # The sheet's next count may be of the seeds since that look, or since its own last.
            is_in_doubt |= other.total > seeds_before and other.total not in totals.values()
    if is_overtaken and totals[last] > past.total:
        is_overtaken, is_in_doubt = False, True
    gained = said.keys() - past.in_the_sheet - past.looks_elsewhere.keys()
    fills_in = any(time < other.time for time in gained for other in past.unsettled)
    trail = clock.trail(past.looks_elsewhere | totals)
    is_all_later = all(o.total <= seeds_before and o.time not in said for o in past.before[-1:])
    outcomes = past.outcomes_before if is_all_later else NO_OUTCOMES
    carried = totals[last] - said[last]
    return Reconciled(carried, is_overtaken, is_in_doubt, fills_in, trail, outcomes)


def _seeds_before(said: Totals, began: dt.date | None, past: Past) -> int:
    """Those that came up before the sheet's first look, and are not among its counts."""
    if past.in_the_sheet and not (began and past.counted_before and began <= past.counted_before):
        return past.seeds_before
    if any(said.get(other.time) == other.total for other in past.before):
        return 0  # the sheet's total at that look has them in it
    if not past.in_the_sheet and began and past.date and began > past.date:
        return past.total
    return max((other.total for other in past.before if other.time < min(said)), default=0)


def _with_what_stands(said: Totals, seeds_before: int, past: Past, adds: bool) -> Totals:
    """The sheet's totals, with the corrections that it has not replaced."""
    totals = {time: total + seeds_before for time, total in said.items()}
    for other in past.since:
        if other.time in said and said[other.time] == other.in_the_sheet.get(other.time):
            correction = other.total - said[other.time]
            affected = (time for time in said if time == other.time or (adds and time > other.time))
            totals |= {time: said[time] + correction for time in affected}
    return totals
