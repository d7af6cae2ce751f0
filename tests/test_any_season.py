"""A season of bench entries and sheets, with every question answered truthfully.

The tally knows each real tray. Whatever happens, the ledger must hold each of them exactly once.
"""

import copy
import datetime as dt
import random
from collections import Counter
from dataclasses import dataclass, field

import pytest
from hypothesis import settings
from support import saved

from tracker import InputError, Ledger

SOWN = 10


@dataclass
class Tray:
    lot: str
    count: int
    date: dt.date
    label: str
    batch: int | None = None  # only for one that was logged at the bench
    shared: bool = False  # it is in the ledger by more than one way


@dataclass
class Sheet:
    dated: bool
    labelled: bool
    trays: list[int] = field(default_factory=list)


class Season:
    def __init__(self, seed):
        self.chance, self.ledger = random.Random(seed), Ledger(":memory:")
        self.rate, self.today = self.chance.choice([0.5, 0.95]), dt.date(2025, 1, 1)
        self.trays, self.sheets, self.past, self.questions = {}, {}, [], Counter()
        self.made = 0
        for lot in ("rye", "oat"):
            self.ledger.new(lot)

    def sow(self, trays):
        self.today += dt.timedelta(7)
        first, self.made = self.made, self.made + trays
        for number, label in zip(range(first, self.made), "ABCD", strict=False):
            self.trays[number] = Tray(
                self.chance.choice(["rye", "rye", "oat"]), self.count(), self.today, label
            )
        return list(range(first, self.made))

    def count(self):
        return sum(self.chance.random() < self.rate for _ in range(SOWN))

    def new_sheet(self, trays):
        name = f"sheet {self.made} {len(self.sheets)}"
        self.sheets[name] = Sheet(self.chance.random() < 0.5, self.chance.random() < 0.5, trays)
        return name

    def row(self, sheet, number):
        tray = self.trays[number]
        date, label = tray.date if sheet.dated else "", tray.label * sheet.labelled
        return f"{tray.lot},{date},{label},{tray.count},{SOWN}\n"

    def send(self, name, truth, file=None, known=(), **options):
        """Imports a sheet. `truth` has the answers that are true, and `known` the trays held."""
        sheet = self.sheets[name]
        order = self.chance.sample(sheet.trays, len(sheet.trays))
        text = "lot,date,tray,germinated,sown\n" + "".join(self.row(sheet, each) for each in order)
        file = saved(text, f"{file or name}.csv")
        while True:
            try:
                return self.ledger.import_sheet(file, **options)
            except InputError as refusal:
                offered = {key for choice in refusal.choices for key in choice.options}
                (answer, *_) = [key for key in truth if key in offered - options.keys()]
                self.questions[answer] += 1
                options[answer] = truth[answer]
                if answer == "new" and known:  # only some of the rows are other trays
                    options["skip_rows"] = [order.index(each) + 2 for each in known]

    def bench(self):
        (number,) = self.sow(1)
        tray = self.trays[number]
        label = self.chance.choice([tray.label, None])
        receipt = self.ledger.log(
            tray.lot, (tray.count, SOWN), on=tray.date, tray=label, again=True
        )
        tray.batch = receipt.events[-1]["batch"]

    def weekly_file(self):
        self.send(self.new_sheet(self.sow(4)), {"new": True, "separate": True})

    def bench_entries_typed_up(self):
        logged = [n for n, tray in self.trays.items() if tray.batch and not tray.shared]
        if not logged:
            return
        for number in logged:
            self.trays[number].shared = True
        fresh = self.sow(self.chance.choice([0, 2]))
        name = self.new_sheet(logged + fresh)
        answer = "new" if fresh else "skip_known"
        self.send(name, {answer: True, "separate": True}, known=logged * bool(fresh))
        del self.sheets[name]

    def rows_added(self, name):
        self.sheets[name].trays += self.sow(2)
        self.send(name, {"new": True, "separate": True})

    def edited(self, name, file=None):
        sheet = self.sheets[name]
        tray = self.trays[number := self.chance.choice(sheet.trays)]
        # A bare row that was passed over as known may stand for any equal batch. Such a batch is
        # kept when its own row goes, and the import says so.
        may_be_shared = any(t.shared and t.lot == tray.lot for t in self.trays.values())
        if len(sheet.trays) > 2 and not may_be_shared and self.chance.random() < 0.5:
            sheet.trays.remove(number)
            del self.trays[number]
        else:
            tray.count = (tray.count + 1) % (SOWN + 1)
        self.send(name, {"source": name, "update": True, "separate": True}, file)

    def corrected_copy(self, name):
        self.edited(name, file=f"{name} ({self.chance.random()})")

    def template(self, name):
        sheet = self.sheets[name]
        before = Counter(self.row(sheet, each) for each in sheet.trays)
        sheet.trays = self.sow(4)
        # Undated rows that include all of last week's look like the same sheet. The manual says
        # to give these two options with such a template.
        is_alike = not before - Counter(self.row(sheet, each) for each in sheet.trays)
        options = {"reused": True, "on": self.today} if is_alike else {}
        self.send(name, {"reused": True, "new": True, "separate": True}, **options)

    def step(self):
        if self.past and self.chance.random() < 0.12:
            self.ledger.undo()
            self.trays, self.sheets = self.past.pop()
            return
        before, events = copy.deepcopy((self.trays, self.sheets)), len(self.ledger.events().rows)
        actions = [self.bench, self.weekly_file, self.bench_entries_typed_up]
        if self.sheets and self.chance.random() < 0.6:
            name = self.chance.choice(list(self.sheets))
            self.chance.choice([self.rows_added, self.edited, self.corrected_copy, self.template])(
                name
            )
            assert not self.send(name, {}).added, "the same again asks and adds nothing"
        else:
            self.chance.choice(actions)()
        if len(self.ledger.events().rows) > events:
            self.past.append(before)


@pytest.mark.parametrize("share", range(4))
def test_the_ledger_equals_the_tally(share):
    questions = Counter()
    for seed in range(share, settings().max_examples // 3, 4):
        season = Season(seed)
        for step in range(25):
            season.step()
            held = Counter((row["lot"], row["germinated"]) for row in season.ledger.export())
            assert held == Counter((t.lot, t.count) for t in season.trays.values()), (seed, step)
        questions += season.questions
    assert {"new", "update", "reused", "source", "separate"} <= questions.keys()
