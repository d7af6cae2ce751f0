"""A ledger that is kept open, shared between threads, or held in memory."""

import importlib
import inspect
import pkgutil
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from support import answers, counts, every_kind_of_event, refused, totals

import tracker
from tracker import Beta, Ledger, LedgerError
from tracker.store.journal import Journal
from tracker.store.sqlite import file_uri


def test_a_stream_sees_every_kind_of_write_by_others(db):
    other = Ledger(db, user="bo")
    with Ledger(db) as stream:
        stream.log("rye", "pass", "fail")
        for write, expected in [
            (lambda: other.log("rye", "3/4"), (7, 4)),
            (lambda: other.void("rye", 2), (8, 3)),
            (lambda: other.undo(), (9, 4)),
            (lambda: other.set("rye", prior="flat"), (9, 3)),
            (lambda: other.import_sheet([{"lot": "rye", "germinated": 2, "sown": 7}]), (12, 8)),
            (lambda: other.log("barley", "1/2"), (13, 8)),
            (lambda: stream.log("RYE", "0/1"), (14, 9)),
        ]:
            write()
            assert (
                stream.log("rye", "pass").posterior == Beta(*expected) == other.lot("rye").posterior
            )
        other.set("rye", name="secale")
        assert stream.log("rye", "pass").posterior == Beta(3, 2)


def test_a_stream_folds_a_lot_once_and_a_late_receipt_tells_of_its_own_write(meridian, monkeypatch):
    folds, fold = [], Journal.fold
    monkeypatch.setattr(Journal, "fold", lambda *given: folds.append(1) or fold(*given))
    with meridian as stream:
        receipts = [stream.log("lot-meridian", (y, 5)) for y in range(4)]
    assert len(folds) == 1
    for receipt, batches, successes in zip(
        receipts[::-1], (6, 5, 4, 3), (32, 29, 27, 26), strict=True
    ):
        assert (len(receipt.standing.batches), receipt.standing.successes) == (batches, successes)
        assert [event["batch"] for event in receipt.events] == [batches]


def test_a_refusal_leaves_a_stream_usable_and_the_ledger_unlocked(db):
    with Ledger(db) as stream:
        with refused("no lot"):
            stream.void("rye", 1)
        stream.log("rye", "1/2")
        with refused("more germinated"):
            stream.log("rye", "1/2", "3/2")
        Ledger(db, notify=pytest.fail).log("rye", "1/3")
        assert stream.log("rye", "1/4").posterior == Beta(5, 8)


def test_a_stream_notices_that_a_backup_was_copied_over_its_file(ledger):
    ledger.log("rye", "1/2")
    ledger.backup("copy.db")
    for _ in range(2):
        Ledger("copy.db").log("rye", "5/5")
    with ledger:
        ledger.log("rye", "0/9")
        shutil.copyfile("copy.db", ledger.location)
        assert ledger.log("rye", "1/1").posterior == Beta(14, 3)


@pytest.mark.parametrize("location", [":memory:", "shared.db"])
def test_threads_may_share_one_stream(location):
    with Ledger(location) as ledger, ThreadPoolExecutor(4) as pool:
        receipts = list(pool.map(lambda _: ledger.log("rye", "1/3"), range(60)))
        assert sorted(receipt.posterior.alpha for receipt in receipts) == list(range(3, 63))
        assert ledger.verify().events == 61


def test_threads_create_and_verify_ledgers_of_their_own():
    def work(number):
        (ledger := Ledger(f"{number}.db")).log("rye", "4/5")
        return {ledger.verify().events for _ in range(3)}

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [{2}] * 8


def test_a_ledger_in_memory_lasts_as_long_as_its_object_and_can_be_saved(cli):
    with (ledger := Ledger(":memory:")):
        every_kind_of_event(ledger)
    assert answers(Ledger(ledger.backup("saved.db").ledger)) == answers(ledger)
    assert Ledger(":memory:").names() == [] and not Path(":memory:").exists()
    assert "would be lost" in cli.refusal("--db :memory: log rye 1/2")


def test_a_large_import_behind_a_reader_says_that_it_waits(meridian):
    waiting = threading.Event()
    rows = [("lot", "germinated", "sown", "note"), *[("oat", 1, 3, "x" * 2000)] * 3000]
    importer = threading.Thread(
        target=Ledger(notify=lambda _: waiting.set()).import_sheet, args=[rows]
    )
    with closing(sqlite3.connect(meridian.location, isolation_level=None)) as reader:
        reader.executescript("BEGIN; SELECT * FROM writes")
        importer.start()
        assert waiting.wait(20)
    importer.join()
    assert totals(meridian)["oat"] == (3000, 9000)


def test_a_ledger_restored_from_a_dump_is_a_ledger(ledger):
    with closing(sqlite3.connect(every_kind_of_event(ledger).location)) as source:
        dump = "\n".join(source.iterdump())
    with closing(sqlite3.connect("restored.db")) as restored:
        restored.executescript(dump)
    assert answers(Ledger("restored.db")) == answers(ledger)
    Ledger("restored.db").log("rye", "1/2")
    assert counts(Ledger("restored.db"), "rye")[-1] == "1/2"


@pytest.mark.parametrize("typed", ["host=lab dbname=seeds", "dbname=seeds", "service=lab"])
def test_a_connection_string_makes_no_file(typed):
    with pytest.raises(LedgerError, match="postgresql://"):
        Ledger(typed).new("rye")
    assert not list(Path().iterdir())


def test_a_windows_path_has_no_host_in_its_uri():
    assert (
        file_uri(PureWindowsPath(r"\\server\lab\seeds #1.db"))
        == "file:////server/lab/seeds%20%231.db"
    )
    assert file_uri(PureWindowsPath(r"C:\lab\seeds.db")) == "file:///C:/lab/seeds.db"


def test_every_result_type_can_be_imported_from_the_package():
    for package in ("analysis", "sheets", "store"):
        for module in pkgutil.iter_modules([str(Path(tracker.__file__).parent / package)]):
            importlib.import_module(f"tracker.{package}.{module.name}")
    results = tracker.Result.__subclasses__()
    assert len(results) > 15 and [getattr(tracker, each.__name__) for each in results] == results


@pytest.mark.parametrize("verb", ["new", "log", "amend", "void", "set", "undo", "import"])
def test_a_method_names_each_option_of_its_command(verb):
    from tracker.cli.app import tracker as group

    method = inspect.signature(getattr(Ledger, verb.replace("import", "import_sheet"))).parameters
    options = {each.name for each in group.commands[verb].params} - {"db", "format"}
    assert options <= method.keys()
    assert all(each.kind != each.VAR_KEYWORD for each in method.values())


def test_a_stream_knows_the_newest_tray_of_a_label_after_an_older_one_is_given_it(ledger):
    with ledger:
        ledger.log("rye", "1/10", tray="B")
        ledger.log("rye", "2/10", tray="A")
        ledger.amend("rye", 1, tray="A")
        ledger.log("rye", "3/10", tray="A", amend=True)
    assert counts(ledger, "rye") == ["1/10", "3/10"]


def test_a_retry_does_not_make_a_stream_fold_its_lot_again(meridian, monkeypatch):
    folds, fold = [], Journal.fold
    monkeypatch.setattr(Journal, "fold", lambda *given: folds.append(1) or fold(*given))
    with meridian as stream:
        receipts = [stream.log("lot-meridian", "1/2", id="once") for _ in range(3)]
    assert [receipt.posterior for receipt in receipts] == [Beta(29, 17)] * 3
    assert len(folds) == 1


def test_a_call_that_waited_while_its_stream_ended_leaves_no_connection_open(meridian):
    database, is_waiting = meridian._database, threading.Event()
    turn = database.turn

    class Watched:
        def acquire(self):
            if threading.current_thread() is caller:
                is_waiting.set()
            return turn.acquire()

        def release(self, *exception):
            turn.release()

        __enter__, __exit__ = acquire, release

    caller, database.turn = threading.Thread(target=meridian.log, args=["rye", "1/2"]), Watched()
    with turn, meridian:
        caller.start()
        assert is_waiting.wait(20)
    caller.join()
    assert database._kept is None and totals(meridian)["rye"] == (1, 2)
