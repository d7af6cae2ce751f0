"""The picture of `show`."""

import altair as alt
import numpy as np

from tracker.analysis.description import Description, Summary
from tracker.model.beta import Beta
from tracker.views import formatting
from tracker.views.pictures import style
from tracker.views.pictures.densities import domain_of, outline, overlaid
from tracker.views.pictures.style import BLUE, GREY, INK, ORANGE, Chart, Panel, data, panel


def description(shown: Description) -> list[Panel]:
    evidence, target = shown.evidence, shown.evidence.terms.target
    posterior = {f"posterior {evidence.posterior}": evidence.posterior}
    curves = {f"prior {evidence.prior}": evidence.prior}
    if shown.batches:
        likelihood = Beta(1, 1).after(shown.successes, shown.trials)
        curves = posterior | {"likelihood, scaled": likelihood} | curves
    domain = domain_of(list(curves.values()), target)
    colours = style.series(list(curves), [BLUE, ORANGE, GREY])
    (area, shading), (centres, key) = _shaded(shown), _centres(shown.posterior)
    layers = [area, *overlaid(curves, domain, target, colours)]
    title = "Prior, likelihood and posterior" if shown.batches else "The prior"
    caption = style.caption(evidence) if shown.batches or shown.lot else ""
    close = domain_of([evidence.posterior], None)
    if close[1] - close[0] > (domain[1] - domain[0]) / 4:
        return [panel([*layers, centres], title, caption, shading, key)]
    # Beside the whole of its prior, the posterior is a sliver.
    near = target if target and close[0] <= target.rate <= close[1] else None
    blue = style.series(list(posterior), legend=False)
    closer = [area, *overlaid(posterior, close, near, blue), centres]
    return [panel(layers, title, caption), panel(closer, "The posterior, close up", shading, key)]


def _shaded(shown: Description) -> tuple[Chart, str]:
    evidence, target = shown.evidence, shown.evidence.terms.target
    if target and shown.target:
        ends = (target.rate, 1.0) if target.side == "above" else (0.0, target.rate)
        meaning = f"a rate {target}, probability {formatting.chance(shown.target.probability)}"
    else:
        ends = (shown.posterior.low, shown.posterior.high)
        meaning = (
            f"the {formatting.percent(evidence.scope.level)} interval, {formatting.interval(*ends)}"
        )
    rates, heights = outline(evidence.posterior)
    inside = np.unique(rates.clip(*ends).clip(rates[0], rates[-1]))
    tops = evidence.posterior.pdf(inside).clip(max=heights.max())
    points = data({"rate": x, "height": y} for x, y in zip(inside, tops, strict=True))
    area = points.mark_area(color=BLUE, opacity=0.2)
    return area.encode(x="rate:Q", y=alt.Y("height:Q", stack=None)), f"Shaded: {meaning}."


def _centres(summary: Summary) -> tuple[Chart, str]:
    """Mean, median and mode, each at its own height, since they often nearly coincide."""
    top, marks, key = outline(summary.shapes)[1].max(), [], []
    for name, at, sign, shape, height in (
        ("mean", summary.mean, "●", "circle", 0.19),
        ("median", summary.median, "■", "square", 0.12),
        ("mode", summary.mode, "▲", "triangle-up", 0.05),
    ):
        if at is not None:
            marks.append({"shape": shape, "rate": at, "height": top * height})
            key.append(f"{sign} {name} {formatting.rate(at) if 0 < at < 1 else round(at)}")
    points = data(marks).mark_point(color=INK, filled=True, size=90, opacity=1, clip=True)
    drawn = points.encode(x="rate:Q", y="height:Q", shape=alt.Shape("shape:N", scale=None))
    return drawn, ", ".join(key)
