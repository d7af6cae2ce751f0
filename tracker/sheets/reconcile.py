"""A sheet's row against a batch that has also been counted or corrected elsewhere.

- A count from elsewhere stands until the sheet changes its own total for that look.
- Where a sheet gives only the newly germinated, what it leaves out is carried to its later totals.
- A later look from elsewhere is not taken back.
"""

import datetime as dt
from collections.abc import Collection
from typing import NamedTuple

from tracker.model.table import Row
from tracker.sheets.past import Clock, Past, Totals


class Reconciled(NamedTuple):
    carried: int = 0  # seeds to add to the sheet's total
    is_overtaken: bool = False  # the ledger has a later look than the sheet
    is_in_doubt: bool = False  # the two cannot both be right, or may count some seeds twice
    fills_in: bool = False  # the sheet has gained a look from before the ledger's newest
    trail: str | None = None  # the looks of both


def reconcile(row: Row, events: list[Row], own: Collection[int], adds: bool) -> Reconciled:
    """`own` are the sheet's writes. With `adds`, it gives only the newly germinated."""
    clock = Clock.of(row, row["sown_on"] or events[-1]["sown_on"])
    past, said = Past(clock, events, own), clock.totals(row)
    totals, last = _with_what_stands(said, row["first_date"], past, adds), max(said)
    is_overtaken = is_in_doubt = fills_in = False
    for other in (each for each in past.elsewhere if each.is_new):
        fills_in |= any(time < other.time for time in said.keys() - past.in_the_sheet)
        if other.time in said:
            is_in_doubt |= totals[other.time] != other.total
        elif other.is_after(last):
            is_overtaken = True
        elif adds and other.is_a_look_of_its_own:
            # The sheet's next count may be of the seeds since that look, or since its own last.
            is_in_doubt |= other.total not in totals.values()
    if is_overtaken and totals[last] > past.total:
        is_overtaken, is_in_doubt = False, True
    trail = clock.trail(past.looks_elsewhere | totals)
    return Reconciled(totals[last] - said[last], is_overtaken, is_in_doubt, fills_in, trail)


def _with_what_stands(said: Totals, began: dt.date | None, past: Past, adds: bool) -> Totals:
    """The sheet's totals, with the seeds from before it began and the corrections that stand."""
    has_those_too = began and past.counted_before and began <= past.counted_before
    seeds_before = past.seeds_before if adds and not has_those_too else 0
    totals = {time: total + seeds_before for time, total in said.items()}
    for other in past.elsewhere:
        if other.time in said and said[other.time] == other.in_the_sheet.get(other.time):
            correction = other.total - said[other.time]
            affected = (time for time in said if time == other.time or (adds and time > other.time))
            totals |= {time: said[time] + correction for time in affected}
    return totals
