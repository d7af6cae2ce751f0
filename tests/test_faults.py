"""Faults, really injected. `pytest tests/test_faults.py --full` injects them all."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from support import RETRY, ROOT, TRACKER, counts, every_kind_of_event, sql, totals

from tracker import Ledger, LedgerError, TrackerError
from tracker.store import schema

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX processes")
SHEET = [("lot", "germinated", "sown"), *[("oat", 1, 3)] * 3000]


@pytest.fixture
def full(request):
    return request.config.getoption("--full")


def work_at_the_bench(db, user, rounds):
    ledger = Ledger(db, user=user)
    for turn in range(rounds):
        batch = ledger.log("rye", "1/3", note=f"{user} {turn}").events[-1]["batch"]
        ledger.amend("rye", batch, "2/3")
        assert "2/3" in counts(ledger, "rye")


def test_sixteen_processes_lose_nothing_from_the_first_write_on(db, processes, full):
    users, rounds = [f"user-{number}" for number in range(16)], 20 if full else 2
    with ProcessPoolExecutor(16, processes) as pool:
        list(pool.map(work_at_the_bench, [db] * 16, users, [rounds] * 16))
    steps = list(Ledger(db).lot("rye").history())[1:]
    assert [step["batch"] for step in steps] == list(range(1, 16 * rounds + 1))
    assert {step["note"] for step in steps} == {
        f"{u} {turn}" for u in users for turn in range(rounds)
    }
    assert all(step["successes"] == 2 for step in steps)
    assert Ledger(db).verify().events == 1 + 32 * rounds


def test_a_command_that_meets_a_long_import_waits_with_a_notice(db):
    Ledger(db).new("rye")
    waiting = threading.Event()
    other = threading.Thread(
        target=Ledger(db, notify=lambda _: waiting.set()).log, args=("rye", "1/2")
    )

    def hold_the_lock(stage):
        if stage.startswith("Storing"):
            other.start()
            assert waiting.wait(20)

    Ledger(db).import_sheet(SHEET, progress=hold_the_lock)
    other.join()
    assert totals(Ledger(db)) == {"oat": (3000, 9000), "rye": (1, 2)}


def job(kind, db, place, told):
    told.send("begun")
    if kind == "log":
        Ledger(db).log("oat", *["1/3"] * 3000)
    elif kind == "import":
        Ledger(db).import_sheet(SHEET, source=place, new=True)
    elif kind == "backup":
        Ledger(db).backup(place)
    else:
        Ledger(place).import_sheet(SHEET)  # the first write, and so the migration
    told.send("done")


@pytest.mark.parametrize("kind", ["log", "import", "backup", "migration"])
def test_a_write_that_is_killed_is_whole_or_absent(new_db, processes, full, kind):
    db, chance, length = new_db(), random.Random(kind), None
    Ledger(db).import_sheet(SHEET)
    for _ in range(1 + (125 if full else 3)):
        before, place = (
            totals(Ledger(db)),
            new_db() if kind in ("backup", "migration") else str(chance.random()),
        )
        hears, tells = processes.Pipe(duplex=False)
        child = processes.Process(target=job, args=(kind, db, place, tells))
        child.start()
        hears.recv()
        started = time.monotonic()
        acknowledged = hears.poll(chance.uniform(0, length) if length else 60)
        assert acknowledged or length, "the job must finish when it is left alone"
        length = length or time.monotonic() - started  # the first run is only timed
        child.kill()
        child.join()
        target, whole, absent = Ledger(place), before, {}
        if kind in ("log", "import"):
            target, absent = Ledger(db), before
            whole = {"oat": (before["oat"][0] + 3000, before["oat"][1] + 9000)}
        target.new(f"next {chance.random()}")  # it takes the lock, so the killed write has ended
        assert totals(target) in ([whole] if acknowledged else [whole, absent])
        assert target.verify().events


def fill_the_disk(db):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (Path(db).stat().st_size + 8192,) * 2)
    Ledger(db).import_sheet(SHEET)


def test_a_full_disk_stores_nothing(meridian, processes):
    with (
        ProcessPoolExecutor(1, processes) as pool,
        pytest.raises(LedgerError, match="disk is full"),
    ):
        pool.submit(fill_the_disk, meridian.location).result()
    assert meridian.verify().events == 3


def use_without_rights(db):
    ledger = Ledger(db)
    counts(every_kind_of_event(Ledger(":memory:")), "rye")  # loads what it needs, while it may
    if os.geteuid() == 0:
        os.setuid(65534)
    with pytest.raises(LedgerError, match="read-only"):
        ledger.log("rye", "1/2")
    return counts(ledger, "rye")


@pytest.mark.parametrize("file_mode, folder_mode", [(0o444, 0o777), (0o666, 0o555)])
@pytest.mark.parametrize("format", schema.LACKING)
def test_a_read_only_ledger_can_still_be_read(processes, format, file_mode, folder_mode):
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, processes) as pool:
        db = Path(shutil.copy(ROOT / f"tests/fixtures/format-{format}.db", folder))
        db.chmod(file_mode)
        db.parent.chmod(folder_mode)
        assert pool.submit(use_without_rights, db).result()[:2] == ["15/20", "26/40"]


def test_a_closed_pipe_is_no_error(meridian):
    reads, writes = os.pipe()
    os.close(reads)
    for line in (["log", "lot-meridian", "1/2"], ["export"]):
        done = subprocess.run([*TRACKER, *line], stdout=writes, stderr=subprocess.PIPE)
        assert (done.returncode, done.stderr) == (0, b"")
    os.close(writes)
    subprocess.run(
        [*TRACKER, "log", "lot-meridian", "1/3"], preexec_fn=lambda: os.close(1), check=True
    )
    assert counts(meridian, "lot-meridian")[-2:] == ["1/2", "1/3"]


def test_a_closed_pipe_as_windows_reports_it_is_no_error(meridian):
    script = (
        "import errno, click; from tracker.cli import main\n"
        "def closed(*_, **__): raise OSError(errno.EINVAL, 'Invalid argument')\n"
        "click.echo = closed; main()"
    )
    assert subprocess.run([sys.executable, "-c", script, "lots"]).returncode == 0


def test_a_server_that_goes_away_in_mid_write_stores_nothing(new_postgres):
    ledger = Ledger(db := new_postgres())
    ledger.new("rye")

    def cut_off(stage):
        if stage.startswith("Storing"):
            others = "datname = current_database() AND pid <> pg_backend_pid()"
            sql(db, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}")

    with pytest.raises(LedgerError, match="Nothing was stored"):
        ledger.import_sheet(SHEET, progress=cut_off)
    assert ledger.verify().events == 1


def test_any_damage_is_reported_or_changes_no_answer(cli, ledger, full):
    def answers():
        lines = (
            "events",
            "lots",
            "history rye",
            "sensitivity rye",
            RETRY,
        )
        return [cli.run(line).output for line in lines]

    path = Path(every_kind_of_event(ledger).location)
    sound, expected, chance, reported = path.read_bytes(), answers(), random.Random(1), 0
    used = [place for place, byte in enumerate(sound) if byte]
    for _ in range(1000 if full else 60):
        damaged = bytearray(sound)
        if chance.random() < 0.1:
            del damaged[chance.randrange(len(sound)) :]
        else:
            damaged[chance.choice(chance.choice([used, used, range(len(sound))]))] ^= (
                chance.randrange(1, 256)
            )
        path.write_bytes(damaged)
        try:
            ledger.verify()
        except TrackerError:
            reported += 1
            answers()  # may be wrong or refused, but never a traceback
        else:
            assert answers() == expected
    assert reported > 20
