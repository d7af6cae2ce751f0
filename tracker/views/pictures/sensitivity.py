"""The picture of `sensitivity`."""

import altair as alt

from tracker.analysis.sensitivity import Sensitivity
from tracker.model import figures
from tracker.views.pictures import style
from tracker.views.pictures.style import Chart, panel, rate_axis


def sensitivity(result: Sensitivity) -> list[Chart]:
    evidence, readings = result.evidence, result.readings
    names = style.labels([each.name for each in readings])
    labels = [{"name": name} for name in names]
    target = evidence.terms.target
    spans = [end for each in readings for end in (each.posterior.low, each.posterior.high)]
    domain = style.rate_domain(*spans)

    def densities(of: str, across: list[float]) -> list[Chart]:
        lines, tops = style.curves([getattr(each, of).shapes for each in readings], labels)
        x, y = rate_axis(alt.X, "rate", "Rate", across), style.density_axis(tops.max())
        colours = style.series(names, legend=of == "prior")
        drawn = lines.mark_line(clip=True).encode(x=x, y=y, **colours)
        return [drawn, *style.target_rule(target, across, upright=True)]

    rows = []
    for name, each in zip(names, readings, strict=True):
        label = name if each.probability is None else f"{name}: {figures.chance(each.probability)}"
        rows.append({"name": name, "label": label} | vars(each.posterior))
    notes = [f"Beside each prior: the probability of a rate {target}."] if target else []
    colours = style.series(names, dashed=False, legend=False)
    return [
        panel(densities("prior", [0, 1]), "The priors", style.caption(evidence), height=170),
        panel(densities("posterior", domain), "Their posteriors", height=170),
        style.forest(rows, colours, evidence.scope.level, target, *notes),
    ]
