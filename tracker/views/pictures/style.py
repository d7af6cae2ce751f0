"""What all the pictures share: colours, axes, captions and the target's line."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import wcwidth

from tracker.analysis.evidence import Evidence
from tracker.model.table import Row
from tracker.model.terms import Target
from tracker.views.blocks import escape_controls
from tracker.views.formatting import numbered
from tracker.views.pages import phrases

Chart = Any  # Altair's unions of chart classes say nothing that the tests do not
# Okabe and Ito's colours, which stay apart for colour-blind readers, less their pale yellow.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
COLOURS = (BLUE, ORANGE, GREEN, RED, "#CC79A7", "#56B4E9")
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
    capitals = sum(map(str.isupper, text)) / max(len(text), 1)  # which take more room
    columns = round(columns / (1 + 0.65 * capitals))
    return wcwidth.wrap(escape_controls(text), columns, break_on_hyphens=False)  # dates stay whole


def labels(names: Sequence[str]) -> list[str]:
    return numbered([escape_controls(name) for name in names])


def title(evidence: Evidence) -> str:
    """Which lot, which of its counts, and through what window."""
    window = phrases.window(evidence.scope, evidence.outside_window)
    terms = phrases.outcomes(evidence.terms)
    return " ".join(
        [f"{phrases.name(evidence)}: {phrases.totals(evidence)}.", *map(str, [*window, *terms])]
    )


def standing(evidence: Evidence) -> str:
    """The newest test and the estimate. A picture is kept, so it says which day "today" was."""
    words = phrases.in_a_growers_words(evidence)
    return words.replace(" today.", f" today, {evidence.estimate.on}.")


def caption(evidence: Evidence) -> str:
    """For a picture of the fold: with the estimate, where that is something else."""
    if evidence.estimate_is_the_fold:
        return title(evidence)
    return f"{title(evidence)} Pooled here as one rate. {standing(evidence)}"


def rate_domain(*rates: float, target: Target | None = None) -> list[float]:
    """From 0 to 1, unless what matters would then be a sliver."""
    shown = [*rates, target.rate] if target else rates
    low, high = min(shown), max(shown)
    if high - low > 0.25:
        return [0, 1]
    margin = (high - low) * 0.25 or 1e-9
    return [max(low - margin, 0), min(high + margin, 1)]


def anchored_domain(low: float, high: float) -> list[float]:
    """From 0 to 1, so that rates that agree look alike. Only near an end is it less than that."""
    if high < 0.05:
        return [0, float(f"{high * 2:.1g}")]
    return [1 - float(f"{(1 - low) * 2:.1g}"), 1] if low > 0.95 else [0, 1]


def rate_axis(channel: Any, field: str, title: str, domain: Sequence[float]) -> Any:
    scale = alt.Scale(domain=list(domain), nice=False, zero=False)
    return channel(f"{field}:Q", title=title, scale=scale, axis=alt.Axis(format=".12~g"))


def percent_axis(channel: Any, field: str, domain: Sequence[float]) -> Any:
    """For pictures of the estimate, which is worded in percent."""
    axis = rate_axis(channel, field, "Rate", domain)
    axis["axis"] = alt.Axis(format=".10~%")
    return axis


def whole_axis(field: str, title: str, low: float, high: float) -> alt.X:
    scale = alt.Scale(domain=[low, high], nice=False, zero=False)
    axis = alt.Axis(format=",d", tickMinStep=1, labelFlush=10)
    return alt.X(f"{field}:Q", title=wrapped(title, 30), scale=scale, axis=axis)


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


def target_rule(
    target: Target | None,
    domain: Sequence[float],
    upright: bool,
    label: str | None = None,
    at_left: bool = False,
) -> list[Chart]:
    """The target's line and its label. Give `rate_domain` the target, so that it has room."""
    if target is None:
        return []
    at = data([{"rate": target.rate, "label": label or f"target: {target}"}])
    share = (target.rate - domain[0]) / (domain[1] - domain[0])
    place: dict[str, Any]
    if upright:
        at = at.encode(x="rate:Q")
        align = "left" if share < 0.25 else "right" if share > 0.75 else "center"
        place = {"y": 0, "dy": -10, "align": align}
    else:
        at = at.encode(y="rate:Q")
        place = {"x": "width", "align": "right", "dx": -16, "dy": 12 if share > 0.1 else -10}
        if at_left:
            place |= {"x": 0, "align": "left", "dx": 24}
    return [
        at.mark_rule(color=GREY, strokeDash=[6, 4], strokeWidth=1.5),
        at.mark_text(color=INK, **place).encode(text="label:N"),
    ]
