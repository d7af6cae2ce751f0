"""The page of every command that records."""

import datetime as dt
from itertools import islice

from tracker.analysis.evidence import Evidence
from tracker.analysis.receipt import Receipt
from tracker.model.events import BatchCounted, BatchEvent, LotOpened
from tracker.model.terms import verdict_chances
from tracker.views.blocks import Page
from tracker.views.event_words import event_range, in_words
from tracker.views.pages import phrases

_MOST_TOLD = 12


def receipt(receipt: Receipt) -> Page:
    if retry := receipt.retry:
        yield f"That --id was logged before ({event_range(retry.first)}), so nothing was added."
    if retry and retry.was_undone:
        yield "That first log has been undone since. To count it after all, give a new --id."
    told = (f"{change.lot}: {in_words(change)}" for change in receipt.changes)
    if undid := receipt.undid:
        what = f"{undid.command} of {undid.file}" if undid.file else undid.command
        yield f"Undid your {what} ({event_range(undid)}), which was:"
        told = (f"{event['lot']}: {event['text']}" for event in receipt.events)
    yield from islice(told, _MOST_TOLD)
    if next(told, None):
        yield "... and more, which `tracker events` lists."
    if receipt.standing:
        yield from _afterwards(receipt, receipt.standing)


def _afterwards(receipt: Receipt, lot: Evidence) -> Page:
    events = [change.event for change in receipt.changes]
    if receipt.new_trials > 0:
        seeds = phrases.so_many(receipt.new_trials, lot.terms, "new")
        yield f"Added {seeds} to the posterior."
    elif any(isinstance(event, BatchCounted) and event.batch.open for event in events):
        yield "An open tray stays out of the posterior until its last count."
    dates = (event.batch.date for event in events if isinstance(event, BatchEvent))
    if ahead := next((date for date in dates if date and date > dt.date.today()), None):
        yield f"The date {ahead} is in the future. If that is a slip, amend it with --on."
    yield from _standing(lot)
    is_new = not lot.trials or any(isinstance(event, LotOpened) for event in events)
    target = lot.terms.target
    if is_new and target and any(verdict_chances(target.chance(lot.prior), 0.95)):
        yield "This prior alone would settle the target before any count. Is it really so sure?"


def _standing(lot: Evidence) -> Page:
    yield from phrases.outcomes(lot.terms)
    if lot.estimate_is_the_fold:
        beta, which = lot.posterior, "Posterior" if lot.trials else "Still the prior,"
        yield f"{which} {beta}: {phrases.summary(beta.mean, beta.low, beta.high, 0.95)}."
        if lot.newest.date and lot.batches[-1]["date"] != lot.newest.date:
            yield f"{phrases.newest_test(lot)}."
        yield from phrases.merged_retest(lot)
    else:
        yield from phrases.lead(lot)
    if lot.first_replicates_fail and len(lot.record.newest_batches) <= 4:
        yield (
            "The replicates of the newest test are out of tolerance, as `tracker tolerance` shows. "
            "If that is all of them, repeat the test, and log it under a later date."
        )
    if lot.terms.target:
        yield phrases.probability(lot.terms.target, lot.estimate)
