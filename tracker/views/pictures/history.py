"""The picture of `history`."""

import altair as alt
import numpy as np

from tracker.analysis.curves import spaced, thinned
from tracker.analysis.history import History
from tracker.model.beta import Beta
from tracker.views import formatting
from tracker.views.pictures import style
from tracker.views.pictures.densities import ridges
from tracker.views.pictures.style import BLUE, ORANGE, Panel, data, panel, rate_axis


def history(history: History) -> list[Panel]:
    return [_running(history), _step_by_step(history)]


def _running(history: History) -> Panel:
    evidence, steps, target = history.evidence, history.steps, history.evidence.terms.target
    steps = steps.with_columns(seen=np.cumsum(steps["trials"]))
    path = steps.take(thinned(steps["mean"], 400))
    batches = steps.take(slice(1, None)).take(spaced(len(steps) - 1, 300))
    own = batches["successes"] / batches["trials"]
    domain = style.rate_domain(path["low"].min(), path["high"].max(), *own, target=target)

    seen = f"{evidence.terms.units.capitalize()} seen"
    x = style.whole_axis("seen", seen, 0, max(evidence.trials, 1))
    line = data(path.only("seen", "mean", "low", "high")).encode(x=x)
    dots = data(batches.only("seen").with_columns(own=own)).mark_point(
        color=ORANGE, shape="diamond", filled=True, size=140 if len(own) < 50 else 30, opacity=0.9
    )
    band = line.mark_area(color=BLUE, opacity=0.18)
    mean = line.mark_line(color=BLUE, point=len(path) < 50 and {"color": BLUE, "size": 90})
    layers = [
        band.encode(y=rate_axis(alt.Y, "low", "Rate", domain), y2="high:Q"),
        dots.encode(x=x, y="own:Q"),
        mean.encode(y="mean:Q"),
        *style.target_rule(target, domain, upright=False),
    ]
    which = "each batch" if len(own) == len(steps) - 1 else f"{len(own)} of the batches"
    level = formatting.percent(evidence.scope.level)
    key = f"Line and band: mean and {level} interval. Diamonds: {which}."
    return panel(layers, "The running posterior", style.caption(evidence), key)


def _step_by_step(history: History) -> Panel:
    size = len(history.steps)
    # The posterior changes most at the start, so that is where a long history is sampled most.
    places = np.arange(size) if size <= 7 else np.geomspace(1, size, 7).round().astype(int) - 1
    rows = {}
    for step in history.steps.take(np.unique(places)):
        shapes = Beta(step["alpha"], step["beta"])
        when = f"batch {step['batch']:,}" if step["trials"] else "prior"
        rows[f"{when}: {shapes}"] = {"posterior": shapes}
    colours = style.series(["posterior"], legend=False)
    note = "The density after each, drawn to the same height."
    return ridges(rows, colours, history.evidence.terms.target, "Batch by batch", note)
