"""A ledger that a release stored opens whole, verifies and takes new writes."""

import json
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from sqlalchemy import Engine, event
from support import RETRY, ROOT, answers, counts, import_the_sheet, sql

from tracker import Ledger
from tracker.model.columns import BATCH_EVENT_TYPES
from tracker.model.events import LOT_EVENT_TYPES
from tracker.store import schema

FIXTURES = Path(__file__).parent / "fixtures"


def expected(format):
    return json.loads((FIXTURES / f"format-{format}.json").read_text("utf-8"))


def stored(format, db):
    """A fixture's rows, in a database that has had only that format's migrations."""
    if "://" not in db:
        return shutil.copy(FIXTURES / f"format-{format}.db", db)
    from alembic import command, config

    from tracker.store.location import database_at

    database = database_at(db)
    with database.transaction(write=True, migrating=False) as link:
        settings = config.Config(attributes={"connection": link.connection})
        settings.set_main_option("script_location", str(ROOT / "migrations"))
        command.upgrade(settings, format)
        for table in ("lot_events", "batch_events", "writes"):
            rows = sql(str(FIXTURES / f"format-{format}.db"), f"SELECT * FROM {table}")
            database.insert(
                link, table, dict(zip(rows[0]._fields, zip(*rows, strict=True), strict=True))
            )
    return db


@pytest.mark.parametrize("format", schema.LACKING)
def test_a_ledger_of_any_format_gives_the_same_answers(cli, db, format):
    old, then = Ledger(stored(format, db)), expected(format)
    assert {e["type"] for e in then["events"]} == {
        *LOT_EVENT_TYPES.values(),
        *BATCH_EVENT_TYPES.values(),
    }
    assert answers(old) == then == answers(Ledger(old.backup("copy.db").ledger))
    assert sql(db, "SELECT * FROM alembic_version") == [(format,)]  # reading upgrades nothing

    assert "nothing was added" in cli(f"{RETRY} --db {db}")
    assert old.import_sheet(FIXTURES / f"format-{format}.csv").added == 0
    assert import_the_sheet(old, source="rows 1" if format == "0001" else None).unchanged == 3
    old.log("rye", "82/100", rest="hard=8", sown_on="2026-01-01")
    assert counts(old, "rye", credit="hard")[-1] == "90/100"
    assert sql(db, "SELECT * FROM alembic_version") == [(schema.REVISION,)]
    assert answers(old)["events"][:-1] == then["events"]
    assert (then["hash"],) in sql(db, "SELECT hash FROM writes")


def test_a_sheet_from_the_first_format_is_known_by_each_of_its_names(cli):
    """It has week.csv, its longer copy later.csv, dates.csv, weeks.csv and a tab of a book."""
    old = Ledger(shutil.copy(FIXTURES / "format-0001-sheets.db", "old.db"))
    before = answers(old)["events"]
    for name in ("week.csv", "later.csv"):
        Path(name).write_text("lot,germinated,sown\nrye,41,50\nrye,44,50\nrye,39,50\nrye,41,50\n")
        assert old.import_sheet(name).unchanged == 4
    # Both of these raise questions now, but not about rows that have been imported.
    Path("dates.csv").write_text(
        "lot,date,germinated,sown\n" + "".join(f"oat,2026-03-0{d},4{d},50\n" for d in "159")
    )
    assert old.import_sheet("dates.csv").unchanged == 3
    Path("book.csv").write_text(
        "lot,tray,date,germinated\nfir,A,2026-01-10,4\nfir,A,2026-10-10,3\n"
    )
    assert old.import_sheet("book.csv", partial=True, sown=10).unchanged == 1
    assert old.import_sheet("book.csv").unchanged == 1
    assert answers(old)["events"] == before


def test_an_update_turns_the_first_formats_weeks_into_days():
    old = Ledger(shutil.copy(FIXTURES / "format-0001-sheets.db", "old.db"))
    Path("weeks.csv").write_text("lot,week1,week2\nyew,4,8\n")
    assert old.import_sheet(
        "weeks.csv", germinated="week1..week2", cumulative=True, sown=10
    ).unchanged
    assert old.import_sheet("weeks.csv", update=True).corrected == 1
    assert (old.speed("yew").trays[0]["t50"], counts(old, "yew")) == (7, ["8/10"])


def upgrade_and_die(db, statements):
    left = iter(range(statements, -1, -1))

    @event.listens_for(Engine, "after_cursor_execute")
    def die(connection, cursor, statement, *_):
        if statement.startswith(("ALTER", "UPDATE")) and not next(left):
            os.kill(os.getpid(), signal.SIGKILL)

    Ledger(db).log("rye", "1/2")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX processes")
@pytest.mark.parametrize("statements", [0, 7])
def test_an_upgrade_that_is_killed_changes_nothing(db, processes, statements):
    child = processes.Process(target=upgrade_and_die, args=(stored("0001", db), statements))
    child.start()
    child.join()
    assert child.exitcode == -signal.SIGKILL
    assert answers(Ledger(db)) == expected("0001")
    assert len(sql(db, "SELECT * FROM batch_events")[0]) == 13
    assert Ledger(db).log("rye", "1/2").write
