"""The picture of `replay`: the routes' means, and their densities step by step."""

import altair as alt
import numpy as np

from tracker.analysis.curves import spaced, steps_at, thinned
from tracker.analysis.replay import Replay
from tracker.model.beta import Beta
from tracker.model.table import Row
from tracker.views.formatting import rate
from tracker.views.pages.replay import conclusion, route_names
from tracker.views.pictures import style
from tracker.views.pictures.densities import ridges
from tracker.views.pictures.style import INK, Chart, Panel, data, panel, rate_axis


def replay(replay: Replay) -> list[Panel]:
    return [_paths(replay), _step_by_step(replay)]


def _paths(replay: Replay) -> Panel:
    names, evidence = route_names(replay), replay.evidence
    most = min(600, 3000 // len(names) + 24)
    points: list[Row] = [
        {"name": name, "seen": int(route.seen[step]), "mean": route.steps["mean"][step]}
        for route, name in zip(replay.routes, names, strict=True)
        for step in thinned(route.steps["mean"], most)
    ]
    lowest, highest = (pick(points, key=lambda point: point["mean"]) for pick in (min, max))
    domain = style.rate_domain(lowest["mean"], highest["mean"], target=evidence.terms.target)
    seen = f"{evidence.terms.units.capitalize()} seen"
    axes = {
        "x": style.whole_axis("seen", seen, 0, evidence.trials),
        "y": rate_axis(alt.Y, "mean", "Running posterior mean", domain),
    }

    def label(point: Row, word: str, dy: int) -> Chart:
        along = point["seen"] / evidence.trials
        align = "left" if along < 0.2 else "right" if along > 0.8 else "center"
        if point["mean"] - domain[0] < 0.08 * (domain[1] - domain[0]):
            dy = -14  # there is no room under it
        text = data([point | {"text": f"{word} {rate(point['mean'])}"}]).encode(**axes)
        bold = text.mark_text(color=INK, fontWeight="bold", align=align, dy=dy, dx=6 - 12 * along)
        return bold.encode(text="text:N")

    drawn, colours = data(points).encode(**axes), style.series(names)
    dots = drawn.mark_circle(size=50 if len(points) < 150 else 10, opacity=1)
    layers = [
        *style.target_rule(evidence.terms.target, domain, upright=False),
        drawn.mark_line().encode(**colours),
        dots.encode(color=colours["color"]),
        data(points[-1:]).encode(**axes).mark_circle(color=INK, size=220, opacity=1),
    ]
    for point, word, dy in ((lowest, "lowest", 18), (highest, "highest", -14)):
        if 0 < point["seen"] < evidence.trials:
            layers.append(label(point, word, dy))
    title = "Different paths, one posterior" if len(names) > 1 else "The path to the posterior"
    return panel(layers, title, style.caption(evidence), conclusion(replay))


def _step_by_step(replay: Replay) -> Panel:
    names, evidence = route_names(replay), replay.evidence
    finest = max(replay.routes, key=lambda route: len(route.steps))
    stops = finest.seen[spaced(len(finest.steps), 7)]
    rows: list[dict[str, Beta]] = [{} for _ in stops]
    for name, route in zip(names, replay.routes, strict=True):
        counts = steps_at(route, stops)
        has_moved = np.diff(counts["trials"], prepend=-1) > 0
        for row, count, is_new in zip(rows, counts, has_moved, strict=True):
            if is_new:
                row[name] = Beta(count["alpha"], count["beta"])

    def label(stop: int, row: dict[str, Beta]) -> str:
        when, (first, *others) = f"after {stop:,}" if stop else "prior", set(row.values())
        return when if others else f"{when}: {first}"

    return ridges(
        {label(stop, row): row for stop, row in zip(stops.tolist(), rows, strict=True)},
        style.series(names, legend=False),
        evidence.terms.target,
        "The posterior, step by step",
        f"The density after so many {evidence.terms.units}, all drawn to one height.",
        "Black: where routes coincide." if len(names) > 1 else "",
    )
