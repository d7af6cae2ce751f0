"""One contract for SQLite and PostgreSQL."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from sqlalchemy.exc import DBAPIError
from support import ROOT, answers, counts, every_kind_of_event, sql

from tracker import DamageError, Ledger, LedgerError
from tracker.store import schema

TABLES = ["writes", "lot_events", "batch_events"]


def unguarded(db, *statements):
    """Changes the ledger behind its guards, and puts them back."""
    if "://" in db:
        return sql(db, "SET session_replication_role = replica", *statements)
    guards = sql(db, "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
    return sql(
        db,
        *(f"DROP TRIGGER {name}" for name, _ in guards),
        *statements,
        *(ddl for _, ddl in guards),
    )


def test_every_command_runs(cli, db):
    every_kind_of_event(Ledger(db))
    for line in (
        "history",
        "show",
        "replay",
        "sensitivity",
        "decide",
        "predict --want 5",
        "events",
        "export",
    ):
        assert cli(f"--db {db} {line} rye")
    assert "1 accept, 1 with no target" in cli(f"lots --db {db}")
    assert counts(Ledger(db), "rye") == ["15/20", "26/40", "999999999/1000000000"]
    assert Ledger(db).lot("rye").prior.alpha == 1 / 3


def test_the_database_itself_refuses_to_rewrite(db):
    before = answers(every_kind_of_event(Ledger(db)))
    rewrites = ["DELETE FROM {0}", 'UPDATE {0} SET "write" = 99']
    rewrites.append(
        "TRUNCATE {0}" if "://" in db else "INSERT OR REPLACE INTO {0} SELECT * FROM {0}"
    )
    backfill = f"INSERT INTO batch_events VALUES (1, 1, 9, 'batch_counted', 9, 1, 2{', NULL' * 12})"
    for statement in [backfill, *(each.format(table) for each in rewrites for table in TABLES)]:
        with pytest.raises(DBAPIError, match="append-only"):
            sql(db, statement)
    assert answers(Ledger(db)) == before


@pytest.mark.parametrize(
    "damage, saying",
    [
        (
            "UPDATE batch_events SET successes = 9 WHERE event = 3",
            r"events 2 to 3\) was changed. Events 1 to 1 are",
        ),
        ("DELETE FROM batch_events WHERE event = 2", "has 1 of its 2 events"),
        ("UPDATE batch_events SET event = 105 - event WHERE event IN (2, 3)", "events 2 to 3"),
        ("UPDATE writes SET author = 'bo' WHERE last_event = 1", "No event can be vouched for"),
        ('DELETE FROM writes WHERE "write" = 2', "missing"),
        (
            'DELETE FROM writes WHERE "write" = (SELECT max("write") FROM writes)',
            "belongs to no write",
        ),
    ],
)
def test_verify_names_the_first_damaged_place(db, damage, saying):
    every_kind_of_event(Ledger(db))
    unguarded(db, damage)
    with pytest.raises(DamageError, match=saying):
        Ledger(db).verify()
    with pytest.raises(DamageError):
        Ledger(db).backup("copy.db")
    assert not list(Path().glob("*copy*")) + list(Path().glob(".backup*"))


def test_a_failed_read_leaves_no_lock_behind(ledger):
    unguarded(every_kind_of_event(ledger).location, "UPDATE lot_events SET terms = '{'")
    with pytest.raises(DamageError) as kept:  # as a notebook keeps its last error
        ledger.lots()
    assert Ledger(notify=pytest.fail).new("oak").write and kept.value


def test_verify_finds_a_missing_guard_and_a_backup_restores_it(db):
    before = answers(every_kind_of_event(Ledger(db)))
    sql(db, "DROP TRIGGER batch_events_no_backfill" + " ON batch_events" * ("://" in db))
    with pytest.raises(DamageError, match="guard batch_events_no_backfill"):
        Ledger(db).verify()
    Ledger(db).backup("copy.db")
    assert answers(Ledger("copy.db")) == before


def test_a_ledger_goes_there_and_back_and_overwrites_nothing(ledger, db):
    every_kind_of_event(ledger).import_sheet(
        [("lot", "germinated", "sown"), *[("big", 1, 3)] * 21_000], source="big"
    )
    ledger.backup(db)
    Ledger(db).backup("what? #1 95%.db")
    assert (
        list(Ledger("what? #1 95%.db").events())
        == list(Ledger(db).events())
        == list(ledger.events())
    )
    with pytest.raises(LedgerError, match=r"exists|already"):
        ledger.backup(db)


def test_a_foreign_database_is_left_alone(db):
    sql(db, "CREATE TABLE recipes (name text)")
    with pytest.raises(LedgerError, match="not a tracker ledger"):
        Ledger(db).new("rye")
    with pytest.raises(DBAPIError):
        sql(db, "SELECT * FROM writes")


@pytest.mark.parametrize("content", [b"x", b"not a database\n" * 50])
def test_a_text_file_or_a_folder_is_left_alone(cli, content):
    Path("notes.txt").write_bytes(content)
    assert "not a tracker ledger" in cli.refusal("--db notes.txt new rye")
    assert Path("notes.txt").read_bytes() == content
    assert "folder" in cli.refusal("--db . new rye")
    assert "names no ledger" in cli.refusal("--db '' new rye")


def test_a_ledger_from_a_newer_release_is_left_alone(cli, db):
    Ledger(db).new("rye")
    sql(db, "UPDATE alembic_version SET version_num = '9999'")
    for line in ("lots", "log rye 1/2"):
        assert "upgrade tracker" in cli.refusal(f"--db {db} {line}")
    assert sql(db, "SELECT count(*) FROM writes") == [(1,)]


def test_alembic_upgrade_head_makes_the_format_that_the_code_expects(db):
    subprocess.run(
        [sys.executable, "-m", "alembic", "upgrade", "head"],
        cwd=ROOT,
        env=os.environ | {"TRACKER_DB": db},
        check=True,
    )
    assert sql(db, "SELECT * FROM alembic_version") == [(schema.REVISION,)]
    assert Ledger(db).log("rye", "1/2").write == 1


def test_the_hash_is_as_the_manual_describes_it(ledger):
    ledger.log("rye", *["1/2"] * 10_001, note="é\n.")
    digest = hashlib.sha256()
    for table in ("lot_events", "batch_events", "writes"):
        rows = sql(ledger.location, f"SELECT * FROM {table}")
        for part in filter(None, (rows[:10_000], rows[10_000:])):
            columns = zip(part[0]._fields, zip(*part, strict=True), strict=True)
            block = {name: cells for name, cells in columns if any(cells) and name != "hash"}
            digest.update(
                json.dumps(
                    block, sort_keys=True, ensure_ascii=False, separators=(",", ":")
                ).encode()
            )
    assert ledger.verify().hash == digest.hexdigest()


def test_a_write_is_synced_in_full_and_leaves_one_whole_file(ledger):
    with ledger._database.transaction(write=True) as link:
        pragmas = ("synchronous", "fullfsync", "journal_mode")
        assert [link.driver.execute(f"PRAGMA {p}").fetchone()[0] for p in pragmas] == [
            3,
            1,
            "delete",
        ]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://lab:s3cret@{}/seeds",
        "postgres://lab@{}/seeds?password=s3cret",
        "postgresql://lab:s3@cret@{}/seeds",
    ],
)
def test_an_unreachable_server_is_one_quick_line_with_no_password(cli, url):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        started, url = time.monotonic(), url.format(f"127.0.0.1:{unused.getsockname()[1]}")
        told = cli.refusal(f"--db {url} lots")
    assert time.monotonic() - started < 10 and len(told.splitlines()) == 1
    assert "cret" not in told + cli.refusal(f"lots {url}")
