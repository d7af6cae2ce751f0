"""The words of the report, for a reader who has never seen the command."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tracker.analysis.estimate.fit import CHANGES_WITH_TIME, ONE_RATE, TRAYS_DIFFER
from tracker.analysis.evidence import Evidence
from tracker.analysis.report import Report
from tracker.analysis.verdicts import (
    AGED,
    MARK_SHARE,
    OUT_OF_TOLERANCE,
    PRIOR_ALONE,
    REJECTED_WHEN_TESTED,
    is_plainly_poor,
)
from tracker.views import formatting
from tracker.views.blocks import Page, Title
from tracker.views.formatting import percent
from tracker.views.pages import phrases
from tracker.views.pages.report_sections import sections

_HEADLINES = {
    "accept": "Accept: it meets its target",
    "reject": "Reject: it misses its target",
    "undecided": "Undecided: the counts do not settle it",
    "untested": "Untested: nothing has been counted",
    AGED: "Retest: its last test is too old",
    REJECTED_WHEN_TESTED: "Reject: it missed its target when it was last tested",
    PRIOR_ALONE: "Undecided: there are too few counts",
    OUT_OF_TOLERANCE: "Retest: its replicates disagree",
}
_BASES = {
    ONE_RATE: "",
    TRAYS_DIFFER: " This allows for the spread between batches.",
    CHANGES_WITH_TIME: " This allows for change with time.",
}


@dataclass(frozen=True)
class Fact:
    label: str
    value: str
    detail: str


@dataclass(frozen=True)
class Answer:
    """What the first screen says."""

    verdict: str | None
    headline: str
    why: str
    estimate: Fact
    newest_test: Fact
    next_step: str
    cautions: list[str]


def report(report: Report) -> Page:
    said = answer(report)
    yield Title(phrases.name(report.evidence))
    yield f"{said.headline}. {said.why}"
    for fact in (said.estimate, said.newest_test):
        yield f"{fact.label}: {fact.value}. {fact.detail}"
    yield f"What to do next: {said.next_step}"
    yield from said.cautions
    for title, blocks in sections(report):
        yield Title(title)
        yield from blocks


def answer(report: Report) -> Answer:
    evidence, decision = report.evidence, report.decision
    if decision:
        verdict, headline = decision.verdict, _HEADLINES[decision.reason or decision.verdict]
    elif report.has_declined:
        verdict, headline = "reject", "Failing: it has fallen well below its first test"
    else:
        verdict, headline = None, "No verdict: it has no target"
    if verdict == "reject" and _seems_dead(evidence):
        headline = f"{headline.partition(':')[0]}: the seed appears to be dead"
    return Answer(
        verdict=verdict,
        headline=headline,
        why=_why(report),
        estimate=_estimate(evidence),
        newest_test=_newest_test(evidence),
        next_step=_next_step(report, verdict),
        cautions=list(_cautions(report)),
    )


def _seems_dead(evidence: Evidence) -> bool:
    is_seed = evidence.terms.is_seed
    return is_seed and not evidence.newest.successes and evidence.estimate.high < 0.2


def _why(report: Report) -> str:
    decision, target = report.decision, report.evidence.terms.target
    if decision is None or target is None:
        if report.has_declined:
            return (
                f"It has no target, but it is below {percent(MARK_SHARE)} of its first result, "
                "the mark at which seed banks act."
            )
        return "A verdict needs a rate that the lot must stay above, or below."
    goal = f"The target is a rate {target.side} {percent(target.rate)}."
    chance = f"The chance that the lot meets it is {_chance(decision.probability)}"
    needed = f"accepting takes {percent(decision.confidence)}"
    why = {
        "accept": f"{chance}, and {needed}.",
        "reject": f"{chance}.",
        "undecided": f"{chance}, and {needed}.",
        "untested": "",
        AGED: f"It passed when it was last tested, but seed ages. {chance} now, and {needed}.",
        REJECTED_WHEN_TESTED: f"{chance}, but only because an old test is less sure: age does "
        "not raise the rate.",
        PRIOR_ALONE: f"{chance}, but that rests on the starting assumption: the counts themselves "
        "lie on the other side of the target.",
        OUT_OF_TOLERANCE: "The trays of the newest test differ by more than the seed-testing rules "
        "allow, so its result cannot be used.",
    }
    return f"{goal} {why[decision.reason or decision.verdict]}".strip()


def _chance(probability: float) -> str:
    if 0.001 <= probability <= 0.999:
        return f"{probability:.1%}"
    return "over 99.9%" if probability > 0.5 else "under 0.1%"


def _estimate(evidence: Evidence) -> Fact:
    estimate, level = evidence.estimate, percent(evidence.scope.level)
    what = "Estimated germination" if evidence.terms.is_seed else "Estimated rate"
    likely = f"Probably {formatting.percents(estimate.low, estimate.high)} ({level} interval)."
    basis = _BASES[estimate.basis] if evidence.newest.trials else " This is only an assumption."
    label = f"{what} on {estimate.on}" if evidence.newest.date else what
    return Fact(label, formatting.round_percent(estimate.mean), likely + basis)


def _newest_test(evidence: Evidence) -> Fact:
    date, successes, trials = evidence.newest
    if not trials:
        return Fact("Newest test", "none", "No batch has been counted to the end.")
    result = f"{formatting.seen(successes, trials)} of {phrases.so_many(trials, evidence.terms)}"
    if date is None:
        return Fact("All the counts", f"{successes}/{trials}", f"{result}. They have no dates.")
    day = evidence.estimate.on
    age = f", counted {formatting.age(date, day)} before the estimate" if date < day else ""
    return Fact(f"Newest test, on {date}", f"{successes}/{trials}", f"{result}{age}.")


def _next_step(report: Report, verdict: str | None) -> str:
    evidence, decision = report.evidence, report.decision
    is_seed = evidence.terms.is_seed
    due = report.trend.due if report.trend and evidence.terms.ageing != "none" else None
    if not evidence.newest.trials:
        return (
            "Finish counting its open trays." if len(evidence.open_trays) else "Test a first batch."
        )
    if verdict == "reject":
        if _seems_dead(evidence):
            return "Replace the lot, unless its seed may be dormant."
        return "Regrow or replace the lot." if is_seed else "Do not accept the lot as it is."
    if decision is None:
        if is_seed and is_plainly_poor(evidence.record.tests.newest.rate, evidence.estimate.high):
            return "Regrow or replace the lot. Set a target if so low a rate will do."
        if due and due == evidence.newest.date:
            return f"Set a target, and test more {evidence.terms.units}."
        if due and due > evidence.estimate.on:
            return f"Set a target, and test it again by {due}."
        return "Set a target, and test it again now." if due else "Set a target."
    if verdict == "accept":
        return f"Use the lot, and test it again by {due}." if due else "Use the lot."
    if decision.reason == OUT_OF_TOLERANCE:
        return "Repeat the test."
    if decision.reason == AGED:
        return f"Test it again now. That has been due since {decision.due}."
    outlooks = list(decision.more)
    more = next((row for row in outlooks if row["accept"] + row["reject"] >= 0.5), outlooks[-1])
    seeds, chance = phrases.so_many(more["trials"], evidence.terms), more["accept"] + more["reject"]
    if chance < 0.1:
        return f"Test more. It is likely to take over {seeds}."
    return f"Test more. Another {seeds} would settle it about {chance:.0%} of the time."


def _cautions(report: Report) -> Iterator[str]:
    evidence, batches = report.evidence, report.evidence.record.batches
    if evidence.batches_disagree and evidence.estimate.basis != CHANGES_WITH_TIME:
        rates = batches["successes"] / batches["trials"]
        worst, best = (phrases.count(batches[int(at)]) for at in (rates.argmin(), rates.argmax()))
        yield f"The batches differ by more than chance, from {worst} to {best}."
    if evidence.scope.pooled:
        yield "Every batch is pooled as one rate, as was asked, whatever its date."
    if report.decision and not report.decision.priors_agree and evidence.newest.trials:
        yield "Another starting assumption would give another verdict; see the table of priors."
    if len(misdated := evidence.misdated):
        numbers = formatting.series([str(batch) for batch in misdated["batch"][:10]])
        yield f"Left out until its date is corrected, being over a year ahead: batch {numbers}."
    window = phrases.window(replace(evidence.scope, as_of=None), evidence.outside_window)
    yield from map(str, [*window, *phrases.on_what_terms(evidence)])
