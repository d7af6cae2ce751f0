"""The pages of `predict`."""

from tracker.analysis.evidence import Evidence
from tracker.analysis.forecasts import NONE_GERMINATED, Forecast, Sowing
from tracker.model import limits
from tracker.views import formatting
from tracker.views.blocks import Page
from tracker.views.formatting import chance, percent
from tracker.views.pages import phrases


def _opening(evidence: Evidence) -> Page:
    yield from phrases.heading(evidence)
    yield from phrases.lead(evidence)
    if target := evidence.terms.target:
        yield phrases.probability(target, evidence.estimate)
    if not evidence.newest.trials:
        yield f"This rests on the prior alone, {evidence.terms.prior}."
    yield ""


def forecast(forecast: Forecast) -> Page:
    yield from _opening(forecast.evidence)
    yield forecast_sentence(forecast)


def forecast_sentence(forecast: Forecast) -> str:
    evidence = forecast.evidence
    return (
        f"Of the next {phrases.so_many(forecast.trials, evidence.terms)}, expect a count of "
        f"{formatting.amount(forecast.expected)}; {percent(evidence.scope.level)} "
        f"predictive interval {forecast.low:,} to {forecast.high:,}."
    )


def sowing(sowing: Sowing) -> Page:
    yield from _opening(sowing.evidence)
    yield sowing_sentence(sowing)
    if sowing.usual_chance and sowing.usual_sow != sowing.sow:
        yield (
            f"Dividing by the mean rate suggests {sowing.usual_sow:,}, which is enough with "
            f"probability {chance(sowing.usual_chance)}."
        )
    is_wide = sowing.sow and sowing.usual_sow and sowing.sow > 3 * sowing.usual_sow
    if is_wide and not (sowing.estimate.is_exact or sowing.is_too_uncertain):
        yield "Most of that margin is doubt about the rate, which a fresh test would narrow."


def sowing_sentence(sowing: Sowing) -> str:
    terms, want = sowing.evidence.terms, f"{sowing.want:,}"
    is_seed = terms.is_seed
    if sowing.reason == NONE_GERMINATED:
        what = "Nothing germinated" if is_seed else "The count was 0"
        return f"{what} in the newest test, so no number of {terms.units} can promise {want}."
    if sowing.is_too_uncertain:
        return (
            f"The lot is too uncertain for any sensible number of {terms.units} to give {want} "
            f"with {percent(sowing.confidence)} confidence. Test it afresh, and ask again."
        )
    if sowing.sow is None or sowing.chance is None:
        return (
            f"The rate may be so low that even {phrases.so_many(limits.FORECAST_TRIALS, terms)} "
            f"would not give {want} with {percent(sowing.confidence)} confidence."
        )
    verb, aim = ("Sow", "get") if is_seed else ("Run", "count")
    return (
        f"{verb} {phrases.so_many(sowing.sow, terms)} to {aim} at least {want}, with probability "
        f"{chance(sowing.chance)}."
    )
