"""The page of `sensitivity`."""

from tracker.analysis.evidence import Evidence
from tracker.analysis.sensitivity import NoTipping, Sensitivity
from tracker.model.terms import Target
from tracker.views import formatting
from tracker.views.blocks import Line, Listing, Page, Span, Title
from tracker.views.formatting import chance, rate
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
            formatting.interval(posterior.low, posterior.high, "-"),
            "" if each.probability is None else chance(each.probability),
        ]
        weights = str(prior.shapes)
        if evidence.trials:
            observed = evidence.successes / evidence.trials
            weights += f": {compromise(each.prior_weight, prior.mean, observed, posterior.mean)}"
        lines.append(Line(cells, Span(posterior.low, posterior.mean, posterior.high), weights))
    yield from phrases.heading(evidence)
    headings = [
        "prior",
        "posterior",
        ">mean",
        f"{formatting.percent(evidence.scope.level)} interval",
    ]
    yield Listing([*headings, f">P({target})"], lines, mark=target.rate if target else None)
    if evidence.trials:
        yield "Under each row: weight x prior mean + weight x observed rate = posterior mean."
    if any(each.chosen_after_data for each in result.readings):
        yield "* chosen after the first count was seen."
    yield f"The posterior mean {formatting.span([rate(mean) for mean in result.mean_range])}."
    if result.probability_range:
        chances = [chance(each) for each in result.probability_range]
        yield f"The probability of a rate {target} {formatting.span(chances)}."
    yield tipping_sentence(result)
    yield from phrases.beside_the_fold(evidence)
    yield Title("For a report")
    yield paragraph(result)


def tipping_sentence(result: Sensitivity) -> str:
    terms, mean, sure = result.evidence.terms, f"{result.skeptic or 0:g}", f"{result.confidence:g}"
    if result.no_tipping is None:
        return (
            f"Tipping point: a skeptic's prior with mean {mean} and a strength of "
            f"{formatting.amount(result.tipping_strength or 0)} {terms.units} brings the "
            f"probability of a rate {terms.target} down to {sure}."
        )
    why = {
        NoTipping.NO_TARGET: "that needs a target, --above or --below",
        NoTipping.NO_COUNTS: "there are no counts for a skeptic to outweigh",
        NoTipping.NOT_A_SKEPTIC: f"a prior with mean {mean} already expects a rate {terms.target}",
        NoTipping.NOTHING_TO_TIP: f"the probability is short of {sure} even with no skeptic",
        NoTipping.WEAKEST_IS_ENOUGH: f"even the weakest skeptic leaves the probability "
        f"short of {sure}",
        NoTipping.STRONGEST_IS_NOT_ENOUGH: f"no prior with mean {mean}, however strong within the "
        f"limits, brings the probability down to {sure}",
    }
    return f"There is no tipping point: {why[result.no_tipping]}."


def paragraph(result: Sensitivity) -> str:
    """What a report could say."""
    evidence, several = result.evidence, len(result.readings) > 1
    priors = formatting.series([str(prior) for prior in evidence.terms.priors()])
    means = formatting.span([rate(mean) for mean in result.mean_range])
    under = f"under the prior{'s' * several} {priors}"
    if not evidence.trials:
        return (
            f"Nothing has been counted yet, so each posterior is its prior: {under}, the mean rate "
            f"{means}. These are assumptions, not findings; the data settle nothing so far."
        )
    said = [
        _observed(evidence),
        *map(str, phrases.window(evidence.scope, evidence.outside_window)),
        *map(str, phrases.outcomes(evidence.terms)),
        f"The {evidence.terms.units} were modelled as independent draws at one binomial rate, "
        f"{under}.",
        f"The posterior mean {means}.",
    ]
    if target := evidence.terms.target:
        said += _conclusions(result, target)
    else:
        said.append("No target was set, so this does not say whether that rate is good enough.")
    if late := [each.name for each in result.readings if each.chosen_after_data]:
        said.append(f"Chosen after the first count was seen: {formatting.series(late)}.")
    if not evidence.estimate_is_the_fold:
        said.append(
            "The one-rate model is in doubt under every prior; the estimate for "
            f"{evidence.estimate.on} has {phrases.in_figures(evidence.estimate, evidence.scope)}."
        )
    said.append(
        "Comparing priors does not test the model: "
        "it cannot show that the trials were independent, representative or of one rate."
        if several
        else "With one prior, nothing here shows how much depends on it, or tests the model."
    )
    return " ".join(said)


def _observed(evidence: Evidence) -> str:
    terms, share = evidence.terms, formatting.seen(evidence.successes, evidence.trials)
    tried = phrases.so_many(evidence.trials, terms)
    if terms.is_seed and not terms.credit:
        return f"Of {tried}, {evidence.successes:,} germinated ({share})."
    return f"The observed rate was {evidence.successes:,} in {tried} ({share})."


def _conclusions(result: Sensitivity, target: Target) -> list[str]:
    sure = max(result.confidence, 1 - result.confidence)
    span = formatting.span([chance(each) for each in result.probability_range or ()])
    outcomes: dict[str, list[str]] = {}
    for each in result.readings:
        outcome = {"accept": "met", "reject": "missed"}.get(each.verdict, "neither met nor missed")
        outcomes.setdefault(outcome, []).append(each.name)
    at = f"At {formatting.percent(sure)} confidence the target is"
    if len(outcomes) > 1:
        split = "; ".join(
            f"{key} under {formatting.series(names)}" for key, names in outcomes.items()
        )
        verdict = f"{at} {split}. The data alone do not settle it: the answer depends on the prior."
    elif "neither met nor missed" in outcomes:
        verdict = f"{at} neither met nor missed under any prior tried: the data do not settle it."
    else:
        verdict = f"{at} {next(iter(outcomes))} under every prior tried, though others may differ."
    return [f"The probability that the rate is {target} {span}.", verdict]
