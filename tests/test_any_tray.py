"""One tray that is counted at the bench and in a sheet by turns, with slips that are put right.

Whatever happens, the ledger must hold the total that has really come up.
"""

import datetime as dt
import random
from dataclasses import dataclass

import pytest
from hypothesis import settings
from support import refused

from tracker import Ledger

SOWN_ON = dt.date(2026, 3, 1)


@dataclass
class Row:
    date: dt.date
    count: int
    slip: int = 0  # how far the sheet is short of `count`
    note: str = ""


class Tray:
    def __init__(self, seed, kind):
        self.chance, self.kind, self.ledger = random.Random(seed), kind, Ledger(":memory:")
        self.today, self.total, self.rows = SOWN_ON, 0, []
        self.total_at_last_row, self.has_a_look_between = 0, False

    def grow(self):
        self.today += dt.timedelta(2)
        self.total += self.chance.randint(2, 6)

    def send(self, state="open", **answers):
        sheet, columns = self.as_a_sheet()
        self.ledger.import_sheet(sheet, **{self.kind: True, state: True}, **columns, **answers)

    def as_a_sheet(self):
        rows = [("rye", "A", r.date, r.count - r.slip, 200, r.note) for r in self.rows]
        return [("lot", "tray", "date", "germinated", "sown", "note"), *rows], {}

    def look_at_the_bench(self):
        self.grow()
        self.ledger.log("rye", (self.total, 200), tray="A", open=True, on=self.today)
        self.has_a_look_between = bool(self.rows)
        if not self.rows:  # the sheet will begin with what comes up after this
            self.total_at_last_row = self.total

    def look_in_the_sheet(self, slip=0, **answers):
        self.grow()
        count = self.total - self.total_at_last_row if self.kind == "partial" else self.total
        self.rows.append(Row(self.today, count, slip))
        self.total_at_last_row = self.total
        if self.kind == "partial" and self.has_a_look_between and not answers:
            with refused("do not agree"):  # the count might be of the seeds since that look
                self.send()
            answers = {"update": True}
        self.send(**answers)
        self.has_a_look_between = False

    def slip_and_amend(self):
        self.look_in_the_sheet(slip=1)
        self.ledger.amend("rye", "A", (self.total, 200))

    def correct_the_sheet(self):
        for row in self.rows:
            row.slip = 0
        self.send(update=True)

    def correct_the_sheet_and_look(self):
        for row in self.rows:
            row.slip = 0
        self.look_in_the_sheet(update=True)

    def note_in_the_sheet(self):
        self.rows[-1].note += "x"
        self.send(update=True)

    def note_by_hand(self):
        self.ledger.amend("rye", "A", note=str(self.chance.random()))

    def step(self):
        steps = [self.look_at_the_bench, self.look_in_the_sheet, self.slip_and_amend]
        if self.rows:
            steps += [self.correct_the_sheet, self.correct_the_sheet_and_look]
            steps += [self.note_in_the_sheet, self.note_by_hand]
        (step := self.chance.choice(steps))()
        return step.__name__


class TrayOnOneRow(Tray):
    """Its looks run across the sheet, by day and with no dates, so the sheet must have it first."""

    def __init__(self, seed, kind):
        super().__init__(seed, kind)
        self.look_in_the_sheet()

    def as_a_sheet(self):
        row = {"lot": "rye", "tray": "A", "sown": 200, "note": "".join(r.note for r in self.rows)}
        row |= {f"D{day}": None for day in range(2, 32, 2)}
        row |= {f"D{(r.date - SOWN_ON).days}": r.count - r.slip for r in self.rows}
        return [row], {"germinated": "D2..D30"}


@pytest.mark.parametrize("layout", [Tray, TrayOnOneRow])
@pytest.mark.parametrize("kind", ["partial", "cumulative"])
def test_the_ledger_has_what_came_up(layout, kind):
    for seed in range(settings().max_examples // 4):
        tray, steps = layout(seed, kind), []
        for _ in range(10):
            steps.append(tray.step())
            (held,) = tray.ledger.lot("rye").show().open_trays
            assert held["successes"] == tray.total, f"{seed}: {steps}"
        tray.slip_and_amend()
        tray.send("finished")
        assert [row["germinated"] for row in tray.ledger.export()] == [tray.total], (
            f"{seed}: {steps}"
        )


def test_a_look_that_would_take_a_tray_past_the_number_sown_is_a_question():
    tray = Tray(0, "partial")
    tray.total = 150
    tray.look_at_the_bench()
    tray.look_in_the_sheet()
    tray.rows.append(Row(tray.today + dt.timedelta(1), 180))
    with refused("do not agree"):
        tray.send()
