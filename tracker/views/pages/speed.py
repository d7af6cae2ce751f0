"""The page of `speed`."""

from collections import Counter

import numpy as np

from tracker.analysis import speed as why
from tracker.analysis.speed import Speed
from tracker.errors import plural
from tracker.model.groups import Groups
from tracker.model.table import Row, is_present
from tracker.views import formatting
from tracker.views.blocks import Line, Page, Paste, listing
from tracker.views.commands import command
from tracker.views.pages import phrases

_MEANINGS = {
    why.STILL_OPEN: "Log the last count without --open, or import the sheet with --finished.",
    why.ONE_LOOK: "One count cannot tell when the seeds came up. Log earlier looks with --open.",
    why.NO_DAYS: "A look has no day. Import with --day, or give dated looks a date of sowing:",
    why.BEFORE_SOWING: "Correct the date of sowing:",
}


def speed(result: Speed) -> Page:
    yield from phrases.window(result.scope)
    if result.per == "day":
        yield listing(["lot", ">day", ">germinated", ">sown"], result.curves, _day)
    if result.per == "lot":
        interval = f"{formatting.percent(result.scope.level)} interval"
        headings = ["lot", ">trays", ">germinated", ">t50", interval, ">mean time", interval]
        yield listing(headings, result.lots, _lot)
    if result.per == "tray" or (result.per == "lot" and len(result.lots) == 1):
        headings = ["lot", ">batch", "tray", ">germinated", ">last day", ">t50", ">mean time", ""]
        yield listing(headings, result.trays, _tray)
    yield (
        "Times are days from sowing. By t50, half of the seeds that germinated had done so. "
        "Mean time gives each seed the day on which it was first seen."
    )
    yield from cautions(result)
    for reason, trays in Counter(result.trays["reason"]).items():
        if reason in _MEANINGS:
            yield f"Left out: {plural(trays, 'tray')} ({reason}). {_MEANINGS[reason]}"
        if reason in (why.NO_DAYS, why.BEFORE_SOWING):
            first = result.trays.take(result.trays["reason"] == reason)[0]
            yield Paste(command("amend", first["lot"], first["batch"], sown_on="DATE"))


def cautions(result: Speed) -> list[str]:
    """What a reader of the figures or of the curves has to know."""
    said, timed = [], result.trays.take(is_present(result.trays["t50"]))
    if early := int(timed["half_by_first_look"].sum()):
        said.append(
            f"In {plural(early, 'tray')} over half had germinated by the first look, so t50 is "
            "only known to come before that look, and is read off a line from sowing."
        )
    if len(Groups(ends := np.sort(timed["last_day"]))) > 1:
        said.append(
            f"The last looks range from day {ends[0]:g} to day {ends[-1]:g}. A tray that was "
            "ended while seeds were still coming up seems faster than it was."
        )
    if (is_present(result.lots["t50"]) & ~is_present(result.lots["t50_low"])).any():
        said.append("An interval needs germination in two or more trays, and at several looks.")
    if result.has_terms:
        said.append("These are the counts as made: no outcome is credited or excluded.")
    return said


def days(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def _lot(row: Row) -> Line:
    cells = [row["lot"], f"{row['batches'] - row['left_out']:,}", _count(row)]
    for figure in ("t50", "mean_time"):
        low, high = row[f"{figure}_low"], row[f"{figure}_high"]
        cells += [days(row[figure]), "" if low is None else f"{days(low)}-{days(high)}"]
    remarks = {
        "No trays.": not row["batches"],
        "No seed germinated.": row["sown"] and not row["germinated"],
        f"{plural(row['left_out'], 'tray')} left out.": row["left_out"],
    }
    return Line(cells, remark=" ".join(remark for remark, holds in remarks.items() if holds))


def _tray(row: Row) -> Line:
    which = [row["lot"], str(row["batch"]), row["tray"] or "", _count(row)]
    last_day = "" if row["last_day"] is None else f"{row['last_day']:g}"
    remark = row["reason"] or "half by first look" * row["half_by_first_look"]
    return Line([*which, last_day, days(row["t50"]), days(row["mean_time"]), remark])


def _day(row: Row) -> Line:
    germinated = f"{round(row['germinated'], 1):.12g}"
    return Line([row["lot"], f"{row['day']:g}", germinated, str(row["sown"])])


def _count(row: Row) -> str:
    return f"{row['germinated']}/{row['sown']}" if row["sown"] else ""
