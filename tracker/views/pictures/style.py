"""What all the pictures share: colours, axes, captions and the target's line."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import wcwidth

from tracker.analysis.evidence import Evidence
from tracker.model.figures import numbered, percent
from tracker.model.table import Row
from tracker.model.terms import Target
from tracker.views.blocks import inert
from tracker.views.pages import phrases

Chart = Any  # Altair's unions of chart classes say nothing that the tests do not
# Okabe and Ito's colours, which stay apart for colour-blind readers, less their pale yellow.
BLUE, ORANGE, GREEN, RED, PINK, SKY = COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9",
)  # fmt: skip
INK, GREY = "#222222", "#666666"
DASHES = ([1, 0], [10, 4], [3, 3], [1, 0], [12, 4, 3, 4])


@dataclass(frozen=True)
class Panel:
    """A chart and its caption. They are kept apart so that a page can set the caption as text."""

    chart: Chart
    title: str
    notes: Sequence[str]
    height: int
    has_rows: bool  # if so, it needs its height however narrow it is drawn


def panel(
    layers: Sequence[Chart], title: str, *notes: str, height: int = 360, has_rows: bool = False
) -> Panel:
    return Panel(alt.layer(*layers), title, [note for note in notes if note], height, has_rows)


def theme(text_size: int, room: int) -> dict[str, Any]:
    """`room` is the width that a legend may fill."""
    return {
        "params": [{"name": "room", "value": room}],
        "font": "Helvetica, Arial, Liberation Sans, sans-serif",
        "background": "white",
        "view": {"stroke": None},
        "title": {
            "fontSize": 21,
            "subtitleFontSize": 16,
            "subtitleColor": "#444444",
            "anchor": "start",
            "frame": "group",
            "offset": 14,
            "subtitlePadding": 6,
        },
        "axis": {
            "labelFontSize": text_size,
            "titleFontSize": text_size + 1,
            "titleFontWeight": "normal",
            "gridColor": "#eeeeee",
            "labelOverlap": True,
            "labelSeparation": 12,
            "tickCount": 6,
            "titlePadding": 8,
        },
        "legend": {
            "labelFontSize": text_size,
            "orient": "bottom",
            "labelLimit": 0,
            "symbolSize": 500,
            "symbolStrokeWidth": 3,
            "columnPadding": 26,
        },
        "text": {"fontSize": text_size, "lineHeight": 18},
        "line": {"strokeWidth": 3},
        "concat": {"spacing": 48},
    }


def data(rows: Iterable[Row]) -> Chart:
    return alt.Chart({"values": list(rows)})


def wrapped(text: str, columns: int) -> list[str]:
    """Names are wrapped and never shortened, so two that differ anywhere stay apart."""
    return wcwidth.wrap(inert(text), columns)


def labels(names: Sequence[str]) -> list[str]:
    return numbered([inert(name) for name in names])


def short(text: str) -> str:
    return inert(text)


def title(evidence: Evidence) -> str:
    """Which lot, which of its counts, and through what window."""
    window = phrases.window(evidence.scope, evidence.outside_window)
    terms = phrases.outcomes(evidence.terms)
    return " ".join(
        [f"{evidence.title}: {phrases.counted(evidence)}.", *map(str, [*window, *terms])]
    )


def caption(evidence: Evidence) -> str:
    """For a picture of the fold: with the estimate, where that is something else."""
    if evidence.estimate_is_the_fold:
        return title(evidence)
    return f"{title(evidence)} Pooled here as one rate. {phrases.in_a_growers_words(evidence)}"


def rate_domain(*rates: float, target: Target | None = None) -> list[float]:
    """From 0 to 1, unless what matters would then be a sliver."""
    shown = [*rates, target.rate] if target else rates
    low, high = min(shown), max(shown)
    if high - low > 0.25:
        return [0, 1]
    margin = (high - low) * 0.25 or 1e-9
    return [max(low - margin, 0), min(high + margin, 1)]


def rate_axis(channel: Any, field: str, title: str, domain: Sequence[float]) -> Any:
    scale = alt.Scale(domain=list(domain), nice=False, zero=False)
    return channel(f"{field}:Q", title=title, scale=scale, axis=alt.Axis(format=".12~g"))


def whole_axis(field: str, title: str, low: float, high: float) -> alt.X:
    scale = alt.Scale(domain=[low, high], nice=False, zero=False)
    return alt.X(f"{field}:Q", title=title, scale=scale, axis=alt.Axis(format=",d", tickMinStep=1))


def series(
    names: Sequence[str], colours: Sequence[str] = COLOURS, dashed: bool = True, legend: bool = True
) -> dict[str, Any]:
    """Tells the rows of each `name` apart by dashes as well as by colour."""
    entry_width = 8 * min(max(map(len, names)), 30) + 60
    place = f"indexof({json.dumps(list(names))}, datum.value)"
    key = alt.Legend(
        title=None,
        columns=alt.ExprRef(f"max(floor(room / {entry_width}), 1)"),
        symbolType="stroke" if dashed else "square",
        labelExpr=f"{json.dumps([wrapped(name, 30) for name in names])}[{place}]",
    )

    def channel(kind: Any, styles: Sequence[Any]) -> Any:
        in_turn = [styles[n % len(styles)] for n in range(len(names))]
        scale = alt.Scale(domain=list(names), range=in_turn)
        return kind("name:N", scale=scale, legend=key if legend else None)

    channels = {"color": channel(alt.Color, colours)}
    return channels | {"strokeDash": channel(alt.StrokeDash, DASHES)} if dashed else channels


def target_rule(target: Target | None, domain: Sequence[float], upright: bool) -> list[Chart]:
    """The target's line and its label. Give `rate_domain` the target, so that it has room."""
    if target is None:
        return []
    at = data([{"rate": target.rate, "label": f"target: {target}"}])
    share = (target.rate - domain[0]) / (domain[1] - domain[0])
    place: dict[str, Any]
    if upright:
        at = at.encode(x="rate:Q")
        align = "left" if share < 0.25 else "right" if share > 0.75 else "center"
        place = {"y": 0, "dy": -10, "align": align}
    else:
        at = at.encode(y="rate:Q")
        place = {"x": "width", "align": "right", "dy": 12 if share > 0.1 else -10}
    return [
        at.mark_rule(color=GREY, strokeDash=[6, 4], strokeWidth=1.5),
        at.mark_text(color=INK, **place).encode(text="label:N"),
    ]


def forest(
    rows: Sequence[Row],
    colour: Row,
    level: float,
    target: Target | None,
    *notes: str,
    domain: Sequence[float] | None = None,
) -> Panel:
    """Each row's `label`, and under it the interval from `low` to `high` with a dot at `mean`."""
    ends = (row[end] for row in rows for end in ("low", "mean", "high"))
    domain = domain or rate_domain(*ends, target=target)
    placed, height = [], 6
    for row in rows:
        lines = wrapped(row["label"], 38)
        placed.append({**row, "label": lines, "top": height, "y": height + 18 * len(lines) + 5})
        height += 18 * len(lines) + 22
    base = data(placed).encode(y=alt.Y("y:Q", scale=None), **colour)
    x = rate_axis(alt.X, "low", "Rate", domain)
    names = data(placed).mark_text(x=4, align="left", baseline="top", color=INK)
    layers = [
        data(placed).mark_rule(color="#cccccc").encode(y=alt.Y("y:Q", scale=None)),
        *target_rule(target, domain, upright=True),
        base.mark_rule(strokeWidth=4).encode(x=x, x2="high:Q"),
        base.mark_point(size=130, filled=True, opacity=1).encode(x="mean:Q"),
        names.encode(y=alt.Y("top:Q", scale=None), text="label:N"),
    ]
    if any(row.get("mark") for row in rows):  # a target of each row's own
        ticks = data(placed).mark_tick(
            color=INK, thickness=2, size=16, opacity=1, orient="vertical"
        )
        layers.append(ticks.encode(x="mark:Q", y=alt.Y("y:Q", scale=None)))
    title = f"Means and {percent(level)} intervals"
    return panel(layers, title, *notes, height=height, has_rows=True)
