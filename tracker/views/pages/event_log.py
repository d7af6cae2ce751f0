"""The page of `events`."""

from tracker.analysis.event_log import EventLog
from tracker.model.table import Row
from tracker.views.blocks import Line, Page, listing


def event_log(log: EventLog) -> Page:
    def line(event: Row) -> Line:
        when = event["recorded"][:16].replace("T", " ")
        return Line(
            [str(event["event"]), when, event["by"], event["lot"], event["type"]],
            remark=told(event),
        )

    if not len(log.events):
        yield "There are no events."
        return
    yield listing([">event", "recorded (UTC)", "by", "lot", "type"], log.events, line)


def told(event: Row) -> str:
    details = [event["text"]]
    if event["type"] in ("batch_counted", "tray_counted"):
        details += [
            event["date"] and f"counted {event['date']}",
            event["sown_on"] and f"sown {event['sown_on']}",
            event["day"] is not None and f"day {event['day']}",
            event["note"] and f"note: {event['note']}",
        ]
    details += [
        event["row"] and f"row {event['row']} of {event['file'] or 'the rows given'}",
        event["why"] and f"why: {event['why']}",
        event["undone"] and "since undone",
    ]
    return "; ".join(filter(None, details))
