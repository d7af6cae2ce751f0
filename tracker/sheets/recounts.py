"""Noticing that rows taken as new seeds look like repeated counts of the same trays."""

import re
from contextlib import suppress

import numpy as np

from tracker.errors import InputError, quoted
from tracker.model.table import Array, Table, firsts, is_present, sums
from tracker.sheets import cells
from tracker.sheets.grid import Column
from tracker.sheets.layout import key
from tracker.sheets.rows import BLANK, Reader
from tracker.sheets.trays import LONGEST_TEST

_DAYS = r"days?|d[ií]as?|jours?|tage?|da[spit]|weeks?|hours?"
_is_a_day = re.compile(rf"(?:{_DAYS})(?:\W.*after.*)?").fullmatch
_names_a_time = re.compile(rf"(?<![a-z])(?:{_DAYS}|time|tempo|date|datum|fecha)(?![a-z])").search
_TRAYS = "tray|dish|plate|placa|petri|pot|cup|rep|replicate"
_names_a_tray = re.compile(rf"(?<![a-z])(?:{_TRAYS})(?![a-z])").search
_FIX = (
    "If so, name what tells the trays and the looks apart (--tray, and --day or --date) "
    "and add --cumulative (running totals) or --partial (only the newly germinated). "
    "If every row is new seeds, add --separate."
)


def check_named_trays(rows: Table) -> None:
    """One label that comes again, with counts that could be a recount, is enough."""
    rows = rows.take(is_present(rows["tray"]))
    time = rows["date"].view(np.int64) if is_present(rows["date"]).any() else rows["row"]
    runs = _runs(rows, rows["tray_code"], time, 366)
    if len(suspects := runs.take(runs["rising"] | runs["adding"])):
        raise InputError(
            f"Row {suspects['row'][0]} names a tray that comes again, so these may be "
            f"recounts of the same seeds. {_FIX}"
        )


def check_ignored_columns(reader: Reader, rows: Table) -> None:
    """A column that was not named may tell trays apart, if most counts then fit recounts."""
    places = np.searchsorted(reader.grid.rows, rows["row"])
    clocks = [column for column in reader.ignored() if _names_a_time(key(column.heading))]
    dates = [rows["date"].view(np.int64)] if is_present(rows["date"]).any() else []
    days = [_as_time(column)[places] for column in clocks if _is_a_day(key(column.heading))]
    days += [rows["day"]] if (rows["day"] != BLANK).any() else []
    times = days + (dates or [_as_time(column)[places] for column in clocks])

    # A lot's dated rows are the ordinary way to list new batches; its day numbers are not.
    for day in days:
        if _mostly(_runs(rows, rows["tray_code"], day, LONGEST_TEST), "rising", "adding"):
            raise InputError(f"The rows look like the same trays, counted day after day. {_FIX}")
    for column in reader.ignored():
        if column in clocks or len(column.texts) > len(rows):
            continue
        is_plain = days or (times and _names_a_tray(key(column.heading)))
        kinds, least = (["rising", "adding"], 1) if is_plain else (["growing"], 4 if times else 6)
        for time in times or [rows["row"]]:
            if _mostly(_runs(rows, column.codes[places], time, LONGEST_TEST), *kinds, least=least):
                raise InputError(
                    f"{quoted(column.heading)} repeats like a tray counted again. {_FIX}"
                )


def _mostly(runs: Table, *kinds: str, least: int = 1) -> bool:
    needed = max(0.8 * runs["steps"].sum(), least)
    return any(runs["steps"][runs[kind]].sum() >= needed for kind in kinds)


def _as_time(column: Column) -> Array:
    """A column's day numbers, or else its cells in the order in which they first appear."""
    with suppress(InputError):
        days: Array = np.array([cells.day(text) or 0 for text in column.texts])[column.codes]
        return days
    return column.codes


def _runs(rows: Table, tray: Array, time: Array, longest_gap: int) -> Table:
    """A row for each supposed tray with several looks, saying which readings its counts fit.

    They may fit in spite of a slip: a count that dips a little, or a seed lost along the way.
    """
    order = np.lexsort((time, tray, rows["lot"]))
    rows = rows.only("row", "lot", "date", "successes", "trials").take(order)
    starts = firsts(rows["lot"], tray[order])
    starts[1:] |= abs(np.diff(rows["trials"])) > rows["trials"][1:] / 10
    starts[1:] |= abs(np.diff(rows["date"])) > np.timedelta64(longest_gap, "D")
    run, size = np.cumsum(starts) - 1, int(starts.sum())
    change = np.diff(rows["successes"], prepend=0) * ~starts
    gained, lost = sums(change.clip(0), run, size), sums((-change).clip(0), run, size)
    in_turn = sums(~firsts(time[order]) & ~starts, run, size) == 0
    rising = in_turn & (gained >= 8 * lost)
    runs = Table(
        row=rows["row"][starts],
        steps=np.bincount(run, minlength=size) - 1,
        rising=rising,
        growing=rising & (gained > 0),
        adding=in_turn & (sums(rows["successes"], run, size) <= rows["trials"][starts]),
    )
    return runs.take(runs["steps"] > 0)
