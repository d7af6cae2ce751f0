"""The page of `trend`."""

import datetime as dt

import numpy as np

from tracker.analysis.curves import spaced
from tracker.analysis.trend import HalfOn, Trend
from tracker.analysis.verdicts import MARK_SHARE
from tracker.views import formatting
from tracker.views.blocks import Line, Listing, Page, Span
from tracker.views.pages import phrases
from tracker.views.pages.decision import due_sentence

_ROWS_AHEAD = 6


def trend(result: Trend) -> Page:
    evidence, points = result.evidence, result.points
    yield from phrases.heading(evidence)
    yield from phrases.lead(evidence)
    if not len(points):
        yield "There is no trend without a dated test. Date a count with --on when you log it."
        return
    tested = result.tests.take(np.isin(result.tests["date"], points["date"].astype("M8[D]")))
    notes = {
        result.due: "due",
        result.estimate.on: "today" if evidence.scope.on is None else "asked",
    }
    notes |= {test["date"]: phrases.count(test) for test in tested}
    ahead = points.take(points["date"] > result.last_test)
    shown = {*notes, *ahead["date"][spaced(len(ahead), _ROWS_AHEAD + 1)][1:]}
    lines = [
        Line(
            [
                str(point["date"]),
                notes.get(point["date"], ""),
                formatting.rate(point["mean"]),
                formatting.interval(max(point["low"], 1e-9), point["high"], "-"),
            ],
            Span(point["low"], point["mean"], point["high"]),
        )
        for point in points
        if point["date"] in shown
    ]
    interval = f"{formatting.percent(evidence.scope.level)} interval"
    yield Listing(["date", ">test", ">estimate", interval], lines, mark=result.mark)
    yield "Each row uses the tests up to its date."
    if len(tested) < len(result.tests):
        yield f"Of the {len(result.tests):,} tests, {len(tested)} are shown."
    yield from findings(result)


def findings(result: Trend) -> list[str]:
    target = result.evidence.terms.target
    said = [
        f"The target is a rate {target}."
        if target
        else f"With no target, the mark is {formatting.percent(MARK_SHARE)} of the first test's "
        f"rate: {result.mark:.2g}."
    ]
    if result.due:
        said.append(due_sentence(result.due, result.evidence))
    if result.half_on:
        said.append(half_sentence(result, result.half_on))
    return said


def half_sentence(result: Trend, half: HalfOn) -> str:
    day, first = result.estimate.on, result.points[0]["date"]
    date, low = (_roughly(each, first) for each in (half.date, half.low))
    high = half.high and _roughly(half.high, first)
    verb = "is estimated to have fallen" if half.date <= day else "is expected to fall"
    falls = f"The rate {verb} below 50% around {date}"
    if half.low <= day < (half.high or dt.date.max):
        late = f"may not happen until {high}" if high else "may be centuries away"
        return f"{falls}. That may have happened as early as {low}, or {late}."
    between = f"between {low} and {high}" if high else f"not before {low}"
    return f"{falls}, and probably {between}."


def _roughly(date: dt.date, first_test: dt.date) -> str:
    """No more exactly than a lot of that age deserves."""
    years = (date - first_test).days / 365
    return f"{date:%Y}" if years > 5 else f"{date:%B %Y}" if years > 1 else str(date)
