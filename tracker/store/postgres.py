"""A ledger in a PostgreSQL database."""

from sqlalchemy import NullPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from tracker.errors import LedgerError, call, missing_extra, without_passwords
from tracker.store import schema
from tracker.store.chunks import Chunk
from tracker.store.database import WAITING, Database, Link, Notify
from tracker.store.sqlite import APPLICATION_ID

_GUARDS = {"writes_no_change"} | {
    f"{table.name}_{rule}" for table in schema.EVENT_TABLES for rule in ("no_change", "no_backfill")
}
# A writer must see what was committed while it waited, and be durable, whatever the defaults.
_BEGIN_WRITE = f"""BEGIN ISOLATION LEVEL READ COMMITTED;
SELECT pg_try_advisory_xact_lock({APPLICATION_ID}), CASE current_setting('synchronous_commit')
WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END"""
_NOT_ALLOWED = "42501"


class PostgreSQL(Database):
    def __init__(self, typed: str, notify: Notify) -> None:
        super().__init__()
        try:
            url = make_url(typed).set(drivername="postgresql+psycopg")
            # The parser ends a password at its first @, and would show the rest as the host.
            if "@" in f"{url.host}{url.database}{list(url.query)}":
                raise ValueError
        except (ArgumentError, ValueError):
            raise LedgerError(
                "That URL cannot be read. Give postgresql://USER@HOST:PORT/DATABASE, "
                "and write any @ in a password as %40."
            ) from None
        self.notify, self.role = notify, url.username or "ROLE"
        self.label = without_passwords(url.set(drivername="postgresql").render_as_string())
        settings = {"connect_timeout": "4", "client_encoding": "utf8"}
        url = url.set(query=settings | dict(url.query))
        try:
            self.engine = create_engine(
                url,
                poolclass=NullPool,
                use_native_hstore=False,
                isolation_level="AUTOCOMMIT",
                connect_args={"prepare_threshold": None},  # PgBouncer may lose what was prepared
            )
        except ImportError:
            raise missing_extra("postgres", "PostgreSQL") from None
        except ArgumentError:
            raise LedgerError(f"{self.label} names no server. Check its host and port.") from None

    def begin(self, link: Link, write: bool) -> None:
        if not write:
            link.driver.execute("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            return
        results = link.execute(_BEGIN_WRITE)
        results.nextset()
        if not results.fetchone()[0]:
            self.notify(WAITING)
            link.execute(f"SELECT pg_advisory_xact_lock({APPLICATION_ID})")

    def commit(self, link: Link) -> None:
        try:
            link.driver.commit()
        except Exception:
            raise LedgerError(
                f"{self.label} did not confirm the write, which is either whole or absent. "
                f"Look before you try again:{call('events')}"
            ) from None

    def holds_ledger(self, link: Link) -> bool:
        # A table is found anywhere on the search path, but a new one is made in its first schema.
        has_ledger, has_tables = link.driver.execute(
            "SELECT EXISTS (SELECT FROM pg_tables WHERE tablename = 'batch_events' "
            "AND schemaname = ANY (current_schemas(false))), "
            "EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema())"
        ).fetchone()
        if has_tables and not has_ledger:
            raise self.foreign()
        return bool(has_ledger)

    def insert(self, link: Link, table: str, chunk: Chunk) -> None:
        names, rows = ", ".join(f'"{name}"' for name in chunk), [*zip(*chunk.values(), strict=True)]
        if len(rows) == 1:  # COPY would take three round trips
            places = ", ".join(["%s"] * len(chunk))
            link.execute(f"INSERT INTO {table} ({names}) VALUES ({places})", rows[0])
            return
        with link.driver.cursor().copy(f"COPY {table} ({names}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)

    def faults(self, link: Link) -> list[str]:
        enabled = link.driver.execute(
            "SELECT tgname FROM pg_trigger "
            "WHERE tgenabled IN ('O', 'A') AND pg_table_is_visible(tgrelid)"
        )
        lost = sorted(_GUARDS - {name for (name,) in enabled})
        return [f"the guard {name} is missing or disabled" for name in lost]

    def explained(self, error: BaseException) -> LedgerError:
        reason = without_passwords(str(error).strip().partition("\n")[0]).rstrip(".")
        fix = "Check the server and the URL."
        if getattr(error, "sqlstate", None) == _NOT_ALLOWED:
            role = '"' + self.role.replace('"', '""') + '"'
            fix = (
                "Only the ledger's owner can create or upgrade it, which their next write does. "
                "To let you use it, they run:\n"
                f"  GRANT SELECT, INSERT ON writes, lot_events, batch_events TO {role};\n"
                f"  GRANT SELECT ON alembic_version TO {role};"
            )
        return LedgerError(f"Cannot use {self.label}: {reason}. Nothing was stored. {fix}")
