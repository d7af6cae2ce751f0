"""Events as the rows that are stored, in blocks, and the chained hash that seals each write."""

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

Block = dict[str, Sequence[Any]]  # up to BLOCK stored rows of one table, as columns
BLOCK = 10_000  # part of the stored format


class Seal:
    def __init__(self, previous_hash: str) -> None:
        self._digest = hashlib.sha256(previous_hash.encode())

    def add(self, block: Block) -> None:
        self._digest.update(orjson.dumps(block, option=orjson.OPT_SORT_KEYS))

    def close(self, write: Write) -> str:
        block = write_block(write)
        block.pop("hash", None)
        self.add(block)
        return self._digest.hexdigest()


def as_stored(block: Mapping[str, Sequence[Any]]) -> Block:
    """Leaves out empty columns, so that a column added later changes no hash.

    Whole days and rows become integers, which is how the first format hashed them.
    """
    filled = {n: c for n, c in block.items() if c[0] is not None or c.count(None) < len(c)}
    for name in filled.keys() & ("day", "row"):
        filled[name] = [int(n) if n is not None and n % 1 == 0 else n for n in filled[name]]
    return filled


def write_block(write: Write) -> Block:
    fields = zip(Write._fields, write, strict=True)
    return {name: [value] for name, value in fields if value is not None}


def lot_blocks(events: Sequence[Recorded[LotEvent]]) -> Iterator[Block]:
    for start in range(0, len(events), BLOCK):
        yield as_stored(_columns([_lot_row(each) for each in events[start : start + BLOCK]]))


def _lot_row(recorded: Recorded[LotEvent]) -> Row:
    event = recorded.event
    return {
        "event": recorded.number,
        "write": recorded.write,
        "lot": event.settings.lot,
        "type": LOT_EVENT_TYPES[type(event)],
        "name": event.settings.name,
        "name_key": names.key(event.settings.name),
        "terms": event.settings.terms.stored,
        "note": event.settings.note,
        "undoes": event.write if isinstance(event, WriteUndone) else None,
    }


def batch_blocks(events: Sequence[Recorded[BatchEvent]] | Table) -> Iterator[Block]:
    for start in range(0, len(events), BLOCK):
        part = slice(start, start + BLOCK)
        if isinstance(events, Table):
            block: Block = {n: values(c) for n, c in events.take(part).columns.items()}
        else:
            block = _columns(list(map(row_of, events[part])))
        kinds = zip(block.pop("action"), block.pop("open"), strict=True)
        block["type"] = list(map(BATCH_EVENT_TYPES.__getitem__, kinds))
        for name in OUTCOMES:
            if any(seeds := block.pop(name)):
                block[name] = [each or None for each in seeds]
        block = as_stored(block)
        for name in block.keys() & ("date", "sown_on"):
            block[name] = list(map(_iso_date, block[name]))
        yield block


def _columns(rows: list[Row]) -> Block:
    return dict(zip(rows[0], zip(*(row.values() for row in rows), strict=True), strict=True))


@lru_cache(10_000)
def _iso_date(date: dt.date | None) -> str | None:
    return date.isoformat() if date else None
