"""The picture of `trend`."""

import datetime as dt

import altair as alt

from tracker.analysis.curves import spaced
from tracker.analysis.trend import Trend
from tracker.errors import InputError
from tracker.model.terms import Target
from tracker.views import formatting
from tracker.views.pages.trend import findings
from tracker.views.pictures import style
from tracker.views.pictures.estimate import target_label
from tracker.views.pictures.style import BLUE, GREY, INK, Chart, Panel, data, panel, percent_axis

_MOST_TESTS = 400


def trend(result: Trend) -> list[Panel]:
    if not len(result.points):
        raise InputError("There is no trend to draw without a dated test.")
    words = " ".join([style.standing(result.evidence), *findings(result)])
    return [over_time(result, style.title(result.evidence), words)]


def over_time(result: Trend, *notes: str) -> Panel:
    evidence, points = result.evidence, list(result.points)
    tests = [
        {"date": str(test["date"]), "rate": test["successes"] / test["trials"]}
        for test in result.tests.take(spaced(len(result.tests), _MOST_TESTS))
    ]
    target = evidence.terms.target or Target("above", float(f"{result.mark:.2g}"))
    label = target_label(evidence.terms.target) or f"mark {formatting.percent(target.rate)}"
    ends = [point[end] for point in points for end in ("low", "high")]
    domain = style.rate_domain(*ends, *(test["rate"] for test in tests), target=target)
    first, last = points[0]["date"], points[-1]["date"]
    x, y = _calendar(first, last), percent_axis(alt.Y, "low", domain)
    rows = [point | {"date": str(point["date"])} for point in points]
    past = [row for row in rows if row["date"] <= str(result.last_test)]
    ahead = rows[len(past) - 1 :]
    # The target's label goes at whichever end the line is further from it.
    starts_clear = abs(points[0]["mean"] - target.rate) > abs(points[-1]["mean"] - target.rate)
    layers = [
        data(rows).mark_area(color=BLUE, opacity=0.18).encode(x=x, y=y, y2="high:Q"),
        *style.target_rule(target, domain, upright=False, label=label, at_left=starts_clear),
        *_day_marked(result, x, last),
        data(past).mark_line(color=BLUE).encode(x=x, y="mean:Q"),
        data(ahead).mark_line(color=BLUE, strokeDash=[7, 5]).encode(x=x, y="mean:Q"),
        data(tests)
        .mark_circle(color=INK, opacity=1, size=110 if len(tests) < 40 else 24)
        .encode(x=x, y="rate:Q"),
    ]
    key = (
        "Dots are tests. The line is the estimate, dashed past the newest test, and the band its "
        f"{formatting.percent(evidence.scope.level)} interval."
    )
    return panel(layers, "The rate over time", *notes, key)


def _calendar(first: dt.date, last: dt.date) -> alt.X:
    days = (last - first).days
    spelled = "%Y" if days > 6 * 365 else "%b %Y" if days > 200 else "%-d %b"
    scale = alt.Scale(type="utc", padding=12, nice=False)
    title = None if days > 200 else f"Date in {first.year}"
    return alt.X("date:T", title=title, scale=scale, axis=alt.Axis(format=spelled))


def _day_marked(result: Trend, x: alt.X, last: dt.date) -> list[Chart]:
    day = result.estimate.on
    at = data([{"date": str(day), "label": str(day)}]).encode(x=x)
    first = result.points[0]["date"]
    along = (day - first).days / max((last - first).days, 1)
    align = "right" if along > 0.8 else "left" if along < 0.2 else "center"
    return [
        at.mark_rule(color=GREY),
        at.mark_text(color=INK, y=0, dy=-10, align=align).encode(text="label:N"),
    ]
