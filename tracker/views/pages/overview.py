"""The page of `lots`."""

from collections import Counter

from tracker.analysis.overview import ATTENTION, Overview
from tracker.errors import command, plural
from tracker.model import figures
from tracker.model.beta import Beta
from tracker.model.figures import percent, rate
from tracker.model.table import Row
from tracker.views.blocks import Line, Page, Paste, Title, listing
from tracker.views.pages import phrases


def overview(result: Overview) -> Page:
    def line(row: Row) -> Line:
        cells = [
            row["lot"] + "!" * row["batches_disagree"],
            phrases.count(row),
            figures.seen(row["successes"], row["trials"]),
            str(Beta(row["alpha"], row["beta"])),
            rate(row["mean"]),
            figures.interval(row["low"], row["high"], "-"),
            phrases.count({key: row[f"latest_{key}"] for key in ("successes", "trials")}),
            row["target"] or "",
            (row["verdict"] or "") + "*" * bool(row["verdict"] and row["batches_left_out"]),
        ]
        still_open = row["open_trays"] and f"{plural(row['open_trays'], 'tray')} still open"
        return Line(cells, remark=still_open or None)

    lots, tally = result.lots, Counter(result.lots["verdict"].tolist())
    yield Title(f"{plural(len(lots), 'lot')} in {result.ledger}")
    yield from phrases.window(result.scope)
    if not len(lots):
        yield Paste(command("new", "lot-meridian"))
        return
    headings = [
        "lot",
        ">count",
        ">seen",
        "posterior",
        ">mean",
        f"{percent(result.scope.level)} interval",
    ]
    headings += [">latest", "target", "verdict"]
    yield listing(headings, result.by_attention(), line, spare=["posterior", "target", headings[5]])
    verdicts = ", ".join(
        f"{tally[each]:,} {each or 'with no target'}" for each in ATTENTION if tally[each]
    )
    yield f"Verdicts at {percent(result.confidence)} confidence: {verdicts}."
    if lots["batches_disagree"].any():
        yield "! The batches disagree, so the mean may mislead: see `tracker decide`."
    if any(lots["verdict"][lots["batches_left_out"] > 0]):
        yield "* The verdict leaves out batches from over a year before the lot's newest."
