"""The picture of `show`."""

from typing import Any

import altair as alt
import numpy as np

from tracker.analysis.curves import density
from tracker.analysis.description import Description, Summary
from tracker.model import figures
from tracker.model.beta import Beta
from tracker.views.pictures import style
from tracker.views.pictures.style import BLUE, GREY, INK, ORANGE, Chart, data, panel, rate_axis


def description(shown: Description) -> list[Chart]:
    evidence, posterior, target = shown.evidence, shown.posterior, shown.evidence.terms.target
    curves = {f"prior {evidence.prior}": evidence.prior}
    if shown.batches:
        likelihood = Beta(1, 1).after(shown.successes, shown.trials)
        curves |= {
            "likelihood, scaled": likelihood,
            f"posterior {evidence.posterior}": evidence.posterior,
        }
    bulk = [end for each in list(curves.values())[-2:] for end in each.interval(0.999)]
    domain = style.rate_domain(*bulk)
    edge = (domain[1] - domain[0]) / 1000
    rates = np.unique([np.linspace(low, high, 200) for low, high in (domain, bulk[:2], bulk[-2:])])
    rates = rates.clip(domain[0] + edge, domain[1] - edge)
    tops = style.curves(list(curves.values())[-2:], [{}] * min(len(curves), 2))[1]

    def rows(name: str, of: Beta, at: np.ndarray) -> list[dict[str, object]]:
        return [
            {"name": name, "rate": x, "density": y}
            for x, y in zip(at.tolist(), density(of, at).tolist(), strict=True)
        ]

    if target and shown.target:
        ends = (target.rate, 1.0) if target.side == "above" else (0.0, target.rate)
        shading = f"a rate {target}, probability {figures.chance(shown.target.probability)}"
    else:
        ends = (posterior.low, posterior.high)
        shading = f"the {figures.percent(evidence.scope.level)} interval, {figures.interval(*ends)}"
    ends = tuple(np.clip(ends, rates[0], rates[-1]))
    axes = {"x": rate_axis(alt.X, "rate", "Rate", domain), "y": style.density_axis(tops.max())}
    layers = [
        data(rows("", evidence.posterior, np.unique(rates.clip(*ends))))
        .mark_area(color=BLUE, opacity=0.2, clip=True)
        .encode(**axes),
        data(row for name, of in curves.items() for row in rows(name, of, rates))
        .mark_line(clip=True)
        .encode(**axes, **style.series(list(curves)[::-1], [BLUE, ORANGE, GREY])),
        _centres(posterior, tops.max(), on_left=posterior.mean > sum(domain) / 2).encode(**axes),
        *style.target_rule(target, domain, upright=True),
    ]
    title = "Prior, likelihood and posterior" if shown.batches else "The prior"
    notes = [style.caption(evidence)] if shown.batches or shown.lot else []
    return [panel(layers, title, *notes, f"Shaded: {shading}.")]


def _centres(of: Summary, top: float, on_left: bool) -> Chart:
    """Mean, median and mode, each at its own height, since they often nearly coincide."""
    marks = []
    for name, height in {"mean": 0.17, "median": 0.11, "mode": 0.05}.items():
        if (at := getattr(of, name)) is not None:
            text = f"{name} {figures.rate(at) if 0 < at < 1 else round(at)}"
            marks.append({"centre": text, "rate": at, "density": top * height})
    corner: Any = "top-left" if on_left else "top-right"
    key = alt.Legend(title=None, symbolSize=120, orient=corner, fillColor="white", padding=4)
    points = data(marks).mark_point(color=INK, filled=True, size=110, opacity=1)
    return points.encode(shape=alt.Shape("centre:N", sort=None, legend=key))
