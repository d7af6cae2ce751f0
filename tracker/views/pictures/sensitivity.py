"""The picture of `sensitivity`."""

from tracker.analysis.sensitivity import Sensitivity
from tracker.views import formatting
from tracker.views.pictures import style
from tracker.views.pictures.densities import domain_of, overlaid
from tracker.views.pictures.forest import forest
from tracker.views.pictures.style import Panel, panel


def sensitivity(result: Sensitivity) -> list[Panel]:
    evidence, readings, target = result.evidence, result.readings, result.evidence.terms.target
    named = dict(zip(style.labels([each.name for each in readings]), readings, strict=True))
    priors = {name: each.prior.shapes for name, each in named.items()}
    posteriors = {name: each.posterior.shapes for name, each in named.items()}
    domain = style.anchored_domain(*domain_of(list(posteriors.values()), target))
    keyed, plain = (style.series(list(named), legend=legend) for legend in (True, False))
    rows = [
        {
            "name": name,
            "label": f"{name}: {formatting.chance(each.probability or 0)}" if target else name,
        }
        | {key: getattr(each.posterior, key) for key in ("low", "mean", "high")}
        for name, each in named.items()
    ]
    note = f"Beside each prior: the probability of a rate {target}." if target else ""
    dots = {"color": plain["color"]}
    before, after = (
        overlaid(priors, [0, 1], target, keyed),
        overlaid(posteriors, domain, target, plain),
    )
    return [
        panel(before, "The priors", style.caption(evidence), height=170),
        panel(after, "Their posteriors", height=170),
        forest(rows, dots, evidence.scope.level, target, note, domain=domain),
    ]
