"""Runs the migrations in the caller's transaction, or for `alembic` in one of its own."""

from alembic import context
from sqlalchemy import Connection

from tracker.errors import TrackerError
from tracker.store.location import database_at


def run(connection: Connection) -> None:
    context.configure(connection=connection, transactional_ddl=True)
    context.run_migrations()


if lent := context.config.attributes.get("connection"):
    run(lent)
else:
    named = context.get_x_argument(as_dictionary=True).get("db")
    try:
        database = database_at(named or context.config.get_main_option("sqlalchemy.url"))
        with database.transaction(write=True, migrating=False) as link:
            run(link.connection)
    except TrackerError as error:
        raise SystemExit(str(error)) from None
