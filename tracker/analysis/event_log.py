"""The raw ledger."""

from dataclasses import dataclass

from tracker.model.table import Table
from tracker.result import Result


@dataclass(frozen=True)
class EventLog(Result):
    rows_field = "events"

    events: Table
