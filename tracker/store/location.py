"""From what the user typed to a database."""

import os
import re
from pathlib import Path

from sqlalchemy import make_url

from tracker.errors import LedgerError
from tracker.store.database import Database, Location, Notify
from tracker.store.sqlite import SQLite

# PostgreSQL's other way to name a database, which would make a file of that name.
_CONNECTION_STRING = re.compile(
    r"^\s*(host|hostaddr|port|dbname|user|service|sslmode)\s*=|password="
)


def database_at(location: Location | None, notify: Notify = lambda notice: None) -> Database:
    typed = os.fspath(
        (os.environ.get("TRACKER_DB") or _default()) if location is None else location
    )
    scheme = re.match(r"(\w\w+)(?:\+\w+)?:/", typed)
    if scheme and scheme[1] in ("postgresql", "postgres"):
        from tracker.store.postgres import PostgreSQL

        return PostgreSQL(typed, notify)
    if scheme and scheme[1] == "sqlite" and ":///" in typed:
        typed = make_url(typed).database or ""
    elif scheme or _CONNECTION_STRING.search(typed) or "\0" in typed:
        typed = ""
    if typed.strip() in ("", ":memory:"):
        raise LedgerError(
            "That names no ledger. Give a file's path, or postgresql://USER@HOST/DATABASE."
        )
    return SQLite(Path(os.path.expanduser(typed)).absolute(), notify)  # noqa: PTH111 - never raises


def _default() -> Path:
    import platformdirs

    return platformdirs.user_data_path("tracker", appauthor=False) / "ledger.db"
