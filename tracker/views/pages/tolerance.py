"""The page of `tolerance`."""

from tracker.analysis.tolerance import LABEL_SEEDS, Label, Tolerance
from tracker.errors import plural
from tracker.views.blocks import Page
from tracker.views.pages import phrases

_MOST_LISTED = 20


def tolerance(result: Tolerance) -> Page:
    evidence = result.evidence
    yield from phrases.heading(evidence)
    yield from phrases.misdated(evidence)
    percents = ", ".join(f"{each}%" for each in result.percents[:_MOST_LISTED])
    yield f"{phrases.newest_test(evidence)}."
    yield (
        f"{plural(result.replicates, 'replicate')}: {percents}"
        f"{', ...' * (result.replicates > _MOST_LISTED)}. The mean is {result.mean}%, and the "
        f"highest less the lowest is {plural(result.range, 'point')}."
    )
    yield ""
    yield from _between_replicates(result)
    yield from phrases.merged_retest(evidence)
    if result.label:
        yield _against(result.label, result.mean)
    yield "These are the US Federal Seed Act's tolerances, and not ISTA's."
    if not evidence.terms.is_seed:
        yield f"They are made for seeds, and change no verdict on {evidence.terms.units}."


def _between_replicates(result: Tolerance) -> Page:
    rule = "7 CFR 201.55" if result.by_table else "the formula behind 7 CFR 201.55"
    if result.replicates == 1:
        yield "One replicate has no range to judge."
    elif result.allowed is None:
        yield f"At that mean {rule} has no figure, so the test is not out of tolerance."
    elif result.within:
        yield f"Within tolerance: {rule} allows {plural(result.allowed, 'point')}."
    else:
        repeat = " Repeat the test, and log it under a later date." if result.by_table else ""
        yield f"Out of tolerance: {rule} allows {plural(result.allowed, 'point')}.{repeat}"
    if not result.by_table and result.replicates > 1:
        yield "Its table is only for 2 or 4 replicates of 100, so this does not change the verdict."


def _against(label: Label, result: int) -> str:
    if label.allowed is None:
        return (
            f"The label of {label.claimed}% cannot be judged: 7 CFR 201.63 is for tests of "
            f"{LABEL_SEEDS} or more."
        )
    short = label.claimed - result
    found = f"is {plural(short, 'point')} below it" if short > 0 else "is not below it"
    return (
        f"The label of {label.claimed}% {'stands' if label.within else 'does not stand'}: the "
        f"result {found}, and 7 CFR 201.63 allows {plural(label.allowed, 'point')}."
    )
