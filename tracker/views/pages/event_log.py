"""The pages of `events`, and of the commands that record."""

import datetime as dt
from typing import TYPE_CHECKING

from tracker.analysis.description import Description
from tracker.analysis.event_log import EventLog, Receipt, event_span
from tracker.model.events import LOT_OPENED, Kind
from tracker.model.table import Row
from tracker.model.terms import DEFAULT, verdict_chances
from tracker.views.blocks import Line, Page, listing
from tracker.views.pages import phrases

if TYPE_CHECKING:
    pass

_MOST_TOLD = 12


def event_log(story: EventLog) -> Page:
    def line(event: Row) -> Line:
        when = event["recorded"][:16].replace("T", " ")
        return Line(
            [str(event["event"]), when, event["by"], event["lot"], event["type"]],
            remark=told(event),
        )

    if not len(story.events):
        yield "There are no events."
        return
    yield listing([">event", "recorded (UTC)", "by", "lot", "type"], story.events, line)


def told(event: Row) -> str:
    details = [event["text"]]
    if event["type"] in (Kind.batch_counted.name, Kind.tray_counted.name):
        details += [
            event["date"] and f"counted {event['date']}",
            event["day"] is not None and f"day {event['day']}",
            event["note"] and f"note: {event['note']}",
        ]
    details += [
        event["row"] and f"row {event['row']} of {event['file'] or 'the rows given'}",
        event["why"] and f"why: {event['why']}",
        event["undone"] and "since undone",
    ]
    return "; ".join(filter(None, details))


def receipt(receipt: Receipt) -> Page:
    events = list(receipt.events.take(slice(_MOST_TOLD + 1)))
    if receipt.write is None:
        yield "That --id was logged before with the same words, so nothing was added."
    if undid := receipt.undid:
        what = f"{undid.command} of {undid.file}" if undid.file else undid.command
        yield f"Undid your {what} ({event_span(undid)}), which was:"
    for event in events[:_MOST_TOLD]:
        yield f"{event['lot']}: {event['text']}"
    if len(events) > _MOST_TOLD:
        yield "... and more, which `tracker events` lists."
    kinds = {event["type"] for event in events if not undid}
    if receipt.new_trials:
        terms = receipt.standing.evidence.terms if receipt.standing else DEFAULT
        yield f"Added {phrases.units(receipt.new_trials, terms, 'new')} to the posterior."
    elif Kind.tray_counted.name in kinds:
        yield "Added 0 new seeds: an open tray stays out of the posterior until its last count."
    if not undid and (
        ahead := [e["date"] for e in events if e["date"] and e["date"] > dt.date.today()]
    ):
        yield f"The date {ahead[0]} is in the future. If that is a slip, amend it with --on."
    if receipt.standing:
        yield from _standing(receipt.standing, just_opened=LOT_OPENED in kinds)


def _standing(lot: Description, just_opened: bool) -> Page:
    yield from phrases.standing(lot)
    settled = lot.target and any(verdict_chances(lot.target.prior_probability, 0.95))
    if settled and (just_opened or not lot.batches):
        yield "This prior alone would settle the target before any count. Is it really so sure?"
