"""Reading batch events as typed columns.

The database hands over a page of each column as one JSON array. That takes half the time of
fetching rows, for which the driver makes a Python object of every cell.
"""

from collections.abc import Collection
from functools import cache
from typing import Any

import numpy as np
import orjson
from sqlalchemy import ColumnElement, Connection, Select, Text, bindparam, case, cast, func, select
from sqlalchemy import tuple_ as row

from tracker.model.columns import BATCH_EVENT_TYPES
from tracker.model.outcomes import OUTCOMES
from tracker.model.table import Array, Table
from tracker.store.schema import batch_events

_PAGE = 20_000  # even of the longest notes, a page is within either database's limit on a string
_ALWAYS_FILLED = ("event", "write", "lot", "type", "batch", "successes", "trials")
_TYPE_CODES = {name: code for code, name in enumerate(BATCH_EVENT_TYPES.values())}
_ACTIONS, _IS_OPEN = np.array(list(BATCH_EVENT_TYPES), np.int8).T
Kinds = dict[str, Any]  # for each column, its NumPy type
Query = Select[*tuple[Any, ...]]


def read_columns(
    connection: Connection,
    kinds: Kinds,
    lacking: Collection[str],
    lots: Collection[int] | None,
    since: int = 0,
) -> Table:
    """The events of these lots, or of all, by lot and then in the order recorded.

    For a single lot, `since` leaves out the events up to that number.
    """
    after = {"lot": min(lots or [0]), "event": since}
    wanted = {} if lots is None else {"lots": list(lots), "last_lot": max(lots, default=0)}
    optional = tuple(
        n for n in kinds if n in batch_events.c and n not in {*_ALWAYS_FILLED, *lacking}
    )
    size, *filled = connection.execute(_counting(optional, bool(wanted)), after | wanted).one()
    used = {name: kinds.get(name, np.int8) for name in _ALWAYS_FILLED} | {
        n: kinds[n] for n, cells in zip(optional, filled, strict=True) if cells
    }
    columns = {name: np.empty(size, kind) for name, kind in used.items()}
    for start in range(0, size, _PAGE):
        paging = _paging(connection.dialect.name, tuple(used), bool(wanted))
        arrays = connection.execute(paging, after | wanted).one()
        page = {name: _column(array, used[name]) for name, array in zip(used, arrays, strict=True)}
        order = np.lexsort((page["event"], page["lot"]))  # an aggregate promises no order
        after = {name: int(page[name][order[-1]]) for name in after}
        for name, cells in page.items():
            columns[name][start : start + _PAGE] = cells[order]
    types = columns.pop("type")
    columns |= {"action": _ACTIONS[types], "open": _IS_OPEN[types].astype(bool)}
    return Table.blank(kinds, size).with_columns(**columns)


def _column(array: str, kind: Any) -> Array:
    if np.dtype(kind).kind == "i":
        return np.fromstring(array[1:-1], kind, sep=",")
    return np.array(orjson.loads(array), kind)


def _where(some_lots: bool) -> list[ColumnElement[bool]]:
    events = batch_events.c
    where = [row(events.lot, events.event) > row(bindparam("lot"), bindparam("event"))]
    if some_lots:  # + 0 stops the list from using the index, so that paging stays a range scan
        listed = (events.lot + 0).in_(bindparam("lots", expanding=True))
        where += [events.lot <= bindparam("last_lot"), listed]
    return where


@cache
def _counting(names: tuple[str, ...], some_lots: bool) -> Query:
    """How many events there are, and how many fill each column. Most columns go unused."""
    filled = (func.count(batch_events.c[name]) for name in names)
    return select(func.count(), *filled).where(*_where(some_lots))


@cache
def _paging(dialect: str, names: tuple[str, ...], some_lots: bool) -> Query:
    events = batch_events.c
    as_numbers: dict[str, Any] = {name: func.coalesce(events[name], 0) for name in OUTCOMES}
    as_numbers["type"] = case(_TYPE_CODES, value=events.type)
    rows = select(*(as_numbers.get(name, events[name]).label(name) for name in names))
    page = rows.where(*_where(some_lots)).order_by(events.lot, events.event).limit(_PAGE).subquery()
    gather = func.json_group_array if dialect == "sqlite" else func.json_agg
    return select(*(cast(gather(column), Text) for column in page.c))
