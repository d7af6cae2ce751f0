"""The pages of `predict` and `compare`."""

from tracker.analysis.forecasts import Comparison, Forecast, Sowing
from tracker.errors import plural
from tracker.model import figures
from tracker.model.figures import chance, percent, rate
from tracker.model.table import Row
from tracker.views.blocks import Line, Listing, Page
from tracker.views.pages import phrases


def _on_basis(answer: Row, answers: list[Row], sentence: str) -> str:
    return (
        sentence
        if len(answers) == 1
        else f"{answer['basis'].capitalize()}: {sentence[0].lower()}{sentence[1:]}"
    )


def _bases(result: Forecast | Sowing) -> Page:
    yield from phrases.heading(result.evidence)
    yield from phrases.guards(result.evidence, result.footing)
    if not result.evidence.trials:
        yield f"This rests on the prior alone, {result.evidence.terms.prior}."
    if result.answers:
        yield "So there is no single answer."
    yield ""


def forecast(forecast: Forecast) -> Page:
    yield from _bases(forecast)
    answers = forecast.each_answer("expected", "low", "high")
    for each in answers:
        yield _on_basis(
            each,
            answers,
            f"Of the next {plural(forecast.trials, 'trial')}, expect a count of "
            f"{figures.amount(each['expected'])}; {percent(forecast.evidence.scope.level)} "
            f"predictive interval {each['low']:,} to {each['high']:,}.",
        )


def sowing(sowing: Sowing) -> Page:
    yield from _bases(sowing)
    target, answers = sowing.evidence.terms.target, list(sowing.rows)
    verb, aim = (
        ("Run", "trials to count") if target and target.side == "below" else ("Sow", "seeds to get")
    )
    for each in answers:
        sentence = f"A count of {sowing.want:,} is out of reach within the limit of a forecast."
        if each["sow"]:
            sentence = (
                f"{verb} {each['sow']:,} {aim} at least {sowing.want:,}, with probability "
                f"{chance(each['chance'])}."
            )
        yield _on_basis(each, answers, sentence)
    if sowing.usual_chance and sowing.usual_sow != sowing.sow:
        yield (
            f"Dividing by the mean rate suggests {sowing.usual_sow:,}, which is enough with "
            f"probability {chance(sowing.usual_chance)}."
        )


def comparison(result: Comparison) -> Page:
    lines = []
    for name, evidence, footing in zip(
        (result.first, result.second), result.evidence, result.footings, strict=True
    ):
        for row, (basis, posterior) in zip(
            footing.bases, footing.posteriors(evidence.prior).items(), strict=True
        ):
            interval = figures.interval(*posterior.interval(evidence.scope.level), "-")
            cells = [
                name,
                basis * bool(result.answers),
                phrases.count(row),
                str(posterior),
                rate(posterior.mean),
                interval,
            ]
            lines.append(Line(cells))
    scope = result.evidence[0].scope
    yield from phrases.window(scope)
    headings = ["lot", "basis", ">count", "posterior", ">mean", f"{percent(scope.level)} interval"]
    yield Listing(headings, lines, spare=["posterior"])
    for name, evidence, footing in zip(
        (result.first, result.second), result.evidence, result.footings, strict=True
    ):
        yield from (f"In {name}: {notice}" for notice in phrases.guards(evidence, footing))
    answers = list(result.rows)
    for each in answers:
        yield _on_basis(
            each,
            answers,
            f"The probability that {result.first} has a higher rate than {result.second} is "
            f"{chance(each['p_first_higher'])}.",
        )
