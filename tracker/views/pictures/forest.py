"""Intervals in rows, each under its label."""

from collections.abc import Iterable, Sequence

import altair as alt

from tracker.model.table import Row
from tracker.model.terms import Target, Terms
from tracker.views.formatting import percent
from tracker.views.pictures.style import (
    INK,
    Chart,
    Panel,
    data,
    panel,
    rate_axis,
    rate_domain,
    target_rule,
    wrapped,
)


def shared_target(terms: Iterable[Terms]) -> Target | None:
    """The one target of all the lots, which is then drawn as a rule and not as a tick for each."""
    first, *others = {each.target for each in terms}
    return None if others else first


def in_rows(rows: Sequence[Row], columns: int = 38) -> tuple[list[Row], int]:
    """Each row with its `label` wrapped and its place in pixels, and the height of them all.

    By default a label fits a phone.
    """
    placed, height = [], 6
    for row in rows:
        lines = wrapped(row["label"], columns)
        placed.append({**row, "label": lines, "top": height, "y": height + 18 * len(lines) + 5})
        height += 18 * len(lines) + 22
    return placed, height


def intervals(
    placed: list[Row], x: alt.X, colour: Row, behind: Sequence[Chart] = ()
) -> list[Chart]:
    """Each row's label, and under it the interval from `low` to `high` with a dot at `mean`."""
    base = data(placed).encode(y=alt.Y("y:Q", scale=None))
    names = data(placed).mark_text(x=4, align="left", baseline="top", color=INK)
    return [
        base.mark_rule(color="#cccccc"),
        *behind,
        base.mark_rule(strokeWidth=4).encode(x=x, x2="high:Q", **colour),
        base.mark_point(size=130, filled=True, opacity=1).encode(x="mean:Q", **colour),
        names.encode(y=alt.Y("top:Q", scale=None), text="label:N"),
    ]


def forest(
    rows: Sequence[Row],
    colour: Row,
    level: float,
    target: Target | None,
    *notes: str,
    domain: Sequence[float] | None = None,
    columns: int = 38,
) -> Panel:
    """Intervals of rates, against one target or a `mark` of each row's own."""
    ends = (row.get(end) for row in rows for end in ("low", "mean", "high", "mark"))
    domain = domain or rate_domain(*(end for end in ends if end is not None), target=target)
    x = rate_axis(alt.X, "low", "Rate", domain)
    target_line = target_rule(target, domain, upright=True)
    placed, height = in_rows(rows, columns)
    layers = intervals(placed, x, colour, target_line)
    if marked := [row for row in placed if row.get("mark")]:
        ticks = data(marked).mark_tick(
            color=INK, thickness=2, size=12, opacity=1, orient="vertical"
        )
        layers.append(ticks.encode(x="mark:Q", y=alt.Y("y:Q", scale=None)))
    title = f"Means and {percent(level)} intervals"
    return panel(layers, title, *notes, height=height, has_rows=True)
