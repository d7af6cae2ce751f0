"""The tables as queries see them. The migrations own their definitions."""

from typing import Any

from sqlalchemy import ColumnElement, TableClause, column, null, table

from tracker.model.events import Write
from tracker.model.outcomes import OUTCOMES

REVISION = "0002"
# Each released format, with the columns that it lacks. Reading never needs an upgrade.
LACKING = {"0001": {"layout", "sown_on", *OUTCOMES}, REVISION: set()}


def _table(name: str, *columns: str) -> TableClause:
    return table(name, *map(column, columns))


_OF_ANY_EVENT = ("event", "write", "lot", "type", "note")
writes = _table("writes", *Write._fields)
lot_events = _table("lot_events", *_OF_ANY_EVENT, "name", "name_key", "terms", "undoes")
batch_events = _table(
    "batch_events",
    *_OF_ANY_EVENT,
    *("batch", "successes", "trials", "date", "tray", "day", "row", "looks", "sown_on", *OUTCOMES),
)
EVENT_TABLES = (lot_events, batch_events)


def columns_of(table: TableClause, revision: str) -> list[ColumnElement[Any]]:
    return [null().label(c.name) if c.name in LACKING[revision] else c for c in table.c]
