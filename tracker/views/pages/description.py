"""The page of `show`."""

from tracker.analysis.description import Description, Summary, TargetOdds
from tracker.model.beta import shape_text
from tracker.model.terms import Target
from tracker.views import formatting
from tracker.views.blocks import Line, Listing, Page, Title
from tracker.views.formatting import chance, rate
from tracker.views.pages import phrases


def description(shown: Description) -> Page:
    evidence = shown.evidence
    if shown.lot is None and not shown.batches:
        yield Title(f"The prior {evidence.terms.prior}")
    else:
        yield from phrases.heading(evidence)
    if evidence.note:
        yield f"Note: {evidence.note}"
    columns = [_summary_cells(shown.prior)]
    columns.append(_summary_cells(shown.posterior) if shown.batches else [""] * len(columns[0]))
    names = ["shapes", "mean", "median", "mode", "variance", "sd"]
    names.append(f"{formatting.percent(evidence.scope.level)} interval")
    lines = [Line(cells) for cells in zip(names, *columns, strict=True)]
    yield Listing(
        ["", " ".join(filter(None, ["prior", evidence.terms.prior.name])), "posterior"], lines
    )
    if shown.prior.interval != shown.posterior.interval:
        yield "A flat or U-shaped Beta has no one densest interval, so its tails are equal."
    weight = f"{shape_text(evidence.prior.strength)} {evidence.terms.units}"
    yield f"The prior weighs as much as {weight}."
    if shown.batches:
        its, level = shown.posterior, evidence.scope.level
        densest = its.interval != "equal-tailed"
        yield f"Posterior {phrases.summary(its.mean, its.low, its.high, level, densest)}."
        yield "That mean is a compromise between the prior's mean and the observed rate:"
        yield compromise(
            shown.prior_weight,
            shown.prior.mean,
            shown.successes / shown.trials,
            shown.posterior.mean,
        )
    mode = shown.posterior.mode
    if mode is not None and abs(mode - shown.posterior.mean) > shown.posterior.sd / 2:
        yield (
            "The mean and the mode are far apart. Use the mean for the chance that the next trial "
            "succeeds, or to plan numbers; the mode is only the single most plausible rate."
        )
    yield ""
    if shown.target:
        yield from _odds(shown.target, has_counts=shown.batches > 0)
    if shown.prior_conflict:
        yield "These counts would have astonished the prior, which gave under 1% to any so extreme."
    if shown.batches > 1 and not shown.batches_disagree:
        yield "There is no evidence that the batches differ."
    yield from phrases.beside_the_fold(evidence)
    yield from phrases.open_trays(evidence)


def compromise(weight: float, prior_mean: float, observed: float, mean: float) -> str:
    seen = f"{observed:.4f}" if observed in (0, 1) else rate(observed)
    return f"{rate(weight)} x {rate(prior_mean)} + {rate(1 - weight)} x {seen} = {rate(mean)}"


def _summary_cells(summary: Summary) -> list[str]:
    mode = "none"
    if summary.mode is not None:
        mode = f"{summary.mode:g}" if summary.mode in (0, 1) else rate(summary.mode)
    kind = " (highest density)" if summary.interval != "equal-tailed" else ""
    interval = formatting.interval(summary.low, summary.high, "-", bool(kind)) + kind
    return [
        str(summary.shapes),
        rate(summary.mean),
        rate(summary.median),
        mode,
        f"{summary.variance:.4g}",
        rate(summary.sd),
        interval,
    ]


def _odds(odds: TargetOdds, has_counts: bool) -> Page:
    yield (
        f"Target, a rate {Target(odds.side, odds.rate)}: met with probability "
        f"{chance(odds.probability)}, missed with {chance(odds.miss_probability)}."
    )
    if has_counts:
        factor = f"{odds.bound[0]} 1e{odds.bound[1]}" if odds.bound else "too extreme to compute"
        yield (
            f"Under the prior alone it was met with probability {chance(odds.prior_probability)}; "
            "the Bayes factor for meeting it is "
            f"{factor if odds.bayes_factor is None else formatting.amount(odds.bayes_factor)}."
        )
