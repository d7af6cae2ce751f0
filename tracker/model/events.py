"""What a ledger holds. An event carries the whole state of its lot or batch after it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from tracker.model.table import Row, Table, objects
from tracker.model.terms import Terms

LOT_OPENED, LOT_CHANGED, WRITE_UNDONE = "lot_opened", "lot_changed", "write_undone"


class Kind(IntEnum):
    """The types of batch event. The ledger stores their names; the numbers are free to change."""

    batch_counted = 0
    batch_amended = 1
    tray_counted = 2
    tray_amended = 3
    batch_voided = 4
    # These two note what a sheet's row says, where the batch keeps what was done to it by hand.
    batch_matched = 5
    tray_matched = 6


KIND_NAMES = objects([kind.name for kind in Kind])
FINISHED = (Kind.batch_counted, Kind.batch_amended)
OPEN = (Kind.tray_counted, Kind.tray_amended)
COUNTED = (Kind.batch_counted, Kind.tray_counted)
AMENDED = (Kind.batch_amended, Kind.tray_amended)
MATCHED = (Kind.batch_matched, Kind.tray_matched)

BATCH_COLUMNS = {
    "event": "i8",
    "write": "i8",
    "lot": "i8",
    "type": "i1",
    "batch": "i8",
    "successes": "i8",
    "trials": "i8",
    "date": "M8[D]",
    "tray": "O",
    "note": "O",
}
SHEET_COLUMNS = {"day": "O", "row": "O", "looks": "O"}  # where an imported event came from


class LotEvent(NamedTuple):
    lot: int
    type: str
    name: str
    terms: Terms
    note: str | None = None
    undoes: int | None = None
    event: int = 0
    write: int = 0


class Write(NamedTuple):
    """One command's events: stored together or not at all, and undone together."""

    write: int
    first_event: int
    last_event: int
    recorded: str
    author: str
    command: str
    why: str | None
    retry_key: str | None
    request: str | None
    sheet: str | None
    file: str | None
    hash: str


def batch_events(rows: Sequence[Row]) -> Table:
    types = BATCH_COLUMNS | SHEET_COLUMNS
    return Table(
        **{
            name: np.array([row.get(name, 0 if dtype == "i8" else None) for row in rows], dtype)
            for name, dtype in types.items()
        }
    )


@dataclass
class Draft:
    """The events that a request comes to, before they are numbered and stored."""

    lots: list[LotEvent] = field(default_factory=list)
    batches: Table = field(default_factory=lambda: batch_events([]))
    sheet: str | None = None
    file: str | None = None

    def __len__(self) -> int:
        return len(self.lots) + len(self.batches)

    def number(self, write: int, first: int) -> None:
        self.lots = [
            LotEvent(*each[:-2], event, write) for event, each in enumerate(self.lots, first)
        ]
        events = np.arange(first + len(self.lots), first + len(self))
        self.batches = self.batches.with_columns(
            event=events, write=np.broadcast_to(write, len(events))
        )
