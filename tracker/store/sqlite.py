"""A ledger in one SQLite file, or in memory."""

import itertools
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path, PurePath
from urllib.parse import quote

from sqlalchemy import NullPool, create_engine, event

from tracker.errors import LedgerError, quoted
from tracker.store.chunks import Chunk
from tracker.store.database import WAITING, Database, Link, Notify, migrate

APPLICATION_ID = 0x5345_4544  # "SEED"
_ROWS_A_STATEMENT = 40  # a third quicker than one, and within any SQLite's limit on parameters
_TABLES = {"writes", "lot_events", "batch_events", "alembic_version"}


def file_uri(path: PurePath) -> str:
    """SQLite allows no host in a URI, so a Windows share keeps its two slashes in the path."""
    spelled = path.as_posix()
    return "file://" + quote(os.fsencode(spelled if spelled[0] == "/" else f"/{spelled}"), "/:")


class SQLite(Database):
    def __init__(self, path: Path, notify: Notify) -> None:
        super().__init__()
        self.path, self.notify = path, notify
        self.label = os.fsencode(path).decode(errors="replace")
        self.uri = file_uri(path) + "?mode=rw"  # which never creates a file
        self.engine = create_engine("sqlite://", creator=self._open, poolclass=NullPool)
        # On Ctrl-C SQLAlchemy would drop the connection, and then log every cursor still open.
        event.listen(
            self.engine, "handle_error", lambda error: setattr(error, "is_disconnect", False)
        )

    def _open(self) -> sqlite3.Connection:
        # With a timeout, a large insert would wait for readers in silence each time that its cache
        # filled. With none it carries on in memory, and all waiting is done by `_patiently`.
        driver = sqlite3.connect(
            self.uri, uri=True, isolation_level=None, timeout=0, check_same_thread=False
        )
        try:
            # The rollback journal stays: people copy this file, and a WAL file alone loses rows.
            self._patiently(driver, "PRAGMA synchronous=EXTRA")
            driver.execute("PRAGMA fullfsync=ON")
        except BaseException:
            driver.close()
            raise
        return driver

    def may_exist(self) -> bool:
        with self._file_errors():
            if not self.path.exists():
                return False
            if not self.path.is_file():
                raise LedgerError(f"{self.label} is a folder or a device. Name a ledger file.")
            return True

    def connect(self, write: bool) -> Link:
        if write and not self.may_exist():
            with self._file_errors():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                # Opened by SQLite itself: closing a descriptor of our own would drop its locks.
                sqlite3.connect(self.path).close()
        return super().connect(write)

    @contextmanager
    def _file_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise LedgerError(
                f"Cannot use {self.label}: {error.strerror}. Name another place for the ledger."
            ) from None

    def begin(self, link: Link, write: bool) -> None:
        for statement in ["BEGIN IMMEDIATE"] if write else ["BEGIN", "PRAGMA schema_version"]:
            self._patiently(link.driver, statement)

    def commit(self, link: Link) -> None:
        self._patiently(link.driver, "COMMIT")

    def _patiently(self, driver: sqlite3.Connection, statement: str) -> None:
        """Waits as long as it takes for a lock, and says so after about a second."""
        for tries in itertools.count(1):
            try:
                driver.execute(statement).close()
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                    raise
            if tries == 45:
                self.notify(WAITING)
            time.sleep(min(tries, 50) / 1000)

    def holds_ledger(self, link: Link) -> bool:
        (owner,) = link.driver.execute("PRAGMA application_id").fetchone()
        found = {name for (name,) in link.driver.execute("SELECT name FROM sqlite_master")}
        # A ledger that was restored from a dump has its tables, but has lost its id.
        if owner == APPLICATION_ID or (not owner and found >= _TABLES):
            return True
        if owner or found or self._is_one_byte():
            raise self.foreign()
        return False

    def _is_one_byte(self) -> bool:
        """SQLite takes such a file for an empty database."""
        return self.path.stat().st_size == 1

    def insert(self, link: Link, table: str, chunk: Chunk) -> None:
        cells = tuple(itertools.chain.from_iterable(zip(*chunk.values(), strict=True)))
        step = len(chunk) * _ROWS_A_STATEMENT
        for start in range(0, len(cells), step):
            part = cells[start : start + step]
            link.driver.execute(_insert(table, tuple(chunk), len(part) // len(chunk)), part)

    def faults(self, link: Link) -> list[str]:
        (report,) = link.driver.execute("PRAGMA integrity_check(1)").fetchone()
        found = [] if report == "ok" else [f"SQLite reports {quoted(str(report).splitlines()[-1])}"]
        query = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'"
        with create_engine("sqlite://", poolclass=NullPool).connect() as new_ledger:
            migrate(new_ledger)
            guards = set(map(tuple, new_ledger.exec_driver_sql(query)))
        lost = sorted(name for name, _ in guards - set(link.driver.execute(query)))
        return found + [f"the guard {name} is missing or changed" for name in lost]

    def explained(self, error: BaseException) -> LedgerError:
        code = getattr(error, "sqlite_errorname", "")
        if code == "SQLITE_NOTADB":
            return self.foreign()
        if code == "SQLITE_READONLY_ROLLBACK":
            fix = "a write was cut short. Copy it with its -journal file to a writable folder"
        elif code == "SQLITE_READONLY_DBMOVED":
            fix = "it was moved or deleted while it was open. Open it again"
        elif code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            fix = "it or its folder is read-only or closed to you. Change that, or use a copy"
        elif code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            fix = "the disk is full or failing. Nothing was stored. Make room and try again"
        else:
            return self.damaged(f"SQLite reports {quoted(error)}")
        return LedgerError(f"Cannot use {self.label}: {fix}.")


class InMemory(SQLite):
    """A ledger that lasts as long as this object, which never lets go of its connection."""

    def __init__(self, notify: Notify) -> None:
        super().__init__(Path(":memory:"), notify)
        self.uri = "file::memory:"
        self.keep_open()

    def may_exist(self) -> bool:
        return True

    def _is_one_byte(self) -> bool:
        return False


@lru_cache(256)
def _insert(table: str, columns: tuple[str, ...], rows: int) -> str:
    names, row = ", ".join(f'"{name}"' for name in columns), f"({', '.join('?' * len(columns))})"
    return f"INSERT INTO {table} ({names}) VALUES {', '.join([row] * rows)}"
