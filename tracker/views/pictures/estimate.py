"""Panels of one lot's estimate, for `decide` and the report."""

import altair as alt
import numpy as np

from tracker.analysis.curves import spaced
from tracker.analysis.evidence import Evidence
from tracker.model.terms import Target
from tracker.views import formatting
from tracker.views.pictures import style
from tracker.views.pictures.style import BLUE, INK, Panel, data, panel, percent_axis

_MOST_BATCHES = 300


def target_label(target: Target | None) -> str | None:
    return target and f"target {formatting.percent(target.rate)}"


def likely_rates(evidence: Evidence, *notes: str) -> Panel:
    estimate, target = evidence.estimate, evidence.terms.target
    domain = style.rate_domain(*estimate.quantile([1e-4, 1 - 1e-4]), target=target)
    bulk = estimate.quantile(np.linspace(0.01, 0.99, 60))
    rates = np.unique([*np.linspace(domain[0], domain[1], 120), *bulk, estimate.low, estimate.high])
    rates = rates.clip(1e-12, 1 - 1e-12)
    # A lot that may be dead has an endless peak at 0, which is drawn only as far as is plain.
    top = estimate.pdf(bulk[6:-6].clip(1e-12, 1 - 1e-12)).max()
    heights = estimate.pdf(rates).clip(max=1.5 * top)
    rows = [{"rate": x, "height": y} for x, y in zip(rates.tolist(), heights.tolist(), strict=True)]
    x = percent_axis(alt.X, "rate", domain)
    y = alt.Y("height:Q", axis=None, stack=None)
    likely = data(row for row in rows if estimate.low <= row["rate"] <= estimate.high)
    layers = [
        likely.mark_area(color=BLUE, opacity=0.2).encode(x=x, y=y),
        data(rows).mark_line(color=BLUE).encode(x=x, y=y),
        *style.target_rule(target, domain, upright=True, label=target_label(target)),
    ]
    level = formatting.percent(evidence.scope.level)
    key = f"The higher the curve, the likelier that rate. Shaded: the {level} interval."
    return panel(layers, "What the rate may be", *notes, key, height=280)


def batch_by_batch(evidence: Evidence) -> Panel:
    estimate, target, batches = evidence.estimate, evidence.terms.target, evidence.record.batches
    shown = batches.take(spaced(len(batches), _MOST_BATCHES))
    rates = (shown["successes"] / shown["trials"]).tolist()
    domain = style.rate_domain(*rates, estimate.low, estimate.high, target=target)
    band = data([{"low": estimate.low, "mean": estimate.mean, "high": estimate.high}])
    dots = data({"place": place, "rate": rate} for place, rate in enumerate(rates))
    # The empty quarter on the right is for the target's label.
    scale = alt.Scale(domain=[-0.5, len(rates) * 1.4 - 0.5], nice=False)
    axis = alt.Axis(labels=False, ticks=False, grid=False)
    x = alt.X("place:Q", title="Batches, as counted", scale=scale, axis=axis)
    layers = [
        band.mark_rect(color=BLUE, opacity=0.18).encode(
            y=percent_axis(alt.Y, "low", domain), y2="high:Q"
        ),
        band.mark_rule(color=BLUE, strokeWidth=3).encode(y="mean:Q"),
        *style.target_rule(target, domain, upright=False, label=target_label(target)),
        dots.mark_circle(color=INK, opacity=1, size=110 if len(rates) < 40 else 24).encode(
            x=x, y="rate:Q"
        ),
    ]
    which = "batches" if len(shown) == len(batches) else f"{len(shown)} of the batches"
    level = formatting.percent(evidence.scope.level)
    key = f"Dots are {which}. The line is the estimate, and the band its {level} interval."
    return panel(layers, "How the batches differ", key, height=280)
