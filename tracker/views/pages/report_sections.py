"""The report below its first screen: what a reader needs in order to check it."""

from collections.abc import Iterator

from tracker.analysis.estimate.fit import CHANGES_WITH_TIME, ONE_RATE, TRAYS_DIFFER
from tracker.analysis.evidence import Evidence
from tracker.analysis.report import Report
from tracker.analysis.scope import time_order
from tracker.model.table import Row, Table
from tracker.views import formatting
from tracker.views.blocks import Block, Line, Listing, Page, Paste
from tracker.views.commands import command
from tracker.views.pages import phrases
from tracker.views.pages.event_log import told
from tracker.views.pages.sensitivity import tipping_sentence
from tracker.views.pages.trend import half_sentence

_MOST_ROWS = 200
_METHODS = {
    ONE_RATE: "The counts are added to it as if they all had one rate.",
    TRAYS_DIFFER: "The batches differ by more than chance, so each counts for less than its size, "
    "and the estimate is as wide as their spread calls for.",
    CHANGES_WITH_TIME: "The rate can change with time, so the estimate follows the newest tests, "
    "and it grows less sure as they grow old.",
}


def sections(report: Report) -> Iterator[tuple[str, list[Block]]]:
    """Each section that has anything to say."""
    for title, words in (
        ("What to expect", _outlook(report)),
        ("The counts", _counts(report.evidence)),
        ("How the estimate was made", _method(report)),
        ("Settings and corrections", _corrections(report)),
        ("Making this report again", _command(report)),
    ):
        if blocks := list(words):
            yield title, blocks


def _outlook(report: Report) -> Page:
    evidence, forecast = report.evidence, report.forecast
    if not evidence.newest.trials:
        return
    verb = "to germinate" if evidence.terms.is_seed else "to be counted"
    yield (
        f"Of the next {phrases.so_many(forecast.trials, evidence.terms)}, expect about "
        f"{forecast.expected:.0f} {verb}, and probably {forecast.low} to {forecast.high}."
    )
    if report.trend and report.trend.half_on and evidence.estimate.basis == CHANGES_WITH_TIME:
        yield half_sentence(report.trend, report.trend.half_on)


def _counts(evidence: Evidence) -> Page:
    def line(batch: Row) -> Line:
        cells = [
            str(batch["batch"]),
            str(batch["date"] or ""),
            phrases.count(batch),
            formatting.seen(batch["successes"], batch["trials"]),
            batch["tray"] or "",
        ]
        remarks = filter(None, (batch["amended"] and "corrected", batch["note"]))
        return Line(cells, remark="; ".join(remarks))

    def table(batches: Table) -> Page:
        if len(batches) > _MOST_ROWS:
            yield f"These are the newest {_MOST_ROWS}, of {len(batches):,}."
        shown = batches.take(time_order(batches)[-_MOST_ROWS:])
        yield Listing(["batch", "date", ">count", ">rate", "tray"], [line(row) for row in shown])

    if evidence.trials:
        yield f"In all, {phrases.totals(evidence)}."
        yield from table(evidence.batches)
    if len(evidence.open_trays):
        yield "These trays are still being counted, and are not in the estimate."
        yield from table(evidence.open_trays)


def _method(report: Report) -> Page:
    evidence, prior, estimate = report.evidence, report.evidence.prior, report.evidence.estimate
    yield (
        f"It starts from an assumption, called the prior: a rate of "
        f"{formatting.round_percent(prior.mean)}, held as firmly as if it came from "
        f"{formatting.amount(prior.strength)} {evidence.terms.units}. That is written {prior}."
    )
    if not evidence.newest.trials:
        return
    yield (
        f"{_METHODS[estimate.basis]} The estimate has a mean of {formatting.rate(estimate.mean)}, "
        f"and a {formatting.percent(evidence.scope.level)} interval of "
        f"{formatting.interval(estimate.low, estimate.high)}."
    )
    if evidence.estimate_is_the_fold:
        yield f"In full it is {evidence.posterior}, which is called the posterior."
    else:
        yield (
            f"Every batch pooled as one rate would give {evidence.posterior}, with mean "
            f"{formatting.rate(evidence.posterior.mean)}. This report does not use that."
        )
    yield from _other_priors(report)
    legal = ", and is not a legal seed test" if evidence.terms.is_seed else ""
    yield f"A chance here is a degree of belief, given the prior and the counts{legal}."


def _other_priors(report: Report) -> Page:
    evidence, sensitivity = report.evidence, report.sensitivity
    if (decision := report.decision) and decision.rivals:
        own: Row = {"prior": f"{evidence.terms.prior}, used here", "chosen_after_data": False}
        own |= {"verdict": decision.verdict, "probability": decision.probability}
        lines = [
            Line(
                [str(row["prior"]), formatting.chance(row["probability"]), row["verdict"]],
                remark="chosen after the first count was seen" * row["chosen_after_data"],
            )
            for row in (own, *decision.rivals)
        ]
        yield Listing(["prior", ">chance of meeting the target", "verdict"], lines)
    elif evidence.estimate_is_the_fold and len(sensitivity.readings) > 1:
        means = formatting.span([formatting.rate(mean) for mean in sensitivity.mean_range])
        yield f"Under {len(sensitivity.readings)} different priors, the mean {means}."
    if evidence.estimate_is_the_fold and sensitivity.tipping_strength:
        yield tipping_sentence(sensitivity)


def _corrections(report: Report) -> Page:
    def line(event: Row) -> Line:
        when = event["recorded"][:16].replace("T", " ")
        return Line([str(event["event"]), when, event["by"]], remark=told(event))

    if report.corrections and len(events := report.corrections.events):
        if len(events) > _MOST_ROWS:
            yield f"These are the newest {_MOST_ROWS}, of {len(events):,}."
        lines = [line(event) for event in events.take(slice(-_MOST_ROWS, None))]
        yield Listing(["event", "recorded (UTC)", "by"], lines)


def _command(report: Report) -> Page:
    if report.options is not None and (name := report.evidence.name):
        yield (
            f"This is the record as it stood at event {report.evidence.scope.as_of}. Whoever keeps "
            "it can make the same report at any later time, with this command:"
        )
        yield Paste(command("report", name, **report.options, output="report.html"))
