"""Tolerances between replicates and against a label, and what they do to a verdict."""

import numpy as np
import pytest
from scipy import stats
from support import dated_lot, refused, said

from tracker import Lot
from tracker.analysis.replicates import computed_range, tabled_range


def hundreds(*counts, **terms):
    return Lot.from_counts([(each, 100) for each in counts], **terms)


def test_the_formula_gives_the_tables_but_for_one_figure():
    differing = [
        (replicates, mean)
        for replicates, highest in ((4, 99), (2, 97))
        for mean in range(101 - highest, highest + 1)
        if tabled_range(replicates, np.array(mean)) != computed_range(replicates, 100, mean)
    ]
    assert differing == [(2, 21), (2, 80)]


@pytest.mark.parametrize(
    "counts, mean, allowed, within",
    [
        ((82, 90, 93, 96), 90, 12, False),
        ((84, 90, 91, 96), 90, 12, True),
        ((4, 10, 9, 16), 10, 11, False),
        ((73, 86), 80, 13, True),
        ((73, 87), 80, 13, False),
        ((96, 100), 98, None, True),
        ((0, 0, 0, 5), 1, None, True),
    ],
)
def test_replicates_out_of_tolerance_are_retested(counts, mean, allowed, within):
    lot = hundreds(*counts, above=0.001)
    found = lot.tolerance()
    assert (found.mean, found.range, found.allowed) == (mean, max(counts) - min(counts), allowed)
    assert found.within == within == ("Repeat the test" not in said(found))
    assert lot.decide().verdict == ("accept" if within else "retest")


def test_other_layouts_use_the_formula_and_leave_the_verdict():
    lot = Lot.from_counts("30/50,45/50,45/50", above=0.3)
    q = stats.studentized_range.ppf(0.975, 3, np.inf)
    found = lot.tolerance()
    assert (found.allowed, found.within) == (int(q * np.sqrt(79.5 * 20.5 / 50) + 0.2), False)
    assert "formula" in said(found) and lot.decide().verdict == "accept"


def test_only_the_newest_test_of_seeds_is_held_and_a_reject_stands(ledger):
    uneven = "82/100 90/100 93/100 96/100"
    lot = dated_lot(ledger, "late", [(0.2, "90/100"), (0.1, uneven)], above=0.7)
    dated_lot(ledger, "early", [(0.2, uneven), (0.1, "90/100 91/100")], above=0.7)
    assert [(row["lot"], row["verdict"]) for row in ledger.lots()] == [
        ("late", "retest"),
        ("early", "accept"),
    ]
    assert lot.decide().due == lot.decide().last_test and "201.55" in said(lot.decide())
    assert lot.decide(above=0.99).verdict == "reject"
    assert lot.decide(unit="valves").verdict == "accept"


@pytest.mark.parametrize(
    "claimed, allowed, within",
    [("92%", 7, True), ("93%", 7, False), (0.95, 6, False), (0.7, 8, True)],
)
def test_a_label(claimed, allowed, within):
    found = hundreds(85, 83, 87, 85).tolerance(claimed)
    assert (found.label.allowed, found.label.within) == (allowed, within)
    assert ("does not stand" in said(found)) != within


def test_what_cannot_be_judged_says_why():
    assert "is for tests of 400 or more" in said(hundreds(85, 83).tolerance("100%"))
    with refused("two or more replicates"):
        hundreds(85).tolerance()
    with refused("whole percents"):
        hundreds(85, 83).tolerance(0.925)


def test_a_half_is_rounded_up_wherever_it_is_printed():
    page = said(Lot.from_counts("330/400").tolerance("90%"))
    assert "Tested at 83%" in page and "The mean is 83%" in page


def test_excluding_empty_seeds_leaves_a_test_on_the_table(ledger):
    ledger.new("rye", above=0.7, exclude="empty")
    ledger.log("rye", "80/100", rest="empty=4")
    ledger.log("rye", "90/100", "93/100", "96/100")
    found = ledger.lot("rye").tolerance("95%")
    assert (found.percents[0], found.by_table, found.within) == (83, True, False)
    assert found.label.allowed == 6
    assert ledger.lot("rye").decide().verdict == ledger.lots().lots[0]["verdict"] == "retest"


def test_a_receipt_tells_of_a_failed_test_and_of_a_retest_on_its_date(ledger):
    sound, uneven = ["90/100"] * 4, ["82/100", "90/100", "93/100", "96/100"]
    assert "tolerance" not in said(ledger.log("oat", *sound * 2))
    assert "out of tolerance" in said(ledger.log("rye", *uneven))
    for page in (ledger.log("rye", *sound), ledger.lot("rye").tolerance()):
        assert "has 8 replicates" in said(page) and "a later date with `tracker amend" in said(page)


def test_a_test_to_repeat_has_no_table_of_more_seeds():
    assert "more seeds" not in said(hundreds(82, 90, 93, 96).decide(above=0.7))
    assert "more seeds" in said(hundreds(90, 90, 93, 92).decide(above=0.7))


def test_a_unit_is_named_and_storage_is_said_to_make_no_difference(cli):
    line = "tolerance --counts 82/100,96/100"
    page = cli.prose(f"{line} --unit valves")
    assert "178 of 200 valves" in page and "change no verdict on valves" in page
    stored = cli.run(f"{line} --storage cool")
    assert stored.stdout == cli(line) and "--storage makes no difference" in stored.stderr
    assert "frozen" in cli.refusal(f"{line} --storage damp")
