"""The pages of `lots` and `due`."""

from collections import Counter

from tracker.analysis.overview import BY_NEED, Collection, Overview, WorkList
from tracker.analysis.verdicts import (
    AGED,
    LONGEST_WAIT,
    MARK_SHARE,
    OUT_OF_TOLERANCE,
    PRIOR_ALONE,
    REJECTED_WHEN_TESTED,
)
from tracker.errors import plural
from tracker.model.table import Row
from tracker.views import formatting
from tracker.views.blocks import Line, Page, Paste, Title, listing
from tracker.views.commands import command
from tracker.views.formatting import percent, rate
from tracker.views.pages import phrases

_TO_DO = {
    "reject": "regrow or replace",
    "undecided": "test more seeds",
    "accept": "retest when due",
    AGED: "retest",
    REJECTED_WHEN_TESTED: "regrow or replace",
    PRIOR_ALONE: "test more seeds",
    OUT_OF_TOLERANCE: "repeat the test, whose replicates were out of tolerance",
}


def overview(result: Overview) -> Page:
    def line(row: Row) -> Line:
        cells = [
            row["lot"] + "!" * row["batches_disagree"],
            phrases.count(row),
            rate(row["mean"]),
            formatting.interval(row["low"], row["high"], "-"),
            _newest_count(row),
            formatting.age(row["last_test"], row["on"]) if row["last_test"] else "",
            row["target"] or "",
            row["verdict"] or "",
            str(row["due"] or ""),
        ]
        still_open = row["open_trays"] and f"{plural(row['open_trays'], 'tray')} still open"
        return Line(cells, remark="; ".join(filter(None, (against_mark(row), still_open))))

    lots, collection = result.lots, result.collection
    yield Title(f"{plural(len(lots), 'lot')} in {collection.ledger}")
    yield from how_they_are_seen(collection)
    if not len(lots):
        yield Paste(command("new", "lot-meridian"))
        return
    interval = f"{percent(collection.scope.level)} interval"
    headings = ["lot", ">count", ">estimate", interval, ">last test", ">age", "target", "verdict"]
    yield listing([*headings, "due"], lots, line, spare=["count", "target", "due", interval])
    yield tally(result)
    if lots["batches_disagree"].any():
        allowed = "they are pooled, as asked" if collection.scope.pooled else "it is allowed for"
        yield f"! The batches give evidence of differing, and {allowed}."
    yield from _misdated(lots["lot"][lots["misdated"] > 0].tolist())


def against_mark(row: Row) -> str:
    """Why a lot with no target stands among those in need."""
    if row["verdict"] or row["against_mark"] != "reject":
        return ""
    return f"below the seed banks' mark of {formatting.round_percent(row['mark'])}"


def tally(result: Overview | WorkList) -> str:
    found = Counter(result.lots["verdict"].tolist())
    if set(found) == {None}:
        return (
            "No lot here has a target, so there are no verdicts. Add `--above 80%`, or store one "
            "with `tracker set LOT --above 80%`."
        )
    verdicts = (f"{found[each]:,} {each or 'with no target'}" for each in BY_NEED if found[each])
    return f"Verdicts at {percent(result.collection.confidence)} confidence: {', '.join(verdicts)}."


def work_list(result: WorkList) -> Page:
    def line(row: Row) -> Line:
        goal = row["target"] or f"above {row['mark']:.2g}*"
        cells = [row["lot"], str(row["due"]), rate(row["mean"]), goal, row["verdict"]]
        return Line(cells, remark=why_due(row, result.collection))

    lots, collection = result.lots, result.collection
    yield Title(f"{len(lots):,} of {plural(len(collection.names), 'lot')} due by {result.by}")
    yield from how_they_are_seen(collection)
    if len(lots):
        yield listing(["lot", "due", ">estimate", "target", "verdict"], lots, line)
        yield tally(result)
    yield from footnotes(result)
    yield from _misdated(result.misdated)


def footnotes(result: WorkList) -> Page:
    if not all(result.lots["target"]):
        yield f"* With no target, the mark is {percent(MARK_SHARE)} of the first test's rate."
    if result.undated:
        yield f"Not listed, for want of a dated test: {plural(result.undated, 'lot')}."


def why_due(row: Row, collection: Collection) -> str:
    """Such as "tested 8 years ago at 92% (46/50); probably 50% to 93% today; retest"."""
    day = phrases.day(row["on"], collection.scope)
    when = f"{formatting.age(row['last_test'], row['on'])} ago"
    if day != "today" or row["last_test"] == row["on"]:
        when = phrases.day(row["last_test"], collection.scope)
    seen = formatting.seen(row["latest_successes"], row["latest_trials"])
    likely = formatting.percents(row["low"], row["high"])
    tested = f"tested {when} at {seen} ({_newest_count(row)})"
    return f"{tested}; probably {likely} {day}; {to_do(row)}"


def to_do(row: Row) -> str:
    if row["plainly_poor"]:
        return _TO_DO["reject"]
    if row["verdict"] == "accept" and row["due"] and row["due"] <= row["on"]:
        return f"retest, as {LONGEST_WAIT} years have passed"
    return _TO_DO[row["reason"] or row["verdict"]].replace("seeds", row["unit"])


def how_they_are_seen(collection: Collection) -> Page:
    scope = collection.scope
    yield from phrases.window(scope)
    if scope.on:
        yield f"On {scope.on}, from the tests up to that day."
    if scope.pooled:
        yield "Each lot's batches are pooled as one rate."
    countings = Counter((each.credit, each.exclude) for each in collection.terms)
    examples = {(each.credit, each.exclude): each for each in collection.terms}
    for counting, lots in countings.items():
        yield from (
            f"{plural(lots, 'lot')}: {said}" for said in phrases.outcomes(examples[counting])
        )


def _newest_count(row: Row) -> str:
    return phrases.count({key: row[f"latest_{key}"] for key in ("successes", "trials")})


def _misdated(names: list[str]) -> Page:
    if names:
        others = f" and {plural(len(names) - 5, 'more lot')}" if len(names) > 5 else ""
        yield (
            f"A test dated over a year ahead gives no verdict, in {', '.join(names[:5])}{others}. "
            "`tracker decide` names it."
        )
