"""Verifying a ledger against its hashes, and making a verified copy."""

import itertools
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any

from sqlalchemy import TableClause

from tracker.errors import DamageError, LedgerError, call, option, plural
from tracker.model.events import Write
from tracker.model.table import Table
from tracker.result import Result
from tracker.store import schema
from tracker.store.chunks import CHUNK, Chunk, Seal, as_stored
from tracker.store.database import Database
from tracker.store.journal import Journal
from tracker.store.sqlite import SQLite


@dataclass(frozen=True)
class Verified(Result):
    ledger: str
    events: int
    hash: str | None  # of the newest write, and so of all before it

    @property
    def rows(self) -> Table:
        return Table.of([self.data()])


def verify(journal: Journal) -> Verified:
    database, head, fault = journal.database, None, None
    try:
        for head in _sound_writes(journal):  # noqa: B007
            pass
    except _Mismatch as mismatch:
        fault = str(mismatch)
    except Exception as error:  # a damaged page can fail in any way, even in the driver
        if not isinstance(database, SQLite):
            raise
        cause = getattr(error, "orig", error)
        fault = f"the events from {head.last_event + 1 if head else 1} on cannot be read ({cause})"
    sound = head.last_event if head else 0
    if fault:
        trust = f"Events 1 to {sound:,} are as written ({option('as_of', sound)} reads them)"
        raise database.damaged(f"{fault}. {trust if sound else 'No event can be vouched for'}")
    if faults := database.faults(journal.connected):
        raise DamageError(
            f"The ledger {database.label} is damaged: {'; '.join(faults)}. Its "
            f"{plural(sound, 'event')} are as written. Move them to a sound ledger with:"
            + call("backup", "NEW.db")
        )
    return Verified(database.label, sound, head.hash if head else None)


class _Mismatch(Exception):
    pass


def _sound_writes(journal: Journal) -> Iterator[Write]:
    tables = [_hashed_chunks(journal, table) for table in schema.EVENT_TABLES]
    waiting = [next(each, None) for each in tables]  # each table's next chunk
    previous_hash, last_event = "", 0
    for row in journal.all_rows(schema.writes):
        write, seal, found = Write(*row), Seal(previous_hash), 0
        for place, each in enumerate(tables):
            while (chunk := waiting[place]) and chunk["write"][0] == write.write:
                seal.add(chunk)
                found += len(chunk["write"])
                waiting[place] = next(each, None)
        if seal.close(write) != write.hash:
            raise _Mismatch(_what_differs(write, last_event + 1, found))
        previous_hash, last_event = write.hash, write.last_event
        yield write
    if stray := [chunk["event"][0] for chunk in waiting if chunk]:
        raise _Mismatch(f"event {stray[0]} belongs to no write")


def _what_differs(write: Write, first: int, found: int) -> str:
    if write.first_event != first:
        return f"the record of the write at event {first} is missing or changed"
    expected = write.last_event - first + 1
    place = f"event {first}" if expected == 1 else f"events {first} to {write.last_event}"
    what = (
        "was changed" if found == expected else f"has {found:,} of its {plural(expected, 'event')}"
    )
    return f"the {write.command} of {write.recorded} ({place}) {what}"


def _hashed_chunks(journal: Journal, table: TableClause) -> Iterator[Chunk]:
    """A table's rows in the chunks in which they were hashed."""
    rows = journal.all_rows(table)
    for _, run in itertools.groupby(rows, itemgetter(table.c.keys().index("write"))):
        yield from _chunks(table, run)


def _chunks(table: TableClause, rows: Iterator[tuple[Any, ...]]) -> Iterator[Chunk]:
    while chunk := list(itertools.islice(rows, CHUNK)):
        yield as_stored(dict(zip(table.c.keys(), zip(*chunk, strict=True), strict=True)))


def back_up(source: Journal, target: Database) -> Verified:
    if not isinstance(target, SQLite):
        return _copy_events(source, target)
    try:
        _check_is_vacant(target)
        target.path.parent.mkdir(parents=True, exist_ok=True)
        # Built aside and moved into place, so that a backup under its name is always whole.
        with tempfile.TemporaryDirectory(".partial", ".backup-", target.path.parent) as folder:
            draft = SQLite(Path(folder, "copy.db"), target.notify)
            draft.label = target.label
            verified = _copy_file(source, draft) or _copy_events(source, draft)
            _check_is_vacant(target)
            draft.path.replace(target.path)
        if os.name == "posix":  # the new name is durable only once its folder is synced
            descriptor = os.open(target.path.parent, os.O_RDONLY)
            os.fsync(descriptor)
            os.close(descriptor)
        return verified
    except (OSError, sqlite3.OperationalError) as error:
        reason = getattr(error, "strerror", None) or error
        raise LedgerError(f"Cannot write {target.label}: {reason}. Name another place.") from None


def _check_is_vacant(target: SQLite) -> None:
    if target.may_exist() and target.path.stat().st_size:
        raise LedgerError(
            f"{target.label} exists, and a backup overwrites nothing. Name a new file."
        )
    if Path(f"{target.path}-journal").exists():
        raise LedgerError(
            f"{target.label}-journal would be applied to the copy. Name another file."
        )


def _copy_file(source: Journal, target: SQLite) -> Verified | None:
    """SQLite's own page copy. None if that does not give a sound ledger."""
    if not isinstance(source.database, SQLite):
        return None
    with closing(sqlite3.connect(target.path)) as copy:
        source.connected.driver.backup(copy)
    try:
        with target.transaction(write=False) as copied:
            return verify(Journal(target, copied))
    except DamageError:
        target.path.unlink()
        return None


def _copy_events(source: Journal, target: Database) -> Verified:
    """Rebuilds the ledger event by event, under new guards and indexes."""
    with target.transaction(write=True) as copy:
        if Journal(target, copy).head().write:
            raise LedgerError(f"{target.label} holds a ledger already. Name an empty database.")
        try:
            for table in (*schema.EVENT_TABLES, schema.writes):
                for chunk in _chunks(table, source.all_rows(table)):
                    target.insert(copy, table.name, chunk)
            return verify(Journal(target, copy))
        except Exception:
            verify(source)  # if the fault is in the source, name it there
            raise
