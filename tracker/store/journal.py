"""Reading and appending events, within one transaction."""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from sqlalchemy import ColumnElement, Select, TableClause, func, select, text, true

from tracker.model import names, parse
from tracker.model.columns import EVENT_COLUMNS
from tracker.model.events import (
    LOT_EVENT_TYPES,
    BatchEvent,
    Event,
    LotEvent,
    Recorded,
    Settings,
    Write,
    WriteUndone,
)
from tracker.model.fold import Fold
from tracker.model.table import Table
from tracker.model.terms import Terms
from tracker.store import schema
from tracker.store.chunks import Seal, batch_chunks, lot_chunks, write_chunk
from tracker.store.columns import Kinds, read_columns
from tracker.store.database import Database, Link
from tracker.store.schema import batch_events, lot_events, writes

_MOST_LISTED = 500  # past this, reading every lot is quicker than naming the ones wanted
_UNREADABLE = (ValueError, TypeError, KeyError, IndexError, OverflowError)
_LOT_EVENTS: dict[str, Any] = {name: event for event, name in LOT_EVENT_TYPES.items()}


class Head(NamedTuple):
    """Where the ledger ends: its newest write."""

    write: int = 0
    last_event: int = 0
    hash: str = ""


class News(NamedTuple):
    """What has become of one lot since some earlier head."""

    must_reload: bool  # its settings changed, a write was undone, or the ledger was replaced
    has_batch_events: bool


_NEWS = text(
    'SELECT NOT EXISTS (SELECT 1 FROM writes WHERE "write" = :write AND hash = :hash) '
    "OR EXISTS (SELECT 1 FROM lot_events WHERE lot = :lot AND event > :last_event) "
    "OR EXISTS (SELECT 1 FROM lot_events WHERE name_key = :name_key AND event > :last_event), "
    "EXISTS (SELECT 1 FROM batch_events WHERE lot = :lot AND event > :last_event)"
)


class Journal:
    """With no link it is the journal of a ledger that does not exist yet: empty."""

    def __init__(self, database: Database, link: Link | None) -> None:
        self.database, self.link = database, link if link and link.revision else None
        self._revision = (link and link.revision) or schema.REVISION
        self._head: Head | None = None

    @property
    def connected(self) -> Link:
        assert self.link is not None
        return self.link

    def rows(self, query: Select[*tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
        """Plain tuples from the driver, which are much cheaper than SQLAlchemy's rows."""
        if self.link is None:
            return iter(())
        result = self.link.cursors.enter_context(self.link.connection.execute(query))
        return iter(cast(Iterable[tuple[Any, ...]], result.cursor))

    def all_rows(self, table: TableClause) -> Iterator[tuple[Any, ...]]:
        """A whole table, in the order recorded."""
        order = table.c.get("event", table.c.write)
        return self.rows(select(*schema.columns_of(table, self._revision)).order_by(order))

    def head(self) -> Head:
        if self._head is None:
            query = 'SELECT "write", last_event, hash FROM writes ORDER BY "write" DESC LIMIT 1'
            found = self.link.execute(query).fetchall() if self.link else []
            self._head = Head(*found[0]) if found else Head()
        return self._head

    def news(self, lot: Settings, since: Head) -> News:
        if self.link is None:
            return News(must_reload=True, has_batch_events=False)
        about = since._asdict() | {"lot": lot.number, "name_key": names.key(lot.name)}
        return News(*self.link.connection.execute(_NEWS, about).one())

    def _writes(self, *where: ColumnElement[bool], most: int | None = None) -> list[Write]:
        query = select(*schema.columns_of(writes, self._revision)).where(*where)
        return [Write(*row) for row in self.rows(query.order_by(writes.c.write.desc()).limit(most))]

    def _newest(self, *where: ColumnElement[bool]) -> Write | None:
        return next(iter(self._writes(*where, most=1)), None)

    def write(self, number: int) -> Write:
        if found := self._newest(writes.c.write == number):
            return found
        raise self.database.damaged(f"write {number} is missing")

    def write_holding(self, event: int) -> Write | None:
        return self._newest(writes.c.first_event <= event)

    def writes(self, lot: int | None = None) -> list[Write]:
        return self._writes(*([] if lot is None else [_touches(lot)]))[::-1]

    def imports(self) -> list[Write]:
        """The imports that have not been undone, oldest first."""
        return self._writes(writes.c.sheet.is_not(None), _is_live())[::-1]

    def retried(self, key: str) -> Write | None:
        return self._newest(writes.c.retry_key == key)

    def is_undone(self, write: Write) -> bool:
        return not self._newest(writes.c.write == write.write, _is_live())

    def recorded_by(self, moment: dt.datetime) -> Write | None:
        return self._newest(writes.c.recorded <= _stamp(moment))

    def undoable(self, author: str, lot: int | None, write: int | None) -> Write | None:
        return self._newest(
            writes.c.author == author,
            writes.c.command != "undo",
            writes.c.first_event <= writes.c.last_event,
            _is_live(),
            true() if lot is None else _touches(lot),
            true() if write is None else writes.c.write == write,
        )

    def lots_touched(self, numbers: Collection[int]) -> set[int]:
        queries = (select(t.c.lot).where(t.c.write.in_(numbers)) for t in schema.EVENT_TABLES)
        return {lot for query in queries if numbers for (lot,) in self.rows(query.distinct())}

    def lots_ever_named(self, wanted: Collection[str]) -> set[int]:
        keys = set(map(names.key, wanted))
        query = select(lot_events.c.lot, lot_events.c.name_key)
        if len(keys) <= _MOST_LISTED:
            query = query.where(lot_events.c.name_key.in_(keys))
        return {lot for lot, key in self.rows(query) if key in keys}

    def next_lot(self) -> int:
        (highest,) = next(self.rows(select(func.max(lot_events.c.lot))), (None,))
        return int(highest or 0) + 1

    def lots(
        self, numbers: Collection[int] | None = None, as_of: int | None = None
    ) -> list[Settings]:
        """The lots that stand, without reading their batches."""
        return list(Fold(self.lot_events(numbers)).as_of(as_of).lots.values())

    def fold(self, lots: Collection[int] | None = None, also: Kinds | None = None) -> Fold:
        """The events of at least these lots, `also` with these columns, of these NumPy types."""
        return Fold(self.lot_events(lots), self.batch_events(lots, also))

    def batch_events(
        self, lots: Collection[int] | None, also: Kinds | None = None, since: int = 0
    ) -> Table:
        kinds = EVENT_COLUMNS | (also or {})
        if self.link is None:
            return Table.blank(kinds)
        lacking = schema.LACKING[self._revision]
        try:
            rows = read_columns(self.link.connection, kinds, lacking, _listed(lots), since)
            if not parse.is_count(rows["successes"], rows["trials"]).all():
                raise ValueError
        except _UNREADABLE:
            raise self.database.damaged("a batch event cannot be read") from None
        return rows

    def lot_events(self, lots: Collection[int] | None) -> list[Recorded[LotEvent]]:
        c, some = lot_events.c, _listed(lots)
        query = select(c.event, c.write, c.type, c.undoes, c.lot, c.name, c.terms, c.note)
        query = query.where(true() if some is None else c.lot.in_(some)).order_by(c.lot, c.event)
        found: list[Recorded[LotEvent]] = []
        try:
            for number, write, kind, undoes, lot, name, terms, note in self.rows(query):
                settings = Settings(lot, name, Terms.from_stored(terms), note)
                event = WriteUndone(settings, undoes) if undoes else _LOT_EVENTS[kind](settings)
                found.append(Recorded(number, write, event))
        except _UNREADABLE:
            raise self.database.damaged("a lot event cannot be read") from None
        return found

    def append(
        self, events: Sequence[Event], columns: Table | None = None, **about: Any
    ) -> tuple[Write, list[Recorded[Event]]]:
        """Numbers and stores the events, then seals them with their write.

        An import gives its batch events as `columns`, after its lot events.
        """
        head = self.head()
        number, first = head.write + 1, head.last_event + 1
        recorded = [Recorded(place, number, event) for place, event in enumerate(events, first)]
        of_lots: list[Any] = [each for each in recorded if isinstance(each.event, LotEvent)]
        of_batches: Any = [each for each in recorded if isinstance(each.event, BatchEvent)]
        if columns is not None:
            of_batches = columns.with_columns(
                event=np.arange(len(columns)) + first + len(of_lots),
                write=np.broadcast_to(number, len(columns)),
            )
        seal = Seal(head.hash)
        for table, chunks in (
            (lot_events, lot_chunks(of_lots)),
            (batch_events, batch_chunks(of_batches)),
        ):
            for chunk in chunks:
                seal.add(chunk)
                self.database.insert(self.connected, table.name, chunk)
        last = head.last_event + len(of_lots) + len(of_batches)
        write = Write(number, first, last, _stamp(dt.datetime.now(dt.UTC)), **about)
        write = write._replace(hash=seal.close(write))
        self.database.insert(self.connected, writes.name, write_chunk(write))
        self._head = Head(number, last, write.hash)
        return write, recorded


def _listed(lots: Collection[int] | None) -> Collection[int] | None:
    return None if lots is None or len(lots) > _MOST_LISTED else lots


def _is_live() -> ColumnElement[bool]:
    undone = select(lot_events.c.undoes).where(lot_events.c.undoes.is_not(None))
    return writes.c.write.not_in(undone)


def _touches(lot: int) -> ColumnElement[bool]:
    settings, counts = (select(t.c.write).where(t.c.lot == lot) for t in schema.EVENT_TABLES)
    return writes.c.write.in_(settings.union(counts))


def _stamp(moment: dt.datetime) -> str:
    return moment.astimezone(dt.UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
