"""The page of `sensitivity`."""

from tracker.analysis.sensitivity import Sensitivity
from tracker.model import figures
from tracker.model.figures import chance, rate
from tracker.views.blocks import Line, Listing, Page, Span, Title
from tracker.views.pages import phrases
from tracker.views.pages.description import compromise


def sensitivity(result: Sensitivity) -> Page:
    evidence, target = result.evidence, result.evidence.terms.target
    lines = []
    for each in result.readings:
        prior, posterior = each.prior, each.posterior
        cells = [
            each.name + "*" * each.chosen_after_data,
            str(posterior.shapes),
            rate(posterior.mean),
            figures.interval(posterior.low, posterior.high, "-"),
            "" if each.probability is None else chance(each.probability),
        ]
        weights = str(prior.shapes)
        if evidence.trials:
            observed = evidence.successes / evidence.trials
            weights += f": {compromise(each.prior_weight, prior.mean, observed, posterior.mean)}"
        lines.append(Line(cells, Span(posterior.low, posterior.mean, posterior.high), weights))
    yield from phrases.heading(evidence)
    headings = ["prior", "posterior", ">mean", f"{figures.percent(evidence.scope.level)} interval"]
    yield Listing([*headings, f">P({target})"], lines, mark=target.rate if target else None)
    if evidence.trials:
        yield "Under each row: weight x prior mean + weight x observed rate = posterior mean."
    if any(each.chosen_after_data for each in result.readings):
        yield "* chosen after the first count was seen."
    yield f"The posterior mean {figures.span([rate(mean) for mean in result.mean_range])}."
    if result.probability_range:
        chances = [chance(each) for each in result.probability_range]
        yield f"The probability of a rate {target} {figures.span(chances)}."
    yield result.tipping_text
    yield from phrases.doubts(evidence)
    yield Title("For a report")
    yield result.text
