"""The page of every command that records."""

import datetime as dt

from tracker.analysis.receipt import Receipt
from tracker.model.terms import verdict_chances
from tracker.views.blocks import Page
from tracker.views.event_words import span
from tracker.views.pages import phrases

_MOST_TOLD = 12


def receipt(receipt: Receipt) -> Page:
    events = list(receipt.events.take(slice(_MOST_TOLD + 1)))
    if retry := receipt.retry:
        yield f"That --id was logged before ({span(retry.first)}), so nothing was added."
    if retry and retry.was_undone:
        yield "That first log has been undone since. To count it after all, give a new --id."
    if undid := receipt.undid:
        what = f"{undid.command} of {undid.file}" if undid.file else undid.command
        yield f"Undid your {what} ({span(undid)}), which was:"
    for event in events[:_MOST_TOLD]:
        yield f"{event['lot']}: {event['text']}"
    if len(events) > _MOST_TOLD:
        yield "... and more, which `tracker events` lists."
    if not (lot := receipt.standing):
        return
    added = [] if undid else events
    terms = lot.evidence.terms
    if receipt.new_trials > 0:
        yield f"Added {phrases.units(receipt.new_trials, terms, 'new')} to the posterior."
    elif any(event["type"] == "tray_counted" for event in added):
        yield "An open tray stays out of the posterior until its last count."
    if ahead := [e["date"] for e in added if e["date"] and e["date"] > dt.date.today()]:
        yield f"The date {ahead[0]} is in the future. If that is a slip, amend it with --on."
    yield from phrases.standing(lot)
    is_settled = lot.target and any(verdict_chances(lot.target.prior_probability, 0.95))
    if is_settled and (not lot.batches or any(event["type"] == "lot_opened" for event in added)):
        yield "This prior alone would settle the target before any count. Is it really so sure?"
