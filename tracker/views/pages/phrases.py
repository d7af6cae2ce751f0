"""Sentences that several pages share."""

import datetime as dt

from tracker.analysis.estimate.fit import CHANGES_WITH_TIME, ONE_RATE, TRAYS_DIFFER
from tracker.analysis.estimate.one_lot import Estimate
from tracker.analysis.evidence import Evidence
from tracker.analysis.scope import Scope
from tracker.errors import plural
from tracker.model.table import Row
from tracker.model.terms import Distribution, Target, Terms
from tracker.views import formatting
from tracker.views.blocks import Line, Page, Title, listing

_BASES = {
    ONE_RATE: "as one rate",
    TRAYS_DIFFER: "allowing for the spread between batches",
    CHANGES_WITH_TIME: "allowing for change with time",
}
_STORED = {
    "room": "It is taken to age as seed does in a room.",
    "cool": "It is taken to age as seed does when kept cool and dry.",
    "frozen": "It is taken to age as frozen seed does.",
    "unknown": "It is taken to age as seed does in storage of an unknown kind.",
    "none": "It is taken not to age.",
}


def count(row: Row) -> str:
    return f"{row['successes']}/{row['trials']}" if row["trials"] else ""


def so_many(number: int, terms: Terms, adjective: str = "") -> str:
    """Such as "40 seeds" or "1 new valve"."""
    noun = terms.units.removesuffix("s") if number == 1 else terms.units
    return " ".join(filter(None, (f"{number:,}", adjective, noun)))


def name(evidence: Evidence) -> str:
    return evidence.name or "These counts"


def totals(evidence: Evidence) -> str:
    if not evidence.trials:
        return "no batches" + (" in this window" if evidence.outside_window else " yet")
    trials = (
        so_many(evidence.trials, evidence.terms) if evidence.terms.unit else f"{evidence.trials:,}"
    )
    return f"{evidence.successes:,} of {trials} in {plural(len(evidence.batches), 'batch')}"


def heading(evidence: Evidence) -> Page:
    yield Title(f"{evidence.name}: {totals(evidence)}" if evidence.name else totals(evidence))
    yield from window(evidence.scope, evidence.outside_window)
    yield from on_what_terms(evidence)


def on_what_terms(evidence: Evidence) -> Page:
    yield from outcomes(evidence.terms)
    if evidence.terms.prior in evidence.chosen_after_data:
        yield f"The prior, {evidence.terms.prior}, was chosen after the first count was seen."


def window(scope: Scope, outside: int = 0) -> Page:
    if scope.as_of:
        yield f"As the ledger knew it at event {scope.as_of}."
    if scope.since or scope.last or (scope.on and outside):
        which = f"the last {plural(scope.last, 'batch')}" if scope.last else "batches"
        since = f" dated {scope.since} or later" if scope.since else ""
        until = f" up to {scope.on}" if scope.on else ""
        yield f"Only {which}{since}{until}" + (f"; {outside:,} left out." if outside else ".")


def outcomes(terms: Terms) -> Page:
    if terms.credit:
        yield f"Counted as successes too: {formatting.series(terms.credit)} {terms.units}."
    if terms.exclude:
        yield f"Taken out of the total: {formatting.series(terms.exclude)} {terms.units}."


def day(date: dt.date, scope: Scope) -> str:
    return "today" if date == scope.today and not scope.as_of else f"on {date}"


def newest_test(evidence: Evidence) -> str:
    """Such as "Last tested 8 years ago (2019-01-02) at 92% (46/50)"."""
    date, successes, trials = evidence.newest
    result = f"at {formatting.seen(successes, trials)} ({successes}/{trials})"
    if date is None:
        return f"Tested {result}, with no date"
    if date > evidence.scope.day or day(evidence.scope.day, evidence.scope) != "today":
        return f"Last tested on {date} {result}"
    when = (
        "today" if date == evidence.scope.day else f"{formatting.age(date, evidence.scope.day)} ago"
    )
    return f"Last tested {when} ({date}) {result}"


def in_a_growers_words(evidence: Evidence) -> str:
    estimate = evidence.estimate
    likely = f"probably {formatting.percents(estimate.low, estimate.high)}"
    if not evidence.newest.trials:
        return f"Not tested; on the prior alone, {likely}."
    when = f" {day(estimate.on, evidence.scope)}" if evidence.newest.date else ""
    return f"{newest_test(evidence)}; {likely}{when}."


def in_figures(estimate: Estimate, scope: Scope) -> str:
    basis = "pooling every batch as one rate" if scope.pooled else _BASES[estimate.basis]
    return (
        f"mean {formatting.rate(estimate.mean)}, {formatting.percent(scope.level)} interval "
        f"{formatting.interval(estimate.low, estimate.high)}, {basis}"
    )


def lead(evidence: Evidence) -> Page:
    """What the pages that use the estimate begin with."""
    yield in_a_growers_words(evidence)
    yield f"Estimate: {in_figures(evidence.estimate, evidence.scope)}."
    yield from notices(evidence)


def notices(evidence: Evidence) -> Page:
    storage = evidence.terms.storage
    if evidence.newest.trials and not evidence.newest.date and (storage or evidence.scope.on):
        yield "The counts have no dates, so the day and the storage make no difference."
    elif storage and not evidence.scope.pooled:
        yield _STORED[storage]
    if evidence.scope.pooled and evidence.batches_disagree:
        yield "The batches give evidence of differing, and are pooled all the same, as asked."
    yield from misdated(evidence)
    yield from merged_retest(evidence)


def merged_retest(evidence: Evidence) -> Page:
    replicates = len(evidence.record.newest_batches)
    if replicates > 4 and evidence.first_replicates_fail:
        lot, date = evidence.name, evidence.newest.date
        if lot and date:
            fix = "give each of them a later date with `tracker amend LOT BATCH --on DATE`"
        else:
            fix = "judge them without the first four"
        yield (
            f"The newest test has {replicates:,} replicates, since all the batches "
            f"{f'of {date}' if date else 'with no date'} are one test. Its first four are out of "
            f"tolerance. If the others are the retest, {fix}."
        )


def misdated(evidence: Evidence) -> Page:
    if len(batches := evidence.misdated):
        first = batches[0]
        others = f", as are {len(batches) - 1:,} more" if len(batches) > 1 else ""
        yield (
            f"Batch {first['batch']} ({count(first)}) is dated {first['date']}, over a year ahead"
            f"{others}. That gives no estimate or verdict until `tracker amend` corrects the date."
        )


def beside_the_fold(evidence: Evidence) -> Page:
    """For the pages that fold every batch: the estimate, where that is something else."""
    if not evidence.estimate_is_the_fold:
        yield "That pools every batch as one rate, and is not the estimate that decisions use."
        yield from lead(evidence)
    else:
        yield from notices(evidence)


def summary(mean: float, low: float, high: float, level: float, densest: bool = False) -> str:
    kind = "highest-density" if densest else "credible"
    ends = formatting.interval(low, high, densest=densest)
    return f"mean {formatting.rate(mean)}, {formatting.percent(level)} {kind} interval {ends}"


def probability(target: Target, rate: Distribution) -> str:
    return f"The probability of a rate {target} is {formatting.chance(target.chance(rate))}."


def open_trays(evidence: Evidence) -> Page:
    def line(row: Row) -> Line:
        cells = [
            f"{row['batch']}{'*' * row['amended']}",
            row["tray"] or "",
            str(row["date"] or ""),
            count(row),
        ]
        return Line(cells, remark=row["note"])

    if len(evidence.open_trays):
        yield ""
        yield "Still open, and so not in the posterior:"
        yield listing([">#", "tray", "last look", ">so far"], evidence.open_trays, line)
