"""Germination speed: the looks that stand, the figures, their intervals and the reasons."""

import datetime as dt
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import ndtr
from support import DATED, refused, said, saved

from tracker import Ledger
from tracker.analysis.looks import standing_looks
from tracker.model.batches import Batch
from tracker.model.columns import table_of
from tracker.model.events import BatchAmended, BatchCounted, Recorded
from tracker.model.fold import Fold
from tracker.model.parse import Count
from tracker.model.table import unfilled

SOWN = dt.date(2026, 3, 1)
FIR = {4: 4, 8: 20, 12: 24}


def count(ledger, lot, looks, tray="A", open=False, sown_on=SOWN):
    """Logs a tray of 40 from its running total on each day."""
    for day, total in looks.items():
        on, goes_on = SOWN + dt.timedelta(day), open or day != max(looks)
        ledger.log(lot, (total, 40), tray=tray, open=goes_on, on=on, sown_on=sown_on)


def curve(ledger, lot, **options):
    return {
        row["day"]: row["germinated"] for row in ledger.speed(lot, **options).curves if row["day"]
    }


def exactly(trays):
    """t50 and the mean time in fractions, from each tray's new seeds by day."""

    def by(day):
        spans = ((a, b, tray[b]) for tray in trays for a, b in pairwise([0, *sorted(tray)]))
        return sum(new * min(max(Fraction(day - a, b - a), 0), 1) for a, b, new in spans)

    days = sorted({0}.union(*trays))
    if not (seeds := by(days[-1])):
        return None, None
    a, b = next((a, b) for a, b in pairwise(days) if 2 * by(b) >= seeds)
    t50 = a + (b - a) * (Fraction(seeds) / 2 - by(a)) / (by(b) - by(a))
    return float(t50), float(sum(day * new for tray in trays for day, new in tray.items()) / seeds)


a_tray = st.dictionaries(st.integers(1, 20), st.integers(0, 3), min_size=2, max_size=5)


@given(st.lists(st.lists(a_tray, min_size=1, max_size=3), min_size=1, max_size=3))
def test_trays_counted_on_any_days_agree_with_exact_fractions(lots):
    rows = [
        (f"L{lot}", tray, day, new)
        for lot, trays in enumerate(lots)
        for tray, looks in enumerate(trays)
        for day, new in looks.items()
    ]
    ledger = Ledger(":memory:")
    ledger.import_sheet(
        [("lot", "tray", "day", "germinated"), *rows], day="day", sown=40, partial=True
    )
    result = ledger.speed()
    for row, trays in zip(result.lots, lots, strict=True):
        assert (row["t50"], row["mean_time"]) == approx(exactly(trays), abs=1e-4)
    for row, tray in zip(result.trays, [tray for trays in lots for tray in trays], strict=True):
        assert (row["t50"], row["mean_time"]) == approx(exactly([tray]))


def test_the_interval_of_equal_trays_is_students(ledger):
    for tray, early in zip("ABC", (4, 10, 16), strict=True):  # mean times of 7.2, 6 and 4.8
        count(ledger, "fir", {4: early, 8: 20}, tray)
    (lot,) = ledger.speed("fir", level="80%")
    t = 1.885618  # for 2 degrees of freedom
    margin, share = t * 1.2 / 3**0.5, t * 0.3 / 3**0.5
    assert (lot["mean_time_low"], lot["mean_time_high"]) == approx((6 - margin, 6 + margin))
    assert (lot["t50_low"], lot["t50_high"]) == approx((4 - 8 * share, 4 + 8 * share))


def test_trays_that_agree_by_luck_keep_the_spread_of_their_seeds(ledger):
    for tray in "AB":
        count(ledger, "fir", {4: 10, 8: 20}, tray)
    (lot,) = ledger.speed("fir")
    assert lot["mean_time_high"] == approx(6 + 1.959964 * 2 / 39**0.5)


@pytest.mark.parametrize(
    "trays, seeds, spread", [(4, 50, 0), (4, 50, 0.15), (2, 50, 0.4), (10, 10, 0.15)]
)
def test_the_intervals_hold_the_truth(trays, seeds, spread):
    """Log-normal times about 8 days, with each tray early or late as a whole."""
    random, lots, days = np.random.default_rng(1), 500, np.arange(2, 30, 2)
    shift = random.normal(0, spread, (lots * trays, 1))
    times = 8 * np.exp(shift + random.normal(0, 0.3, (lots * trays, seeds)))
    times[random.random(times.shape) > 0.8] = np.inf
    totals = (times[:, :, None] <= days).sum(axis=1).tolist()
    sheet = [["lot", *(f"D{day}" for day in days)]]
    sheet += [[f"L{place // trays}", *row] for place, row in enumerate(totals)]
    ledger = Ledger(":memory:")
    ledger.import_sheet(sheet, germinated="D2..D28", cumulative=True, sown=seeds)
    found, share = ledger.speed().lots, ndtr(np.log(days / 8) / np.hypot(spread, 0.3))
    share /= share[-1]
    truths = {"t50": np.interp(0.5, share, days), "mean_time": np.diff(share, prepend=0) @ days}
    for name, truth in truths.items():
        held = (found[f"{name}_low"] <= truth) & (truth <= found[f"{name}_high"])
        assert 0.92 <= held.mean() <= 0.995


@pytest.mark.parametrize(
    "change, stands",
    [
        ("fir 1 30/40", {4: 4, 8: 20, 12: 30}),
        ("fir 1 10/40", {4: 4, 8: 10, 12: 10}),
        ("fir 1 --on 2026-03-15", {4: 4, 8: 20, 14: 24}),
        ("fir 1 --sown-on 2026-03-02", {3: 4, 7: 20, 11: 24}),
    ],
)
def test_an_amendment_and_its_undoing(cli, ledger, change, stands):
    count(ledger, "fir", FIR)
    cli(f"amend {change}")
    assert (curve(ledger, "fir"), curve(ledger, "fir", as_of=4)) == (stands, FIR)
    ledger.undo()
    assert curve(ledger, "fir") == FIR


def test_the_second_count_of_a_day_stands(ledger):
    count(ledger, "fir", {4: 2}, open=True)
    count(ledger, "fir", {4: 20, 8: 20})
    (tray,) = ledger.speed("fir").trays
    assert (tray["t50"], tray["half_by_first_look"]) == (2, True)


def test_a_corrected_sheet_replaces_every_look(db):
    ledger = Ledger(db)
    for update, looks in enumerate([{3: 9, 8: 20, 12: 24}, FIR]):
        rows = (f"fir,{SOWN + dt.timedelta(day)},A,{total},40\n" for day, total in looks.items())
        sheet = saved(DATED + "".join(rows))
        ledger.import_sheet(sheet, cumulative=True, sown_on=SOWN, update=bool(update))
        assert curve(ledger, "fir") == looks
    ledger.amend("fir", 1, on="2026-03-15")
    assert curve(ledger, "fir") == {4: 4, 8: 20, 14: 24}
    for update, counts in enumerate(["5,9", "7,9"]):
        sheet = saved(f"lot,D2,D5,sown\nelm,{counts},40\n", "elm.csv")
        ledger.import_sheet(sheet, germinated="D2..D5", cumulative=True, update=bool(update))
    assert curve(ledger, "elm") == {2: 7, 5: 9}


def test_an_amendment_by_the_first_release_keeps_its_looks_day():
    first = Batch(1, 1, Count(4, 40), day=7)
    events = [BatchCounted(first), BatchCounted(replace(first, count=Count(9, 40), day=14))]
    events.append(BatchAmended(replace(first, count=Count(11, 40), day=None)))
    table = table_of([Recorded(n, n, event) for n, event in enumerate(events, 1)])
    fold = Fold([], table.with_columns(looks=unfilled("O", 3)))
    looks = standing_looks(fold, fold.finished)
    assert [(look["day"], look["total"]) for look in looks] == [(7, 4), (14, 11)]


def test_trays_that_cannot_be_timed_say_why_and_leave_the_lot_alone(ledger):
    count(ledger, "fir", FIR)
    count(ledger, "fir", {4: 0, 12: 0}, "B")
    count(ledger, "fir", {0: 0, 12: 30}, "C")
    count(ledger, "fir", FIR, "D", sown_on=None)
    count(ledger, "fir", FIR, "E", sown_on=None)
    sheet = [{"lot": "fir", "tray": "E", "date": "2026-03-13", "germinated": 24, "sown": 40}]
    ledger.import_sheet(sheet, sown_on="2026-03-07", update_known=True)
    count(ledger, "fir", FIR, "F", open=True)
    count(ledger, "fir", {1: 30, 2: 31}, "G")
    ledger.void("fir", "G")
    result = ledger.speed("fir")
    reasons = [None, "no germination", "one look", "no days", "counted before sowing", "still open"]
    assert [(tray["reason"], tray["t50"]) for tray in result.trays] == list(
        zip(reasons, [6, *[None] * 5], strict=True)
    )
    assert "fir 2 24/80 6.00 8.00 4 trays left out." in said(result)
    for saying in ("amend fir 4 --sown-on", "amend fir 5 --sown-on", "two or more trays"):
        assert saying in said(result)


def test_cautions(ledger):
    count(ledger, "fir", FIR)
    assert "first look" not in said(ledger.speed()) and "last looks" not in said(ledger.speed())
    count(ledger, "cress", {4: 30, 6: 40})
    count(ledger, "radish", {0: 30, 6: 40})
    ledger.set("fir", credit="hard")
    result = ledger.speed()
    assert [lot["t50"] for lot in result] == approx([8 / 3, 6, 0])
    for saying in ("In 2 trays over half", "from day 6 to day 12", "no outcome is credited"):
        assert saying in said(result)


def test_without_days_it_says_what_is_missing(cli, ledger):
    count(ledger, "fir", FIR, sown_on=None)
    assert "tracker amend fir 1 --sown-on DATE" in cli.refusal("speed fir")
    cli("amend fir 1 --sown-on 2026-03-01")
    assert cli.json("speed fir")["lots"][0]["t50"] == 6


def test_rows_and_windows(cli, ledger):
    count(ledger, "fir", FIR)
    count(ledger, "fir", {10: 10, 20: 20}, "B")
    count(ledger, "elm", {2: 1, 3: 5})
    lots = cli.json("speed fir elm")["lots"]
    assert [[tray["mean_time"] for tray in lot["trays"]] for lot in lots] == [[2.8], [8, 15]]
    assert cli("speed 'e*' --per day --format csv").endswith("elm,2.0,1.0,40\nelm,3.0,5.0,40\n")
    assert "\nelm,1,A,5,40,3.0,2.375,2.8,false,\n" in cli("speed --per tray --format csv")
    assert "fir 10 32 80" in cli.prose("speed fir --per day")
    for window in ("--last 1", "--since 2026-03-14"):
        assert "fir 1 20/40 10.00 15.00" in cli.prose(f"speed fir {window}")
    assert "No trays." in cli("speed elm --since 2026-03-14")


def test_the_picture(ledger):
    count(ledger, "elm", FIR, open=True)
    with refused("No lot has a curve"):
        ledger.speed().chart()
    count(ledger, "<fir>", FIR)
    count(ledger, "boiled", {4: 0, 12: 0})
    result = ledger.speed()
    result.chart().to_dict()  # checked against Vega-Lite's schema
    result.plot("out.svg")
    drawn = Path("out.svg").read_text("utf-8")
    for saying in (
        "&lt;fir&gt;: 6.00 days",
        "boiled: no t50",
        "Not drawn: 1 more lot",
        "seeds sown: 60%",
    ):
        assert saying in drawn
