"""From typed rows to trays. Every layout becomes a list of looks, each tray's in order."""

import itertools
import re
from contextlib import suppress

import numpy as np

from tracker.errors import InputError, quoted
from tracker.model import parse
from tracker.model.counting import why_no_recount
from tracker.model.parse import Count
from tracker.model.table import (
    Array,
    Row,
    Table,
    firsts,
    is_present,
    lasts,
    objects,
    plain_values,
    repeated,
    running,
    sums,
)
from tracker.sheets import cells
from tracker.sheets.dates import date_reader
from tracker.sheets.grid import Faults
from tracker.sheets.layout import Layout
from tracker.sheets.rows import BLANK

LONGEST_TEST = 60  # days: a label that comes again after longer than this may well be a retest


def looks_across(rows: Table, counts: list[Array], headings: list[str], layout: Layout) -> Table:
    """A row for each tray, a column for each look."""
    dates, days = _heading_times(headings, layout)
    order = (
        np.argsort(dates, kind="stable")
        if is_present(dates).all()
        else np.argsort(days, kind="stable")
    )
    tray = np.repeat(np.arange(len(rows)), len(counts))
    looks = rows.take(tray).with_columns(
        of=tray,
        successes=np.column_stack(counts)[:, order].ravel(),
        day=np.tile(days[order], len(rows)),
    )
    return (
        looks.with_columns(date=np.tile(dates[order], len(rows)))
        if is_present(dates).all()
        else looks
    )


def _heading_times(headings: list[str], layout: Layout) -> tuple[Array, Array]:
    """The headings as dates or as day numbers, where all of them are."""
    dates, days = np.full(len(headings), None, "M8[D]"), np.full(len(headings), BLANK)
    if len({re.sub(r"\d+", "", heading.lower(), count=1) for heading in headings}) == 1:
        with suppress(InputError):  # they differ only in a number, unlike "3 days" and "1 week"
            found = np.array([cells.day(heading) or 0 for heading in headings])
            if found.max() < 1900:
                return dates, found
    read = date_reader(headings, layout.date_format)
    with suppress(InputError):
        dates = np.array([read(heading) for heading in headings], "M8[D]")
    return dates, days


def looks_down(rows: Table, layout: Layout, faults: Faults) -> Table:
    """A row for each look."""
    dates = rows["date"].view(np.int64)
    looks = rows.take(np.lexsort((rows["day"], dates, rows["tray_code"], rows["lot"])))
    date, day = looks["date"], looks["day"]
    starts = firsts(looks["lot"], looks["tray_code"])
    # The same label a year on, or with its days or its count starting over, is another tray.
    starts[1:] |= date[:-1] < parse.year_before(date[1:])
    starts[1:] |= (date[:-1] < date[1:]) & (day[1:] != BLANK) & (day[1:] <= day[:-1])
    if layout.cumulative:
        falls = (np.diff(looks["successes"]) < 0) & (looks["successes"][1:] != BLANK)
        starts[1:] |= falls & (np.diff(date) > np.timedelta64(LONGEST_TEST, "D"))
    faults.add(
        looks["row"],
        date[starts][np.cumsum(starts) - 1] < parse.year_before(date),
        lambda _: (
            "is over a year after its tray's first look. If these are retests, use --separate"
        ),
    )
    alone = starts & lasts(starts)
    timeless = ((~is_present(date)) if is_present(date).any() else (day == BLANK)) & ~alone
    faults.add(
        looks["row"], timeless, lambda _: "has no date or day to place it among its tray's looks"
    )
    faults.add(
        looks["row"],
        ~starts & ~firsts(date.view(np.int64), day),
        lambda at: (
            f"counts the same tray on the same day as row {looks['row'][at - 1]}. If they "
            "are two trays, name each column that tells them apart with --tray"
        ),
    )
    return looks.with_columns(of=np.cumsum(starts) - 1)


def seeds_summed(rows: Table, layout: Layout) -> Table:
    """A row for each seed, or for `weight` seeds that did alike."""
    weight = rows["weight"] if layout.weight else np.ones(len(rows), np.int64)
    rows = rows.with_columns(successes=rows["successes"] * weight, trials=weight).take(weight > 0)
    rows = rows.take(np.lexsort((rows["tray_code"], rows["date"].view(np.int64), rows["lot"])))
    starts = firsts(rows["lot"], rows["date"].view(np.int64), rows["tray_code"])
    batch, size = np.cumsum(starts) - 1, int(starts.sum())
    summed = {
        name: sums(rows[name].clip(0, 10**10), batch, size) for name in ("successes", "trials")
    }
    return rows.take(starts).with_columns(**summed)


def open_marks(looks: Table, layout: Layout, across: bool) -> Array:
    """For each look, whether its tray is left open."""
    starts, counted = firsts(looks["of"]), looks["successes"] != BLANK
    tray, unfilled = np.cumsum(starts) - 1, ~counted[lasts(starts)]
    if layout.final_day is not None:
        day = looks["day"]
        if (day == BLANK).all():
            if not is_present(looks["date"]).all():
                raise InputError("--final-day needs to know each look's day. Name it with --day.")
            day = (looks["date"] - looks["date"][starts][tray]).astype(np.int64)
        return ~np.isin(tray, tray[counted & (day >= layout.final_day)])
    if unfilled.any() and not (layout.open or layout.finished):
        rows = looks["row"][lasts(starts)][unfilled]
        raise InputError(
            f"The last count is blank for {len(rows):,} of the trays (row "
            f"{', '.join(map(str, rows[:8]))}{', ...' * (len(rows) > 8)}). If they are done, add "
            f"--finished; if they are still growing, add {'--open' if across else '--final-day N'}."
        )
    marks: Array = (unfilled | (not across))[tray] & layout.open
    return marks


def running_totals(looks: Table, layout: Layout, across: bool, faults: Faults) -> Table:
    """Each counted look as germinated so far, of sown, held to the rules that `log` uses."""
    looks = looks.take(looks["successes"] != BLANK)
    starts = firsts(looks["of"])
    so_far = running(looks["successes"], starts) if layout.partial else looks["successes"]
    sown = looks["trials"]
    if layout.remaining:
        in_the_end = so_far[lasts(starts)][np.cumsum(starts) - 1]
        sown = (in_the_end if across else so_far) + looks["remaining"]
    hint = " Are the counts running totals (--cumulative)?" * layout.partial
    faults.add(
        looks["row"],
        ~parse.is_count(so_far, sown),
        lambda at: parse.why_no_count(so_far[at], sown[at]) + hint,
    )

    def reason(at: int) -> str:
        before, now = (Count(int(so_far[place]), int(sown[place])) for place in (at - 1, at))
        hint = ". Is each count only the newly germinated (--partial)?" * (now[1] == before[1])
        tray = looks["tray"][at]
        return (
            f"{f'tray {quoted(tray)}' if tray else 'the tray'} {why_no_recount(before, now)}{hint}"
        )

    slipped = (np.diff(so_far, prepend=0) < 0) | firsts(sown)
    faults.add(looks["row"], slipped & ~starts, reason)
    return looks.with_columns(successes=so_far, trials=sown)


def trays_and_earlier_looks(looks: Table) -> tuple[Table, Table]:
    """Each tray as its last look has it, in the sheet's order; and its earlier looks."""
    starts = firsts(looks["of"])
    ends, tray = lasts(starts), np.cumsum(starts) - 1
    day, numbered = repeated(None, len(looks)), looks["day"] != BLANK
    looks = looks.with_columns(
        day=np.where(numbered, looks["day"], day) if numbered.any() else day, of=tray
    )
    trail, notes = repeated(None, int(starts.sum())), looks.only("note").take(ends)["note"]
    if (several := ~(starts & ends)).any():
        trail, notes = trail.copy(), notes.copy()
        marks, bounds = look_marks(looks.take(several)), np.flatnonzero(starts[several]).tolist()
        pieces = itertools.pairwise([*bounds, len(marks)])
        trail[tray[several & starts]] = objects([" ".join(marks[a:b]) for a, b in pieces])
        noted = is_present(looks["note"])
        notes[tray[noted]] = looks["note"][noted]  # the newest note stands
    kept = ("of", "row", "lot", "tray", "date", "day", "successes", "trials", "open", "export_id")
    trays = looks.only(*kept).take(ends).with_columns(note=notes, looks=trail)
    trays = trays.take(np.argsort(looks["row"][starts], kind="stable"))
    return trays, looks.only("of", "row", "date", "day", "successes", "note").take(~ends)


def look_marks(looks: Table) -> list[str]:
    """Each look as WHEN/TOTAL, by its day or else its date. Joined by spaces, they are a trail."""
    columns = (plain_values(looks[name]) for name in ("day", "date", "successes"))
    return [
        f"{date or '' if day is None else day}/{total}"
        for day, date, total in zip(*columns, strict=True)
    ]


def follows(earlier: Row, later: Row) -> bool:
    """Whether the dates, or else the days, let one be a later look at the other's tray."""
    if earlier["date"] and later["date"]:
        a_year_back = parse.year_before(np.array(later["date"], "M8[D]"))
        return bool(a_year_back <= earlier["date"] <= later["date"])
    return None in (earlier["day"], later["day"]) or bool(earlier["day"] <= later["day"])


def gap(earlier: Row, later: Row) -> int | None:
    """The days between two looks, by their day numbers or else their dates."""
    if None not in (earlier["day"], later["day"]):
        return int(later["day"] - earlier["day"])
    return (later["date"] - earlier["date"]).days if earlier["date"] and later["date"] else None
