"""The picture of `speed`: the germination curves, lot beside lot, and each one's t50."""

import altair as alt

from tracker.analysis.curves import spaced
from tracker.analysis.speed import Speed
from tracker.errors import InputError, plural
from tracker.model.table import Row
from tracker.views.formatting import percent
from tracker.views.pages import phrases
from tracker.views.pages.speed import cautions, days
from tracker.views.pictures.forest import in_rows, intervals
from tracker.views.pictures.style import Panel, data, labels, panel, series

_MOST_LOTS = 18  # as many as colours and dashes tell apart
_MOST_DOTS, _MOST_BENDS = 40, 600
_DAYS = alt.Axis(title="Days from sowing", format=",~g")


def speed(result: Speed) -> list[Panel]:
    with_curves = set(result.curves["lot"])
    lots = [lot for lot in result.lots if lot["lot"] in with_curves][:_MOST_LOTS]
    if not lots:
        raise InputError("No lot has a curve to draw. Ask without the picture to see why.")
    names = labels([lot["lot"] for lot in lots])
    lots = [lot | {"name": name} for lot, name in zip(lots, names, strict=True)]
    return [_curves(result, lots), _halves(result, lots)]


def _curves(result: Speed, lots: list[Row]) -> Panel:
    points = []
    for lot in lots:
        curve = result.curves.take(result.curves["lot"] == lot["lot"])
        shown = spaced(len(curve), _MOST_BENDS)
        own = {"name": lot["name"], "dotted": len(curve) <= _MOST_DOTS}
        points += [
            own | {"day": row["day"], "share": row["germinated"] / row["sown"]}
            for row in curve.take(shown)
        ]
    style = series([lot["name"] for lot in lots])
    base = data(points).encode(
        x=alt.X("day:Q", scale=alt.Scale(nice=False), axis=_DAYS),
        y=alt.Y("share:Q", title="Germinated, of seeds sown")
        .scale(domain=[0, 1])
        .axis(format=".0%"),
    )
    dots = base.transform_filter("datum.dotted && datum.day > 0").mark_circle(size=40, opacity=1)
    notes = ["A curve is a lot's trays together, and a dot is a look."]
    notes += map(str, phrases.window(result.scope))
    if trays := sum(lot["left_out"] for lot in lots):
        notes.append(f"Left out, as open or not timed: {plural(trays, 'tray')}.")
    if others := len(result.lots) - len(lots):
        notes.append(f"Not drawn: {plural(others, 'more lot')}.")
    lines = base.mark_line(strokeWidth=2).encode(**style)
    return panel([lines, dots.encode(color=style["color"])], "Germination over time", *notes)


def _halves(result: Speed, lots: list[Row]) -> Panel:
    rows = []
    for lot in lots:
        t50 = "no t50" if lot["t50"] is None else f"{days(lot['t50'])} days"
        label = f"{lot['name']}: {t50} ({plural(lot['batches'] - lot['left_out'], 'tray')})"
        ends = {"low": lot["t50_low"], "mean": lot["t50"], "high": lot["t50_high"]}
        rows.append({"name": lot["name"], "label": label} | ends)
    placed, height = in_rows(rows)
    colour = series([lot["name"] for lot in lots], dashed=False, legend=False)
    layers = intervals(placed, alt.X("low:Q", axis=_DAYS), colour)
    title = f"t50 and its {percent(result.scope.level)} interval"
    note = "By t50, half of the seeds that germinated had done so."
    return panel(layers, title, note, *cautions(result), height=height, has_rows=True)
