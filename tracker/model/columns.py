"""Batch events as columns, which is how a million of them are stored, read and folded."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

import numpy as np

from tracker.model.batches import Batch
from tracker.model.events import BatchAmended, BatchCounted, BatchEvent, BatchVoided, Recorded
from tracker.model.groups import lookup
from tracker.model.outcomes import OUTCOMES, Outcomes
from tracker.model.parse import Count
from tracker.model.table import Array, Row, Table


class Action(IntEnum):
    COUNTED = 0
    AMENDED = 1
    VOIDED = 2
    MATCHED = 3  # the importer's note of what a sheet says about a batch, which changes nothing


# The name that the ledger stores for each action, on a finished batch and on an open tray.
BATCH_EVENT_TYPES = {
    (Action.COUNTED, False): "batch_counted",
    (Action.COUNTED, True): "tray_counted",
    (Action.AMENDED, False): "batch_amended",
    (Action.AMENDED, True): "tray_amended",
    (Action.VOIDED, True): "batch_voided",  # which is read back as the next row: no longer open
    (Action.VOIDED, False): "batch_voided",
    (Action.MATCHED, False): "batch_matched",
    (Action.MATCHED, True): "tray_matched",
}
COUNT = Count._fields  # the two columns of a count
BATCH_COLUMNS = {
    "successes": "i8",
    "trials": "i8",
    "date": "M8[D]",
    "tray": "O",
    "note": "O",
    "open": "?",
    "day": "f8",
    "sown_on": "M8[D]",
    **dict.fromkeys(OUTCOMES, "i8"),
}
EVENT_COLUMNS = {"event": "i8", "write": "i8", "lot": "i8", "batch": "i8", "action": "i1"}
EVENT_COLUMNS |= BATCH_COLUMNS

_EVENTS: dict[int, type[BatchEvent]] = {
    Action.COUNTED: BatchCounted,
    Action.AMENDED: BatchAmended,
    Action.VOIDED: BatchVoided,
}
_ACTIONS = {event: action for action, event in _EVENTS.items()}


def row_of(recorded: Recorded[BatchEvent]) -> Row:
    number, write, event = recorded
    return {"event": number, "write": write, "action": _ACTIONS[type(event)]} | as_row(event.batch)


def as_row(batch: Batch) -> Row:
    return {
        "lot": batch.lot,
        "batch": batch.number,
        "successes": batch.count.successes,
        "trials": batch.count.trials,
        "date": batch.date,
        "tray": batch.tray,
        "note": batch.note,
        "open": batch.open,
        "day": batch.day,
        "sown_on": batch.sown_on,
        **batch.rest._asdict(),
    }


def batch_of(row: Row) -> Batch:
    return Batch(
        lot=row["lot"],
        number=row["batch"],
        count=Count(row["successes"], row["trials"]),
        date=row["date"],
        tray=row["tray"],
        note=row["note"],
        open=row["open"],
        day=row["day"],
        sown_on=row["sown_on"],
        rest=Outcomes(*(row[name] for name in OUTCOMES)),
    )


def event_of(row: Row) -> BatchEvent:
    return _EVENTS[row["action"]](batch_of(row))


def events_in(rows: Table) -> Iterator[Recorded[BatchEvent]]:
    """Without the importer's notes."""
    changes = (row for row in rows if row["action"] != Action.MATCHED)
    return (Recorded(row["event"], row["write"], event_of(row)) for row in changes)


def table_of(events: Sequence[Recorded[BatchEvent]]) -> Table:
    return Table.typed(list(map(row_of, events)), EVENT_COLUMNS)


def batch_keys(rows: Table) -> Array:
    """One number for each lot and batch, which sorts by both."""
    keys: Array = rows["lot"].astype(np.int64, copy=False) * 2**32 + rows["batch"]
    return keys


def is_about(rows: Table, batches: Table) -> Array:
    """Marks the rows that have the lot and number of any of these batches."""
    return np.isin(batch_keys(rows), batch_keys(batches))


def places_among(batches: Table, rows: Table) -> Array:
    """For each row, the place among these batches of the one that it is about."""
    return lookup(batch_keys(batches), batch_keys(rows))
