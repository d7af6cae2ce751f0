"""Events as the rows that are stored, in chunks, and the chained hash that seals each write."""

import datetime as dt
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import orjson

from tracker.model import names
from tracker.model.columns import BATCH_EVENT_TYPES, row_of
from tracker.model.events import LOT_EVENT_TYPES, BatchEvent, LotEvent, Recorded, Write, WriteUndone
from tracker.model.outcomes import OUTCOMES
from tracker.model.table import Row, Table, values

Chunk = dict[str, Sequence[Any]]  # up to CHUNK stored rows of one table, as columns
CHUNK = 10_000  # part of the stored format


class Seal:
    def __init__(self, previous_hash: str) -> None:
        self._digest = hashlib.sha256(previous_hash.encode())

    def add(self, chunk: Chunk) -> None:
        self._digest.update(orjson.dumps(chunk, option=orjson.OPT_SORT_KEYS))

    def close(self, write: Write) -> str:
        chunk = write_chunk(write)
        chunk.pop("hash", None)
        self.add(chunk)
        return self._digest.hexdigest()


def as_stored(chunk: Mapping[str, Sequence[Any]]) -> Chunk:
    """Leaves out empty columns, so that a column added later changes no hash.

    Whole days and rows become integers, which is how the first format hashed them.
    """
    filled = {n: c for n, c in chunk.items() if c[0] is not None or c.count(None) < len(c)}
    for name in filled.keys() & ("day", "row"):
        filled[name] = [int(n) if n is not None and n % 1 == 0 else n for n in filled[name]]
    return filled


def write_chunk(write: Write) -> Chunk:
    fields = zip(Write._fields, write, strict=True)
    return {name: [value] for name, value in fields if value is not None}


def lot_chunks(events: Sequence[Recorded[LotEvent]]) -> Iterator[Chunk]:
    for start in range(0, len(events), CHUNK):
        yield as_stored(_columns([_lot_row(each) for each in events[start : start + CHUNK]]))


def _lot_row(recorded: Recorded[LotEvent]) -> Row:
    event = recorded.event
    return {
        "event": recorded.number,
        "write": recorded.write,
        "lot": event.settings.number,
        "type": LOT_EVENT_TYPES[type(event)],
        "name": event.settings.name,
        "name_key": names.key(event.settings.name),
        "terms": event.settings.terms.stored,
        "note": event.settings.note,
        "undoes": event.write if isinstance(event, WriteUndone) else None,
    }


def batch_chunks(events: Sequence[Recorded[BatchEvent]] | Table) -> Iterator[Chunk]:
    for start in range(0, len(events), CHUNK):
        part = slice(start, start + CHUNK)
        if isinstance(events, Table):
            chunk: Chunk = {n: values(c) for n, c in events.take(part).columns.items()}
        else:
            chunk = _columns(list(map(row_of, events[part])))
        kinds = zip(chunk.pop("action"), chunk.pop("open"), strict=True)
        chunk["type"] = list(map(BATCH_EVENT_TYPES.__getitem__, kinds))
        for name in OUTCOMES:
            if any(seeds := chunk.pop(name)):
                chunk[name] = [each or None for each in seeds]
        chunk = as_stored(chunk)
        for name in chunk.keys() & ("date", "sown_on"):
            chunk[name] = list(map(_iso_date, chunk[name]))
        yield chunk


def _columns(rows: list[Row]) -> Chunk:
    return dict(zip(rows[0], zip(*(row.values() for row in rows), strict=True), strict=True))


@lru_cache(10_000)
def _iso_date(date: dt.date | None) -> str | None:
    return date.isoformat() if date else None
