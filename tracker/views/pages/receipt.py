"""The page of every command that records."""

import datetime as dt
from itertools import islice

from tracker.analysis.description import Description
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


def _afterwards(receipt: Receipt, lot: Description) -> Page:
    events = [change.event for change in receipt.changes]
    if receipt.new_trials > 0:
        seeds = phrases.so_many(receipt.new_trials, lot.evidence.terms, "new")
        yield f"Added {seeds} to the posterior."
    elif any(isinstance(event, BatchCounted) and event.batch.open for event in events):
        yield "An open tray stays out of the posterior until its last count."
    dates = (event.batch.date for event in events if isinstance(event, BatchEvent))
    if ahead := next((date for date in dates if date and date > dt.date.today()), None):
        yield f"The date {ahead} is in the future. If that is a slip, amend it with --on."
    yield from phrases.standing(lot)
    is_settled = lot.target and any(verdict_chances(lot.target.prior_probability, 0.95))
    if is_settled and (not lot.batches or any(isinstance(event, LotOpened) for event in events)):
        yield "This prior alone would settle the target before any count. Is it really so sure?"
