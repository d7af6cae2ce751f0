"""What has to be timed from inside Python. Run by run.py, each time in a process of its own."""

import json
import sqlite3
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tracker import Ledger, Lot

BARE_TABLE = "CREATE TABLE IF NOT EXISTS bare (lot text, successes int, trials int)"
BARE_INSERT = "INSERT INTO bare VALUES ('lot-0', 10, 20)"


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def in_turns(*calls, times=1000):
    """The median seconds of each. They take turns, so that a busy spell slows them alike."""
    costs = [[seconds(call) for call in calls] for _ in range(times)]
    return [statistics.median(each) for each in zip(*costs, strict=True)]


def call(db, expression):
    """One call of the API, with what it imports on first use."""
    return seconds(lambda: eval(expression, {"ledger": Ledger(db), "Lot": Lot}))


def earlier_sheets(db, sheets):
    with Ledger(db) as ledger:
        for sheet in range(int(sheets)):
            rows = [
                {"lot": "lot-0", "germinated": 20 + (sheet * n) % 6, "sown": 25} for n in range(4)
            ]
            ledger.import_sheet(rows, source=f"week {sheet}", new=True)


def prompt_entry(db):
    """What the prompt does with a line: store it, and word the answer."""
    with Ledger(db) as ledger:
        return in_turns(lambda: str(ledger.log("lot-0", "10/20")), times=50)[0]


def log_and_summarise(ledger):
    posterior = ledger.log("lot-0", "10/20").posterior
    return posterior.mean, posterior.low, posterior.high


def stream_to_a_file(db):
    bare = sqlite3.connect(f"{db}.bare", isolation_level=None)
    bare.executescript(f"PRAGMA synchronous=EXTRA; {BARE_TABLE}")
    with Ledger(db) as ledger:
        return in_turns(lambda: log_and_summarise(ledger), lambda: bare.execute(BARE_INSERT))


def stream_to_memory():
    from peers.with_eventsourcing import Lots, summary

    app = Lots(env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": ":memory:"})
    lot, ledger = app.lot("lot-0"), Ledger(":memory:")

    def theirs():
        lot.count(10, 20, "2026-03-03", "")
        app.save(lot)
        return summary(lot.alpha, lot.beta)

    return in_turns(lambda: log_and_summarise(ledger), theirs)


def _ours(url, writer, times):
    with Ledger(url) as ledger:
        for _ in range(times):
            ledger.log(f"writer-{writer}", "10/20")


def _bare(url, writer, times):
    import psycopg

    with psycopg.connect(url, options="-c search_path=bare") as connection:
        for _ in range(times):
            connection.execute(BARE_INSERT)
            connection.commit()


def appends_to_postgres(url, writers):
    """Seconds for each append, ours and bare, with that many processes writing at once."""
    import psycopg

    writers, total = int(writers), 4800
    for writer in range(writers):
        _ours(url, writer, 1)
    with psycopg.connect(url, options="-c search_path=bare") as connection:
        connection.execute(f"CREATE SCHEMA IF NOT EXISTS bare; {BARE_TABLE}")
    work = ([url] * writers, range(writers), [total // writers] * writers)
    with ProcessPoolExecutor(writers) as pool:
        jobs = (lambda job=job: list(pool.map(job, *work)) for job in (_ours, _bare))
        return [each / total for each in in_turns(*jobs, times=3)]


if __name__ == "__main__":
    job, result, *arguments = sys.argv[1:]
    Path(result).write_text(json.dumps(globals()[job](*arguments)))
