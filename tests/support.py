import datetime as dt
import sys
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine

from tracker import InputError

ROOT = Path(__file__).parents[1]
TRACKER = [sys.executable, "-m", "tracker"]
PLAIN = "lot,germinated,sown\n"
THREE = PLAIN + "rye,41,50\nrye,44,50\nrye,39,50\n"
DATED = "lot,date,tray,germinated,sown\n"
RETRY = "log rye 14/20 12/20 --on 2026-03-03 --note 'Jalapeño 種子' --id key-1"


def counts(ledger, lot, **view):
    steps = ledger.lot(lot, **view).history().steps
    return [f"{step['successes']}/{step['trials']}" for step in steps][1:]


def totals(ledger):
    rows = ledger.lots() if ledger.names() else []
    return {row["lot"]: (row["successes"], row["trials"]) for row in rows if row["trials"]}


def refused(saying):
    return pytest.raises(InputError, match=saying)


def asked(ledger, file, **options):
    """The keywords of each answer to the question that an import must raise."""
    with pytest.raises(InputError) as refusal:
        ledger.import_sheet(file, **options)
    assert "--" not in str(refusal.value)
    return [choice.options for choice in refusal.value.choices]


def saved(text, name="sheet.csv", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def sql(db, *statements):
    """Runs statements as another program would, and gives the last one's rows."""
    url = db.replace("postgresql:", "postgresql+psycopg:") if "://" in db else f"sqlite:///{db}"
    with create_engine(url, poolclass=NullPool).begin() as connection:
        for statement in statements:
            result = connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


def every_kind_of_event(ledger):
    ledger.new("rye", prior="flat", above=0.6, rivals=["bench:2,20", "standard"], note="north")
    ledger.log("rye", "14/20", "12/20", on="2026-03-03", note="Jalapeño 種子", id="key-1")
    ledger.log("rye", "21/40", tray="A", open=True, on="2026-03-03")
    ledger.amend("rye", "A", "12/40")
    ledger.log("rye", "26/40", tray="A", on="2026-03-06")
    ledger.amend("rye", 1, "15/20", why="miscount")
    ledger.void("rye", 2, why="dried out")
    ledger.log("rye", "1/2", on="2026-03-06")
    ledger.undo()
    ledger.log("rye", "999999999/1000000000", on="2026-03-06")
    ledger.set("rye", prior=(1 / 3, 0.07))
    ledger.log("oat", "5/9", tray="B", open=True, on="2026-03-03")
    import_the_sheet(ledger)
    return ledger


def import_the_sheet(ledger, source=None):
    sheet = [("lot", "date", "tray", "D7", "D14", "sown"), ("oat", "2026-03-03", "B", 5, None, 9)]
    sheet += [("rye", "2026-03-03", None, 9, 14, 20), ("oat", None, None, 3, 7, 9)]
    return ledger.import_sheet(
        sheet, germinated="D7..D14", cumulative=True, open=True, skip_known=True, source=source
    )


def ago(years):
    return dt.date.today() - dt.timedelta(round(365.25 * years))


def dated_lot(ledger, name, tests, **terms):
    """A lot from pairs of the years since a test and its counts."""
    ledger.new(name, **terms)
    for years, batches in tests:
        ledger.log(name, *batches.split(), on=ago(years))
    return ledger.lot(name)


def said(result):
    """A page on one line, so that a test need not know where it wraps."""
    return " ".join(str(result).split())


def answers(ledger):
    lots = {
        name: list(ledger.lot(name).history().steps.only("batch", "alpha", "beta"))
        for name in ledger.names()
    }
    events = list(
        ledger.events().rows.only("event", "recorded", "by", "lot", "type", "successes", "note")
    )
    return {"lots": lots, "events": events, "hash": ledger.verify().hash}
