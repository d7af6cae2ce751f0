"""Times the product beside its peers, and prints the tables of docs/performance.md.

python tests/benchmarks/run.py [--rows N] [--only goals|streams|commands|latency] [--postgres URL]
"""

import argparse
import compileall
import json
import random
import shutil
import tempfile
from pathlib import Path

from inputs import write_looks, write_retests, write_sheet, write_texts
from measure import PEERS, eventsourcing, python, run, side_by_side, tracker

HERE = Path(__file__).parent
LOT = 'ledger.lot("lot-0")'
# Each command and its Python call. Writes come in an order that leaves the lot as it was.
JOBS = {
    "history lot-0": f"{LOT}.history()",
    "history lot-0 --format csv": None,
    "history lot-0 --format json": None,
    "show lot-0": f"{LOT}.show()",
    "lots": "ledger.lots()",
    "events lot-0": 'ledger.events("lot-0")',
    "replay lot-0": f"{LOT}.replay()",
    "sensitivity lot-0": f"{LOT}.sensitivity()",
    "decide lot-0": f"{LOT}.decide()",
    "predict lot-0 --next 300": f"{LOT}.predict(300)",
    "predict lot-0 --want 50": f"{LOT}.sow(50)",
    "compare lot-0 --counts 26/40": f"{LOT}.compare(Lot.from_counts('26/40'))",
    "trend lot-0": f"{LOT}.trend()",
    "due": "ledger.due()",
    "replay lot-0 --plot {out}.html": f'{LOT}.replay().plot("{{out}}.html")',
    "report lot-0 -o {out}.html": 'ledger.report("lot-0").plot("{out}.html")',
    "export": "ledger.export()",
    "verify": "ledger.verify()",
    "backup {out}.db": 'ledger.backup("{out}.db")',
    "new {name}": 'ledger.new("{name}")',
    "log lot-0 10/20": 'ledger.log("lot-0", "10/20")',
    "tolerance lot-0": f"{LOT}.tolerance()",
    "amend lot-0 2 --note {name}": 'ledger.amend("lot-0", 2, note="{name}")',
    "set lot-0 --note {name}": 'ledger.set("lot-0", note="{name}")',
    "void lot-0 {batch}": 'ledger.void("lot-0", {batch})',
    "undo": "ledger.undo()",
}


class Bench:
    def __init__(self, folder, rows, seed):
        self.folder, self.rows, self.seed = folder, rows, seed
        self.made = 0

    def fresh(self, suffix=""):
        self.made += 1
        return self.folder / f"file-{self.made}{suffix}"

    def sheet(self, rows, lots=1, near=(0.5, 0.95)):
        path = self.folder / f"{rows}-{lots}-{'-'.join(map(str, near))}.csv"
        seed = f"{self.seed}{path.name}"
        return path if path.exists() else write_sheet(path, rows, lots, seed, near)

    def ledger(self, *size):
        """A copy of its own, with some corrections in it."""
        sheet = self.sheet(*size)
        if not (path := sheet.with_suffix(".db")).exists():
            run(tracker(path, f"import {sheet} --above 0.5"))
            for line in ("amend lot-0 1 9/19 --why miscount", "void lot-0 3", "undo"):
                run(tracker(path, line))
        return shutil.copy(path, self.fresh(".db"))

    def inside(self, job, *arguments):
        result = self.fresh()
        run(python(HERE / "in_process.py", job, result, *arguments))
        return json.loads(result.read_text())


def table(*headings):
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def cost(of):
    return f"{of.seconds:.2f} s, {of.mib:.0f} MiB"


def verdict(ratio, goal):
    return f"{ratio:.2f}", f"{goal or 'none'}" + (" (missed)" if goal and ratio > goal else "")


def compare(job, ours, peer, theirs, goal):
    row(job, cost(ours), f"{peer}: {cost(theirs)}", *verdict(ours.seconds / theirs.seconds, goal))


def race(job, ours, peer, theirs, goal, rounds=15):
    mine, other = side_by_side([ours, theirs], rounds)
    compare(job, mine, peer, other, goal)


def goals(bench):
    table("job", "tracker", "beside", "ratio", "goal")
    rows, log = bench.rows, "log lot-0 14/20"
    for size, goal in ((40, 0.5), (rows // 10, 0.2)):
        peer_db = bench.fresh(".db")
        run(eventsourcing(peer_db, "import", bench.sheet(size)))
        theirs = eventsourcing(peer_db, *log.split())
        race(
            f"`log` onto {size:,} batches",
            tracker(bench.ledger(size), log),
            "eventsourcing",
            theirs,
            goal,
        )
    many, small = tracker(bench.ledger(rows, rows // 10), log), tracker(bench.ledger(40), log)
    race(f"`log` among {rows // 10:,} lots", many, "`log` in a small ledger", small, 1.15)

    for line, size, rate, goal, goal_in_r in (
        ("history", 40, 0.5, 0.45, None),
        ("replay", 40, 0.5, 0.5, None),
        ("history --format csv", rows, 0.5, 0.5, 1),
        ("history --format csv", rows, 0.95, 0.5, 1),  # where scipy's quantiles are slowest
    ):
        job, rounds = f"`{line}`, {size:,} batches near {rate}", 15 if size == 40 else 3
        ours, sheet = (
            tracker(bench.ledger(size, 1, [rate]), f"{line} lot-0"),
            bench.sheet(size, 1, [rate]),
        )
        race(job, ours, "pandas", python(PEERS / "with_pandas.py", sheet), goal, rounds)
        if shutil.which("Rscript") and line != "replay":
            race(job, ours, "R", ["Rscript", PEERS / "with_r.R", sheet], goal_in_r, rounds)

    for lots in (1, rows // 10):
        sheet, db = bench.sheet(rows, lots), bench.fresh(".db")
        first, again = (run(tracker(db, f"import {sheet}")) for _ in range(2))
        theirs = run(eventsourcing(bench.fresh(".db"), "import", sheet))
        compare(
            f"`import`, {rows:,} rows in {lots:,} lot{'s' * (lots > 1)}",
            first,
            "eventsourcing",
            theirs,
            0.33,
        )
        tenth = run(
            tracker(bench.fresh(".db"), f"import {bench.sheet(rows // 10, lots // 10 or 1)}")
        )
        compare("the same", first, "a tenth of it", tenth, 12)
        compare("`import` of it again", again, "the first time", first, 1)
        for line in ("verify", f"backup {bench.fresh('.db')}"):
            compare(f"`{line.split()[0]}` of it", run(tracker(db, line)), "its import", first, 1)

    db = bench.ledger(40)
    everyday = ["history lot-0", "show lot-0", "lots", "events", "replay lot-0", log]
    decisions = [
        "sensitivity lot-0",
        "decide lot-0",
        "predict lot-0 --want 50",
        "compare lot-0 --counts 26/40",
        "trend lot-0",
    ]
    floor = python("-c", "import click, sqlalchemy, scipy.special")
    bare, *costs = side_by_side([floor, *(tracker(db, each) for each in everyday + decisions)], 9)
    compare(
        "slowest everyday command",
        max(costs),
        "importing click, SQLAlchemy, `scipy.special`",
        bare,
        1.2,
    )
    compare("slowest decision", max(costs[len(everyday) :]), "`history`", costs[0], 1.25)
    real_lots(bench)
    hard_sheets(bench)


def real_lots(bench):
    lots, db = bench.rows // 50, bench.fresh(".db")
    sheet = write_retests(bench.fresh(".csv"), lots, bench.seed)
    run(tracker(db, f"import {sheet} --above 85%"))
    if shutil.which("Rscript"):
        theirs = ["Rscript", PEERS / "with_r_probit.R", sheet]
        race(
            f"`due`, {lots:,} lots of five tests",
            tracker(db, "due --format csv"),
            "R's probit",
            theirs,
            0.5,
            3,
        )
    race(
        "`decide`, one ageing lot",
        tracker(db, "decide lot-0"),
        "`history`",
        tracker(db, "history lot-0"),
        1.25,
    )

    trays, db = bench.rows // 100, bench.fresh(".db")
    sheet = write_looks(bench.fresh(".csv"), trays, bench.seed)
    its_import = run(tracker(db, f"import {sheet} --germinated D1..D14 --partial"))
    compare(
        f"`speed`, {trays:,} trays of 14 looks",
        run(tracker(db, "speed *")),
        "their import",
        its_import,
        1,
    )


def hard_sheets(bench):
    sheet, db = write_texts(bench.fresh(".csv"), bench.sheet(bench.rows)), bench.fresh(".db")
    first, again = (run(tracker(db, f"import {sheet}")) for _ in range(2))
    compare(
        "`import` again, each row with a tray and note of its own",
        again,
        "the first time",
        first,
        None,
    )

    db, alone = bench.fresh(".db"), bench.fresh(".db")
    bench.inside("earlier_sheets", db, "500")
    line = f"import {bench.sheet(bench.rows // 10)} --ignore date --new"
    job = f"`import`, {bench.rows // 10:,} undated rows beside 500 sheets"
    compare(job, run(tracker(db, line)), "into a new ledger", run(tracker(alone, line)), None)


def streams(bench, postgres):
    def measured(job, peer, goal, *timing):
        ours, theirs = bench.inside(*timing)
        row(
            job,
            f"{ours * 1000:.2f} ms",
            f"{peer}: {theirs * 1000:.2f} ms",
            *verdict(ours / theirs, goal),
        )

    table("job", "tracker", "beside", "ratio", "goal")
    for lot, db in (
        ("a new lot", bench.fresh(".db")),
        (f"{bench.rows // 10:,} batches", bench.ledger(bench.rows // 10)),
    ):
        measured(
            f"`log` and its posterior, on {lot}",
            "a bare synced insert",
            2.5,
            "stream_to_a_file",
            db,
        )
    measured("the same on `:memory:`", "eventsourcing", 1, "stream_to_memory")
    for writers in ("1", "16") if postgres else ():
        job = f"`log` on PostgreSQL, {writers} at a time"
        measured(job, "a bare insert and commit", 3, "appends_to_postgres", postgres, writers)


def commands(bench):
    rows = bench.rows
    sizes = [(40, 1), (rows // 10, 1), (rows, 1), (rows // 10, rows // 100), (rows, rows // 10)]
    ledgers = [bench.ledger(*size) for size in sizes]
    table(
        "command (Python call)",
        "40 batches",
        f"{rows:,} batches",
        "growth",
        f"{rows // 10:,} lots",
        "growth",
    )

    def filled(text, batch):
        out = bench.fresh()
        return text.format(out=out, name=out.name, batch=batch)

    for db in ledgers:  # so that today's test has replicates
        run(tracker(db, "log lot-0 11/20"))
    for line, expression in JOBS.items():
        costs = [run(tracker(db, filled(line, 4))) for db in ledgers]
        cells = []
        for place in (0, 2, 4):
            call = expression and bench.inside("call", ledgers[place], filled(expression, 5))
            cells.append(cost(costs[place]) + (f" ({call:.3f} s)" if call else ""))
            if place:
                cells.append(f"{costs[place].seconds / costs[place - 1].seconds:.1f}x")
        row(f"`{line.replace(' lot-0', '').format(out='FILE', name='TEXT', batch='N')}`", *cells)


def latency(bench):
    table("job", "measured")
    for size in (40, 10_000):
        entry = bench.inside("prompt_entry", bench.ledger(size))
        row(
            f"an entry at the prompt, {size:,} batches, with the disk's sync",
            f"{entry * 1000:.1f} ms",
        )
    for line in ("predict lot-0 --next", "decide lot-0 --more"):
        row(
            f"`{line.replace(' lot-0', '')} 10000000`",
            cost(run(tracker(bench.ledger(40), f"{line} 10000000"))),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10**6)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--only", choices=["goals", "streams", "commands", "latency"])
    parser.add_argument("--postgres", metavar="URL", help="an empty database, which this fills")
    given = parser.parse_args()
    compileall.compile_dir(HERE.parents[1] / "tracker", quiet=1)  # as installing would
    print(f"Seed {given.seed}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), given.rows, given.seed)
        parts = {
            "goals": goals,
            "streams": lambda bench: streams(bench, given.postgres),
            "commands": commands,
            "latency": latency,
        }
        for name, part in parts.items():
            if given.only in (None, name):
                part(bench)
