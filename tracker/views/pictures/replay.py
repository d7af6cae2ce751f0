"""The picture of `replay`, and the classroom page that plays it."""

import altair as alt
import numpy as np

from tracker.analysis.curves import spaced, thinned
from tracker.analysis.replay import Replay, Route
from tracker.model.beta import Beta
from tracker.model.figures import rate
from tracker.model.table import Row
from tracker.views.pages import phrases
from tracker.views.pages.replay import conclusion, route_names
from tracker.views.pictures import style
from tracker.views.pictures.style import INK, Chart, data, panel, rate_axis

_HOVER = [
    alt.Tooltip("name:N", title="route"),
    alt.Tooltip("step:N", title="this step"),
    alt.Tooltip("total:N", title="so far"),
    alt.Tooltip("posterior:N"),
    alt.Tooltip("mean:Q", format=".4~g"),
]


def _points(route: Route, name: str, most: int) -> list[Row]:
    kept = thinned(route.steps["mean"], most)
    steps = route.steps.with_columns(seen=route.seen, won=np.cumsum(route.steps["successes"])).take(
        kept
    )
    return [
        {
            "name": name,
            "seen": step["seen"],
            "mean": step["mean"],
            "step": phrases.count(step) or "the prior",
            "total": f"{step['won']}/{step['seen']}",
            "posterior": str(Beta(step["alpha"], step["beta"])),
        }
        for step in steps
    ]


def replay(result: Replay) -> list[Chart]:
    return _panels(result, playing=False)


def _panels(replay: Replay, playing: bool) -> list[Chart]:
    """If `playing`, only what has happened by the trial that the parameter `upto` names."""
    names, trials, final = route_names(replay), replay.evidence.trials, replay.routes[0].final
    most = min(600, 3000 // len(names) + 24)
    routes = [_points(route, name, most) for route, name in zip(replay.routes, names, strict=True)]
    points = [point for route in routes for point in route]
    lowest, highest = (pick(points, key=lambda point: point["mean"]) for pick in (min, max))
    margin = (highest["mean"] - lowest["mean"]) * 0.12
    domain = style.rate_domain(max(lowest["mean"] - margin, 0), min(highest["mean"] + margin, 1))
    axes = {
        "x": style.whole_axis("seen", "Trials seen", 0, trials),
        "y": rate_axis(alt.Y, "mean", "Running posterior mean", domain),
    }

    def so_far(rows: list[Row]) -> Chart:
        chart = data(rows).encode(**axes)
        return chart.transform_filter("datum.seen <= upto") if playing else chart

    def label(point: Row, text: str, **place: object) -> Chart:
        return (
            so_far([point | {"text": text}])
            .mark_text(color=INK, fontWeight="bold", **place)
            .encode(text="text:N")
        )

    dots = {"color": style.series(names)["color"], "tooltip": _HOVER}
    drawn = so_far(points)
    layers = [
        drawn.mark_line().encode(**style.series(names)),
        drawn.mark_circle(size=60 if len(points) < 150 else 14, opacity=1).encode(**dots),
        so_far(points[-1:]).mark_circle(color=INK, size=220, opacity=1).encode(tooltip=_HOVER[2:]),
        label(points[-1], str(final), align="left", dx=14),
    ]
    for point, word, dy in ((lowest, "lowest", 18), (highest, "highest", -14)):
        at_left = point["seen"] < trials * 0.15
        at_floor = word == "lowest" and point["mean"] - domain[0] < 0.08 * (domain[1] - domain[0])
        place = {"align": "left", "dx": 26 if at_floor else 12} if at_left or at_floor else {}
        if point["seen"] < trials:
            text = f"{word} {rate(point['mean'])}"
            layers.append(label(point, text, dy=-12 if at_floor else dy, **place))
    title = "Different paths, one posterior" if len(names) > 1 else "The path to the posterior"
    return [panel(layers, title, style.caption(replay.evidence), conclusion(replay))]


def classroom(replay: Replay) -> Chart:
    names, trials = route_names(replay), replay.evidence.trials
    shapes, labels = [], []
    for route, name in zip(replay.routes, names, strict=True):
        kept = spaced(len(route.steps), max(min(101, 900 // len(names)), 3))
        starts = route.seen[kept].tolist()
        for step, start, end in zip(
            route.steps.take(kept), starts, [*starts[1:], trials + 1], strict=True
        ):
            shapes.append(Beta(step["alpha"], step["beta"]))
            labels.append({"name": name, "start": start, "end": end, "posterior": str(shapes[-1])})
    lines, tops = style.curves(shapes, labels, points=60)
    # The height follows the curves shown, but is never less than that of a small lot's last one.
    heights = data(
        {"start": label["start"], "end": label["end"], "density": max(top, min(tops[-1], 8)) * 1.1}
        for label, top in zip(labels, tops.tolist(), strict=True)
    )
    now = "datum.start <= upto && upto < datum.end"
    reach = [end for route in replay.routes for end in (route.lowest, route.highest)]
    domain = style.rate_domain(
        *reach, *replay.evidence.prior.interval(0.99), *shapes[-1].interval(0.999)
    )
    y = alt.Y(
        "density:Q", title="Probability density", axis=alt.Axis(format=",.12~g", minExtent=44)
    )
    moving = (
        lines.transform_filter(now)
        .transform_calculate(density=f"min(datum.density, {max(tops) * 1.1})")
        .mark_line(clip=True)
        .encode(
            x=rate_axis(alt.X, "rate", "Rate", domain),
            y=y,
            tooltip=["name:N", "posterior:N"],
            **style.series(names, legend=False),
        )
    )
    scaffold = heights.transform_filter(now).mark_point(opacity=0).encode(y=y)
    note = "Drag the slider back to 0, then step on with the arrow keys."
    slider = alt.binding_range(min=0, max=trials, step=1, name="Trials seen ")
    return alt.hconcat(
        *_panels(replay, playing=True),
        panel([scaffold, moving], "Each route's posterior so far", note, width=420),
    ).add_params(alt.param(name="upto", value=trials, bind=slider))
