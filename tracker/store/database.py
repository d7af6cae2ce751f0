"""Transactions on a ledger, whichever database holds it.

The driver is left in autocommit, and each transaction is begun here in plain SQL. That lets it
take the write lock at once, and hold a migration.
"""

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from tracker.errors import DamageError, LedgerError
from tracker.store import schema
from tracker.store.chunks import Chunk

Location = str | os.PathLike[str]
Notify = Callable[[str], None]
WAITING = "Waiting for another command to finish with the ledger..."
_MIGRATING = threading.Lock()  # Alembic keeps its context in module globals


class Link:
    """An open connection: SQLAlchemy's for queries, and the driver's own for the hot path."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.driver = cast(Any, connection.connection.driver_connection)
        self.execute = self.driver.cursor().execute  # for what every write runs, on one cursor
        self.revision: str | None = None  # None while there is no ledger
        self.cursors = ExitStack()  # one left half read would keep its lock


class Database(ABC):
    label: str  # safe to show: it holds no password
    engine: Engine
    notify: Notify

    def __init__(self) -> None:
        self.turn = threading.RLock()  # threads take turns at a connection that is kept
        self.open_streams = 0  # how many `with` blocks want the connection kept open
        self._kept: Link | None = None

    def keep_open(self) -> None:
        with self.turn:
            self.open_streams += 1

    def let_go(self) -> None:
        with self.turn:
            self.open_streams -= 1
            if self._kept and not self.open_streams:
                self._close(self._kept)

    @contextmanager
    def transaction(self, write: bool, migrating: bool = True) -> Iterator[Link]:
        """One consistent view of the ledger. A write holds the lock, and is committed whole.

        A write also creates or upgrades the ledger, in the same transaction.
        """
        link, is_kept = None, self._take_turn()
        try:
            link = (is_kept and self._kept) or self.connect(write)
            if is_kept:
                self._kept = link
            self.begin(link, write)
            link.revision = self._revision(link)
            if write and migrating and link.revision != schema.REVISION:
                migrate(link.connection)
                link.revision = schema.REVISION
            yield link
            link.cursors.close()
            self.commit(link) if write else link.driver.rollback()
        except BaseException as error:
            if link:
                self._roll_back(link)
            if isinstance(error, DBAPIError | self.engine.dialect.loaded_dbapi.Error):
                raise self.explained(getattr(error, "orig", error)) from None
            if isinstance(error, UnicodeDecodeError):  # the driver, quoting a damaged schema
                raise self.damaged("it holds bytes that are not text") from None
            raise
        finally:
            if is_kept:
                self.turn.release()
            elif link:
                self._close(link)

    def _take_turn(self) -> bool:
        """Waits for the kept connection. False if none is kept, which may change while it waits."""
        self.turn.acquire()
        if self.open_streams:
            return True
        self.turn.release()
        return False

    def _roll_back(self, link: Link) -> None:
        link.revision = None  # the ledger itself may have been made in this transaction
        try:
            link.cursors.close()
            link.driver.rollback()
        except Exception:  # the connection is lost, so the next call makes another
            link.connection.invalidate()
            self._close(link)

    def _close(self, link: Link) -> None:
        self._kept = None if link is self._kept else self._kept
        with suppress(DBAPIError):
            link.connection.close()

    def _revision(self, link: Link) -> str | None:
        if link.revision is None and not self.holds_ledger(link):
            return None
        found = link.execute("SELECT version_num FROM alembic_version").fetchall()
        if len(found) != 1:
            raise self.damaged("its format version is missing")
        if (revision := str(found[0][0])) not in schema.LACKING:
            raise LedgerError(
                f"{self.label} was written by a newer release (format {revision!r}), and was left "
                "as it is. Please upgrade tracker."
            )
        return revision

    def damaged(self, cause: str) -> DamageError:
        return DamageError(
            f"The ledger {self.label} is damaged: {cause}. Keep it as it is, and restore a backup."
        )

    def foreign(self) -> LedgerError:
        return LedgerError(
            f"{self.label} is not a tracker ledger, and was left as it is. "
            "Name a ledger, a new file or an empty database."
        )

    def may_exist(self) -> bool:
        return True

    def connect(self, write: bool) -> Link:
        return Link(self.engine.connect())

    @abstractmethod
    def begin(self, link: Link, write: bool) -> None: ...

    @abstractmethod
    def commit(self, link: Link) -> None: ...

    @abstractmethod
    def holds_ledger(self, link: Link) -> bool:
        """False for an empty database. Raises for someone else's."""

    @abstractmethod
    def insert(self, link: Link, table: str, chunk: Chunk) -> None: ...

    @abstractmethod
    def faults(self, link: Link) -> list[str]:
        """What is wrong with the database around the events, its guards included."""

    @abstractmethod
    def explained(self, error: BaseException) -> LedgerError: ...


def _migrations() -> str:
    package = Path(__file__).parents[1]
    installed = package / "_migrations"
    return str(installed if installed.exists() else package.parent / "migrations")


def migrate(connection: Connection) -> None:
    with _MIGRATING:
        from alembic import command, config

        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", _migrations().replace("%", "%%"))
        command.upgrade(settings, "head")
