"""Reading and appending events, within one transaction."""

import datetime as dt
import sys
from collections.abc import Collection, Iterable, Iterator
from typing import Any, cast

from sqlalchemy import ColumnElement, Connection, Select, func, select, true

from tracker.model import events, names, parse
from tracker.model.events import KIND_NAMES, Draft, LotEvent, Write
from tracker.model.fold import State
from tracker.model.table import plain_values
from tracker.model.terms import Terms
from tracker.store.columns import read_columns
from tracker.store.database import Database
from tracker.store.hashes import BLOCK, Block, Seal
from tracker.store.schema import batch_events, lot_events, writes

_MOST_LISTED = 500  # past this, reading every lot is quicker than naming the ones wanted
_UNREADABLE = (ValueError, TypeError, KeyError, OverflowError)


class Journal:
    """With no connection it is the journal of a ledger that does not exist yet: empty."""

    def __init__(self, database: Database, connection: Connection | None) -> None:
        self.database, self.connection = database, connection

    @property
    def open(self) -> Connection:
        assert self.connection is not None
        return self.connection

    def rows(self, query: Select[*tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
        """Plain tuples from the driver, which are much cheaper than SQLAlchemy's rows."""
        if self.connection is None:
            return iter(())
        result = self.connection.info["cursors"].enter_context(self.connection.execute(query))
        return iter(cast(Iterable[tuple[Any, ...]], result.cursor))

    def _writes(self, *where: ColumnElement[bool], most: int | None = None) -> list[Write]:
        query = select(writes).where(*where).order_by(writes.c.write.desc()).limit(most)
        return [Write(*row) for row in self.rows(query)]

    def _newest(self, *where: ColumnElement[bool]) -> Write | None:
        return next(iter(self._writes(*where, most=1)), None)

    def head(self) -> Write | None:
        return self._newest()

    def write(self, number: int) -> Write:
        if found := self._newest(writes.c.write == number):
            return found
        raise self.database.damaged(f"write {number} is missing")

    def writes(self, lot: int | None = None) -> list[Write]:
        return self._writes(*([] if lot is None else [_touches(lot)]))[::-1]

    def imports(self) -> list[Write]:
        return self._writes(writes.c.sheet.is_not(None))[::-1]

    def retried(self, key: str) -> Write | None:
        return self._newest(writes.c.retry_key == key)

    def recorded_by(self, moment: dt.datetime) -> Write | None:
        return self._newest(writes.c.recorded <= _stamp(moment))

    def undoable(self, author: str, lot: int | None, write: int | None) -> Write | None:
        undone = select(lot_events.c.undoes).where(lot_events.c.undoes.is_not(None))
        return self._newest(
            writes.c.author == author,
            writes.c.command != "undo",
            writes.c.write.not_in(undone),
            true() if lot is None else _touches(lot),
            true() if write is None else writes.c.write == write,
        )

    def lots_touched(self, numbers: Collection[int]) -> set[int]:
        return {
            lot
            for table in (lot_events, batch_events)
            if numbers
            for (lot,) in self.rows(
                select(table.c.lot).where(table.c.write.in_(numbers)).distinct()
            )
        }

    def lots_ever_named(self, wanted: Collection[str]) -> set[int]:
        keys = set(map(names.key, wanted))
        query = select(lot_events.c.lot, lot_events.c.name_key)
        if len(keys) <= _MOST_LISTED:
            query = query.where(lot_events.c.name_key.in_(keys))
        return {lot for lot, key in self.rows(query) if key in keys}

    def next_lot(self) -> int:
        (highest,) = next(self.rows(select(func.max(lot_events.c.lot))), (None,))
        return int(highest or 0) + 1

    def lots(self, numbers: Collection[int] | None = None) -> list[LotEvent]:
        """The lots that stand, without reading their batches."""
        return list(State(self.lot_events(numbers), events.batch_events([])).lots.values())

    def state(self, lots: Collection[int] | None = None, also: Collection[str] = ()) -> State:
        """The events of at least these lots, `also` with these of the columns that imports fill."""
        types = events.BATCH_COLUMNS | {name: events.SHEET_COLUMNS[name] for name in also}
        if self.connection is None:
            return State([], events.batch_events([]))
        try:
            rows = read_columns(self.connection, types, _listed(lots))
            if not parse.is_count(rows["successes"], rows["trials"]).all():
                raise ValueError
        except _UNREADABLE:
            raise self.database.damaged("a batch event cannot be read") from None
        return State(self.lot_events(lots), rows)

    def lot_events(self, lots: Collection[int] | None) -> list[LotEvent]:
        query = (
            select(*(lot_events.c[name] for name in LotEvent._fields))
            .where(true() if (some := _listed(lots)) is None else lot_events.c.lot.in_(some))
            .order_by(lot_events.c.lot, lot_events.c.event)
        )
        try:
            return [
                LotEvent(lot, sys.intern(kind), name, Terms.from_stored(terms), *rest)
                for lot, kind, name, terms, *rest in self.rows(query)
            ]
        except _UNREADABLE:
            raise self.database.damaged("a lot event cannot be read") from None

    def append(self, draft: Draft, **about: str | None) -> Write:
        """Numbers and stores the events, then seals them with their write."""
        head, now = self.head(), _stamp(dt.datetime.now(dt.UTC))
        number, first = (head.write + 1, head.last_event + 1) if head else (1, 1)
        draft.number(number, first)
        seal = Seal(head.hash if head else "")
        for table, blocks in ((lot_events, _lots(draft)), (batch_events, _batches(draft))):
            for block in blocks:
                seal.add(block)
                self.database.insert(self.open, table, block)
        write: dict[str, Any] = dict.fromkeys(Write._fields) | about
        write |= {"write": number, "first_event": first, "last_event": first + len(draft) - 1}
        write |= {"recorded": now, "sheet": draft.sheet, "file": draft.file}
        write["hash"] = seal.close(write)
        self.database.insert(self.open, writes, {key: [write[key]] for key in write})
        return Write(**write)


def _listed(lots: Collection[int] | None) -> Collection[int] | None:
    return None if lots is None or len(lots) > _MOST_LISTED else lots


def _touches(lot: int) -> ColumnElement[bool]:
    settings, counts = (select(t.c.write).where(t.c.lot == lot) for t in (lot_events, batch_events))
    return writes.c.write.in_(settings.union(counts))


def _stamp(moment: dt.datetime) -> str:
    return moment.astimezone(dt.UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def _lots(draft: Draft) -> Iterable[Block]:
    for start in range(0, len(draft.lots), BLOCK):
        columns = zip(*draft.lots[start : start + BLOCK], strict=True)
        block: dict[str, Any] = dict(zip(LotEvent._fields, columns, strict=True))
        block["terms"] = [terms.stored for terms in block["terms"]]
        yield block | {"name_key": list(map(names.key, block["name"]))}


def _batches(draft: Draft) -> Iterable[Block]:
    for start in range(0, len(draft.batches), BLOCK):
        block = draft.batches.take(slice(start, start + BLOCK))
        block = block.with_columns(type=KIND_NAMES[block["type"]])
        yield {column.name: plain_values(block[column.name]) for column in batch_events.c}
