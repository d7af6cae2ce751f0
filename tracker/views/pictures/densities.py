"""Beta densities, drawn whole: over one another, or in rows that follow a route step by step."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np

from tracker.analysis.curves import densities
from tracker.model.beta import Beta
from tracker.model.table import Array, Row
from tracker.model.terms import Target
from tracker.views.pictures import style
from tracker.views.pictures.style import INK, Chart, Panel, data, panel, rate_axis


def outline(beta: Beta) -> tuple[Array, Array]:
    """Rates across the bulk of a Beta, and its density at each."""
    (rates,), (heights,) = densities(np.array([beta.alpha]), np.array([beta.beta]), 160)
    if min(beta.alpha, beta.beta) < 1:  # it has no top, so it is drawn as far as its shape is plain
        heights = heights.clip(max=np.quantile(heights, 0.99))
    return rates, heights


def domain_of(shapes: Sequence[Beta], target: Target | None) -> list[float]:
    return style.rate_domain(
        *(end for beta in shapes for end in beta.interval(0.9998)), target=target
    )


def overlaid(
    curves: Mapping[str, Beta], domain: Sequence[float], target: Target | None, colours: Row
) -> list[Chart]:
    """The layers of named densities on one pair of axes, which reach the top of the tallest."""
    outlines = {name: outline(beta) for name, beta in curves.items()}
    top = max(heights.max() for _, heights in outlines.values())
    lines = _points([_curve(name, *each) for name, each in outlines.items()]).mark_line(clip=True)
    y = alt.Y(
        "height:Q",
        title="Probability density",
        scale=alt.Scale(domain=[0, top * 1.08 or 1], nice=False),
        axis=alt.Axis(format=",.12~g"),
    )
    drawn = lines.encode(x=rate_axis(alt.X, "rate", "Rate", domain), y=y, **colours)
    return [drawn, *style.target_rule(target, domain, upright=True)]


def ridges(
    rows: Mapping[str, Mapping[str, Beta]], colours: Row, target: Target | None, *caption: str
) -> Panel:
    """Under each label, some named densities, all drawn to one height. Equal ones are one curve."""
    domain = domain_of([beta for row in rows.values() for beta in row.values()], target)
    pitch = min(max(360 // len(rows), 58), 120)  # pixels from one row to the next
    own: list[Row] = []
    shared: list[Row] = []
    for place, row in enumerate(rows.values(), 1):
        floor = place * pitch
        for beta in dict.fromkeys(row.values()):
            name, *others = (name for name, each in row.items() if each == beta)
            rates, heights = outline(beta)
            tops = floor - heights / (heights.max() or 1) * (pitch - 24)
            (shared if others else own).append(_curve(name, rates, tops) | {"floor": floor})
    labels = data({"label": label, "floor": n * pitch} for n, label in enumerate(rows, 1))
    floors = labels.encode(y=alt.Y("floor:Q", scale=None))

    def drawn(curves: list[Row], colours: Row) -> list[Chart]:
        x, y = rate_axis(alt.X, "rate", "Rate", domain), alt.Y("height:Q", scale=None, stack=None)
        base = _points(curves).encode(x=x, y=y, detail=["floor:N", "name:N"])
        area = base.mark_area(opacity=0.15).encode(y2="floor:Q", color=colours["color"])
        return [area, base.mark_line(strokeWidth=2).encode(**colours)]

    layers = [
        floors.mark_rule(color="#cccccc"),
        *drawn(own, colours),
        *drawn(shared, {"color": alt.value(INK)}),
        *style.target_rule(target, domain, upright=True),
        floors.mark_text(x=4, dy=14 - pitch, align="left", color=INK).encode(text="label:N"),
    ]
    return panel(layers, *caption, height=len(rows) * pitch, has_rows=True)


def _curve(name: str, rates: Array, heights: Array) -> Row:
    return {"name": name, "rate": rates.tolist(), "height": heights.tolist()}


def _points(curves: Sequence[Row]) -> Chart:
    return data(curves).transform_flatten(["rate", "height"])
