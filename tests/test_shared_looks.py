"""The looks, dates and state of a tray that the bench and a sheet both have."""

import pytest
from support import asked, counts, saved
from test_bench_and_sheet import ACROSS, across, curve, down, look

SOWN_ON = {"sown_on": "2026-03-01"}


def is_open(ledger):
    return bool(len(ledger.lot("rye").show().open_trays))


@pytest.mark.parametrize("layout, options", [(down, {}), (across, ACROSS | {"sown_on": None})])
def test_the_curve_has_the_looks_of_both(ledger, layout, options):
    ledger.import_sheet(layout(1), cumulative=True, open=True, **options)
    look(ledger, "14/50", 22, **SOWN_ON)
    look(ledger, "15/50", 29, open=False)
    ledger.import_sheet(layout(1, 12))
    assert curve(ledger) == [1, 12, 14, 15] and not is_open(ledger)


def test_a_sheet_that_is_behind_can_finish_a_tray_but_not_open_it_again(ledger):
    ledger.import_sheet(down(4), cumulative=True, open=True)
    look(ledger, "9/50", 22)
    ledger.import_sheet(down(4, 6), finished=True)
    assert counts(ledger, "rye") == ["9/50"]
    ledger.import_sheet(down(4, 7), open=True, update=True)
    assert counts(ledger, "rye") == ["9/50"]


def test_an_earlier_look_may_equal_the_benchs_later_one_but_not_pass_it(ledger):
    ledger.import_sheet(down(4), cumulative=True)
    look(ledger, "9/50", 22, amend=True, open=False)
    assert asked(ledger, down(4, 10)) == [{"update": True}]
    ledger.import_sheet(down(4, 9))
    assert ledger.export().rows[0]["date"].day == 22
    ledger.import_sheet(down(4, 10), update=True)
    assert counts(ledger, "rye") == ["10/50"]


@pytest.mark.parametrize("on, day", [("2026-03-22", 22), (None, 15)])
def test_a_further_look_with_no_date_has_that_of_its_import_or_else_the_last(ledger, on, day):
    ledger.import_sheet(across(4), **ACROSS, cumulative=True, open=True)
    look(ledger, "9/50", 15)
    ledger.import_sheet(across(4, 9, 50), on=on, finished=True)
    assert (ledger.export().rows[0]["date"].day, curve(ledger)) == (day, [4, 9, 50])


@pytest.mark.parametrize("row, looks", [((None, 12), [9, 12]), ((12,), []), ((7,), [])])
def test_only_a_later_count_of_a_finished_tray_is_a_further_look(ledger, row, looks):
    look(ledger, "9/50", 8, open=False, **SOWN_ON)
    ledger.import_sheet(down(*row), update_known=True)
    assert (counts(ledger, "rye"), curve(ledger)) == ([f"{row[-1]}/50"], looks)


def test_a_void_batch_stays_void_when_its_row_is_corrected(ledger):
    ledger.import_sheet(down(4))
    ledger.void("rye", 1)
    assert ledger.import_sheet(down(5), update=True).corrected == 0
    assert counts(ledger, "rye") == []


def test_an_amendment_that_keeps_the_number_sown_raises_no_question(ledger):
    ledger.import_sheet(across(20), percent="D7..D28", sown=50, cumulative=True, finished=True)
    ledger.amend("rye", "A", "11/50")
    ledger.import_sheet(across(20, 40))
    assert counts(ledger, "rye") == ["20/50"]


def test_a_sheet_that_was_passed_over_carries_on_from_the_ledgers_count(ledger):
    look(ledger, "9/50", 8, open=False)
    ledger.import_sheet(down(8), partial=True, skip_known=True)
    ledger.import_sheet(down(8, 3))
    assert counts(ledger, "rye") == ["12/50"]


def test_a_row_that_comes_back_starts_afresh(ledger):
    other = "rye,2026-03-08,B,1,2\n"
    look(ledger, "12/50", 3)
    ledger.import_sheet(down(5), partial=True, open=True)
    ledger.import_sheet(saved("lot,date,tray,germinated,sown\n" + other), update=True, new=True)
    ledger.import_sheet(down(5, 2), update=True, update_known=True, finished=True)
    assert counts(ledger, "rye") == ["19/50"]


@pytest.mark.parametrize("layout, options", [(down, {"sown_on": "2026-03-01"}), (across, ACROSS)])
@pytest.mark.parametrize("looks", [(1, 12, 14), (1, 12, 14, 15)])
def test_looks_from_before_the_benchs_newest_join_the_curve(ledger, layout, options, looks):
    ledger.import_sheet(layout(1), cumulative=True, open=True, **options)
    look(ledger, "15/50", 29, open=False)
    ledger.import_sheet(layout(*looks))
    assert (counts(ledger, "rye"), curve(ledger)) == (["15/50"], [1, 12, 14, 15])


def test_a_correction_by_hand_outlasts_a_new_date_for_its_look(ledger):
    ledger.import_sheet(down(10, 5), partial=True)
    ledger.amend("rye", "A", "17/50")
    ledger.import_sheet(down(10, None, 5), update=True)
    ledger.import_sheet(down(10, None, 5, 3))
    assert counts(ledger, "rye") == ["20/50"]


def test_a_look_at_the_bench_is_placed_by_its_amended_date(ledger):
    ledger.import_sheet(down(10), partial=True, open=True)
    look(ledger, "+8", 29)
    ledger.amend("rye", "A", on="2026-03-15")
    assert asked(ledger, down(10, None, 3)) == [{"update": True}]
    ledger.import_sheet(down(10, 8, 3), finished=True)
    assert counts(ledger, "rye") == ["21/50"]


def test_the_date_of_an_import_can_tell_that_the_bench_is_ahead(ledger):
    options = {"germinated": "D7..D28", "sown": 50, "cumulative": True, "open": True}
    ledger.import_sheet(across(10), on="2026-03-08", **options)
    look(ledger, "25/50", 22, open=False)
    assert asked(ledger, across(10, 15)) == [{"update": True}]
    ledger.import_sheet("sheet.csv", on="2026-03-15")
    assert counts(ledger, "rye") == ["25/50"]


def test_days_that_cannot_be_placed_beside_the_benchs_look_must_agree_with_it(ledger):
    options = {"germinated": "D7..D28", "sown": 50, "partial": True, "finished": True}
    look(ledger, "10/50", 8)
    assert asked(ledger, across(7, 5), on="2026-03-15", **options) == [{"update": True}]
    ledger.import_sheet(across(10, 5), on="2026-03-15", **options)
    assert counts(ledger, "rye") == ["15/50"]
