"""Picking batches by time. Each takes those of any number of lots, by lot and batch number."""

import datetime as dt

import numpy as np

from tracker.model.parse import year_before
from tracker.model.table import Array, Table, firsts


def time_order(batches: Table) -> Array:
    """Within each lot: by date counted, then batch number, undated first."""
    return np.lexsort((batches["date"].view(np.int64), batches["lot"]))  # NaT is the least


def since(batches: Table, date: dt.date | None) -> Table:
    return batches if date is None else batches.take(batches["date"] >= np.datetime64(date))


def last(batches: Table, number: int | None) -> Table:
    if number is None:
        return batches
    ends = np.searchsorted(batches["lot"], batches["lot"], "right")
    kept = ends - np.arange(len(batches)) <= min(number, len(batches))
    return batches.take(np.sort(time_order(batches)[kept]))


def recent(batches: Table) -> Table:
    """Without those dated more than a year before their lot's newest."""
    newest, lots = _newest_dates(batches)
    return batches.take(~(batches["date"] < year_before(newest)[lots]))


def latest(batches: Table) -> Table:
    """All the batches of each lot's newest date; with no dates, its last batch."""
    newest, lots = _newest_dates(batches)
    is_last = np.diff(lots, append=-1) != 0
    return batches.take((batches["date"] == newest[lots]) | (np.isnat(newest)[lots] & is_last))


def _newest_dates(batches: Table) -> tuple[Array, Array]:
    starts = firsts(batches["lot"])
    newest = np.maximum.reduceat(batches["date"].view(np.int64), np.flatnonzero(starts))
    return newest.view("M8[D]"), np.cumsum(starts) - 1
