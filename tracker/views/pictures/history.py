"""The picture of `history`."""

import altair as alt
import numpy as np

from tracker.analysis.curves import spaced, thinned
from tracker.analysis.history import History
from tracker.model import figures
from tracker.model.beta import Beta
from tracker.views.pictures import style
from tracker.views.pictures.style import BLUE, ORANGE, Chart, data, panel, rate_axis


def history(history: History) -> list[Chart]:
    return [_running(history), _sharpening(history)]


def _running(history: History) -> Chart:
    evidence, steps = history.evidence, history.steps
    steps = steps.with_columns(seen=np.cumsum(steps["trials"]))
    path = steps.take(thinned(steps["mean"], 400))
    batches = steps.take(slice(1, None)).take(spaced(len(steps) - 1, 300))
    own = batches["successes"] / batches["trials"]
    counted = path.take(slice(len(path) > 1, None))
    domain = style.rate_domain(counted["low"].min(), counted["high"].max(), *counted["mean"], *own)

    x = style.whole_axis("seen", "Trials seen", 0, max(evidence.trials, 1))
    line = data(path.only("seen", "mean", "low", "high", "alpha", "beta")).encode(x=x)
    mean = line.encode(y="mean:Q", tooltip=["seen:Q", "alpha:Q", "beta:Q", "mean:Q"])
    dots = data(batches.only("batch", "seen", "successes", "trials").with_columns(own=own))
    size = 140 if len(own) < 50 else 30
    dots = dots.mark_point(color=ORANGE, shape="diamond", filled=True, size=size, opacity=0.9)
    band = line.mark_area(color=BLUE, opacity=0.18, clip=True)
    layers = [
        band.encode(y=rate_axis(alt.Y, "low", "Rate", domain), y2="high:Q"),
        dots.encode(x=x, y="own:Q", tooltip=["batch:Q", "successes:Q", "trials:Q"]),
        mean.mark_line(color=BLUE, clip=True, point=len(path) < 50 and {"color": BLUE, "size": 90}),
        *style.target_rule(evidence.terms.target, domain, upright=False),
    ]
    which = "each batch" if len(own) == len(steps) - 1 else f"{len(own)} batches"
    level = figures.percent(evidence.scope.level)
    key = f"Line and band: mean and {level} interval. Diamonds: {which}."
    return panel(layers, "The running posterior", style.caption(evidence), key)


def _sharpening(history: History) -> Chart:
    evidence, places = history.evidence, np.geomspace(1, len(history.steps), 9).round().astype(int)
    picked = list(history.steps.take(np.unique(places - 1)))
    shapes = [Beta(step["alpha"], step["beta"]) for step in picked]
    names = [f"after batch {step['batch']:,}" if step["batch"] else "prior" for step in picked]
    lines, tops = style.curves(shapes, [{"name": name} for name in names])
    low, high = evidence.posterior.interval(0.999)
    domain = style.rate_domain(low - 1.5 * (high - low), high + 1.5 * (high - low))
    colours = alt.Scale(domain=names, scheme=alt.SchemeParams("viridis", extent=[1, -0.1]))
    sharpening = lines.mark_line(clip=True).encode(
        x=rate_axis(alt.X, "rate", "Rate", domain),
        y=style.density_axis(tops[-1]),
        color=alt.Color("name:N", scale=colours, legend=alt.Legend(title=None, columns=3)),
    )
    now = (f"From {evidence.prior}", f"to {evidence.posterior}.")
    return panel([sharpening], "It sharpens batch by batch", *now, width=460)
