"""A tray that is in a sheet, and is also counted or corrected at the bench."""

import pytest
from support import DATED, asked, counts, refused, said, saved

ACROSS = {"germinated": "D7..D28", "sown": 50, "sown_on": "2026-03-01"}


def down(*looks):
    """Tray A, with a row for each week of March. None is a week with no row."""
    rows = (f"rye,2026-03-{8 + 7 * n:02},A,{y},50\n" for n, y in enumerate(looks) if y is not None)
    return saved(DATED + "".join(rows))


def across(*looks):
    return saved("lot,tray,D7,D14,D21,D28\nrye,A," + ",".join(map(str, looks)))


def look(ledger, count, day, **options):
    ledger.log("rye", count, tray="A", on=f"2026-03-{day:02}", **{"open": True} | options)


def curve(ledger):
    return [point["germinated"] for point in ledger.speed("rye").curves][1:]


def test_rows_of_seeds_grow_into_their_batch_as_it_was_amended(ledger):
    ledger.import_sheet(saved("lot,germinated\nrye,1\nrye,0\nrye,0\n"), sown=1)
    ledger.amend("rye", 1, "2/2")
    ledger.import_sheet(saved("lot,germinated\nrye,1\nrye,0\nrye,0\nrye,0\nrye,1\n"))
    assert counts(ledger, "rye") == ["3/4"]
    ledger.import_sheet(saved("lot,germinated\nrye,1\nrye,0\nrye,0\nrye,0\nrye,1\nrye,1\n"))
    assert counts(ledger, "rye") == ["4/5"]


@pytest.mark.parametrize(
    "kind, look, expected", [("partial", 2, "68/100"), ("cumulative", 71, "71/100")]
)
def test_a_look_after_an_amendment(ledger, kind, look, expected):
    options = {"germinated": "D7..D14", kind: True, "sown": 100, "finished": True}
    ledger.import_sheet(saved("lot,D7,D14\nrye,71,"), **options)
    ledger.amend("rye", 1, "66/100")
    for _ in range(2):
        ledger.import_sheet(saved(f"lot,D7,D14\nrye,71,{look}"))
    assert counts(ledger, "rye") == [expected]


def test_a_look_that_the_bench_has_overtaken_changes_nothing(ledger):
    ledger.import_sheet(saved(first := DATED + "rye,2026-03-03,A,10,40\n"), partial=True, open=True)
    ledger.log("rye", "30/40", tray="A", on="2026-03-12")
    ledger.import_sheet(saved(first + "rye,2026-03-06,A,5,40\n"))
    assert counts(ledger, "rye") == ["30/40"]


def test_a_later_look_below_the_benchs_is_a_question(ledger):
    ledger.import_sheet(saved(first := DATED + "rye,2026-03-01,A,10,50\n"), partial=True, open=True)
    ledger.log("rye", "18/50", tray="A", open=True, on="2026-03-05")
    assert asked(ledger, saved(first + "rye,2026-03-08,A,5,50\n"), finished=True) == [
        {"update": True}
    ]
    ledger.import_sheet("sheet.csv", finished=True, update=True)
    assert counts(ledger, "rye") == ["15/50"]


def test_seeds_that_a_tray_had_before_its_sheet_are_counted_once_whatever_is_corrected(ledger):
    def total(*rows, **answers):
        ledger.import_sheet(
            saved("lot,date,tray,germinated,sown,note\n" + "".join(rows)), **answers
        )
        return ledger.lot("rye").show().open_trays[0]["successes"]

    ledger.log("rye", "12/60", tray="A", open=True, on="2026-03-03")
    assert total("rye,2026-03-06,A,5,60,", partial=True, open=True) == 17
    assert total("rye,2026-03-06,A,5,60,damp", update=True) == 17
    ledger.amend("rye", "A", sown_on="2026-03-01")
    assert total(corrected := "rye,2026-03-06,A,6,60,damp\n", update=True) == 18
    ledger.log("rye", "19/60", tray="A", open=True, on="2026-03-07")
    assert total(corrected, "rye,2026-03-09,A,20,60,", update=True) == 38


def test_a_slip_that_is_put_right_by_hand_and_then_in_the_sheet_is_put_right_once(ledger):
    options = {"germinated": "D7..D14", "partial": True, "sown": 100, "finished": True}
    ledger.import_sheet(saved("lot,D7,D14\nrye,71,"), **options)
    ledger.amend("rye", 1, "66/100")
    ledger.import_sheet(saved("lot,D7,D14\nrye,71,2"))
    ledger.import_sheet(saved("lot,D7,D14\nrye,66,2"), update=True)
    assert counts(ledger, "rye") == ["68/100"]


def test_a_slip_that_is_put_right_in_both_places_with_a_look_between(ledger):
    ledger.import_sheet(down(9), partial=True, open=True)
    ledger.amend("rye", "A", "4/50")
    look(ledger, "+3", 15)
    ledger.import_sheet(down(4, 3), update=True)
    ledger.import_sheet(down(4, 3, 6), finished=True)
    assert counts(ledger, "rye") == ["13/50"]


def test_a_seed_that_was_added_by_hand_is_not_added_again_with_its_row(ledger):
    seeds = "lot,germinated\nrye,1\nrye,0\nrye,1\nrye,0\n"
    ledger.import_sheet(saved(seeds), sown=1)
    ledger.amend("rye", 1, "3/5")
    assert asked(ledger, saved(seeds + "rye,1\nrye,0")) == [{"update": True}]
    ledger.import_sheet(saved(seeds + "rye,1"))
    assert counts(ledger, "rye") == ["3/5"]


@pytest.mark.parametrize(
    "kind, first, then", [("cumulative", 16, (13, 16)), ("partial", 9, (6, 3))]
)
def test_a_count_typed_a_column_early_is_moved_on_when_it_is_put_right(ledger, kind, first, then):
    ledger.import_sheet(across(7, first), **ACROSS, **{kind: True}, finished=True)
    ledger.amend("rye", "A", "13/50")
    ledger.import_sheet(across(7, *then), update=True)
    assert (counts(ledger, "rye"), curve(ledger)) == (["16/50"], [7, 13, 16])


def test_new_seeds_after_a_look_at_the_bench_may_or_may_not_include_it(ledger):
    ledger.import_sheet(down(4, 6), partial=True, open=True)
    look(ledger, "+2", 22)
    assert asked(ledger, down(4, 6, None, 5), finished=True) == [{"update": True}]
    ledger.import_sheet("sheet.csv", finished=True, update=True)
    assert counts(ledger, "rye") == ["15/50"]
    ledger.undo()
    ledger.import_sheet(down(4, 6, 2, 5), finished=True)
    assert counts(ledger, "rye") == ["17/50"]


def test_the_benchs_first_look_can_be_copied_into_the_sheet(ledger):
    look(ledger, "4/50", 8)
    assert "go from 4/50 to 10/50" in said(ledger.import_sheet(down(None, 6), partial=True))
    ledger.import_sheet(down(4, 6), update=True)
    assert counts(ledger, "rye") == ["10/50"]


def test_a_correction_by_hand_stands_until_the_sheet_changes_that_total(ledger):
    ledger.import_sheet(down(4, 9), partial=True)
    ledger.amend("rye", "A", "10/50")
    ledger.import_sheet(down(4, 9, 3))
    ledger.import_sheet(down(4, 9, 5), update=True)
    assert counts(ledger, "rye") == ["15/50"]
    with refused("The sheet says 19/50, and the batch would go from 15/50 to 19/50"):
        ledger.import_sheet(down(5, 9, 5))


def test_correcting_an_earlier_look_keeps_the_benchs_later_one_and_says_so(ledger):
    ledger.import_sheet(down(4, 21), cumulative=True, open=True, sown_on="2026-03-01")
    look(ledger, "25/50", 22, open=False)
    summary = ledger.import_sheet(down(4, 12), update=True)
    assert "The sheet says 12/50, and the batch will stay at 25/50" in said(summary)
    assert (counts(ledger, "rye"), curve(ledger)) == (["25/50"], [4, 12, 25])


def test_two_counts_of_one_look_are_a_question(ledger):
    ledger.import_sheet(down(4), cumulative=True, open=True)
    look(ledger, "15/50", 15)
    assert asked(ledger, down(4, 25)) == [{"update": True}]


def test_outcomes_that_were_given_by_hand_are_not_erased_to_make_room(ledger):
    ledger.import_sheet(down(21))
    ledger.amend("rye", "A", rest="dead=20,hard=9")
    with refused("add up to 29"):
        ledger.import_sheet(down(22), update=True)


def test_a_tray_that_was_relabelled_is_not_in_its_sheet_under_both_labels(ledger):
    ledger.import_sheet(down(4), cumulative=True, open=True)
    ledger.amend("rye", "A", tray="B")
    rows = DATED + "rye,2026-03-08,A,4,50\nrye,2026-03-15,B,9,50\n"
    assert asked(ledger, saved(rows), finished=True) == [{"new": True}]
    ledger.import_sheet(saved(rows.replace(",A,", ",B,")), finished=True, update=True)
    assert counts(ledger, "rye") == ["9/50"]


def test_a_look_at_a_void_tray_is_said_to_go_nowhere(ledger):
    ledger.import_sheet(down(4), cumulative=True)
    ledger.void("rye", "A")
    assert "The sheet says 20/50, and the batch will stay void" in said(
        ledger.import_sheet(down(4, 20))
    )


def test_a_percentage_is_not_taken_of_a_number_sown_that_was_amended(ledger):
    ledger.import_sheet(across(20, 40), percent="D7..D28", sown=50, cumulative=True, finished=True)
    ledger.amend("rye", "A", "10/25")
    assert asked(ledger, across(20, 40, 48)) == [{"update": True}]
    ledger.import_sheet(
        "sheet.csv", percent="D7..D28", sown=25, cumulative=True, finished=True, update=True
    )
    assert counts(ledger, "rye") == ["12/25"]


def test_open_holds_for_one_column_of_undated_looks(ledger):
    ledger.import_sheet(saved("lot,tray,germinated,sown\nrye,A,4,50"), partial=True, open=True)
    assert counts(ledger, "rye") == [] and len(ledger.lot("rye").show().open_trays) == 1


def test_a_row_that_comes_back_is_held_against_the_batch_that_it_left(ledger):
    look(ledger, "30/50", 8, open=False)
    other = "rye,2026-03-08,B,1,2\n"
    both = DATED + other + "rye,2026-03-08,A,30,50"
    ledger.import_sheet(saved(both), skip_known=True)
    ledger.import_sheet(saved(DATED + other), update=True)
    assert {"skip_known": True} in asked(ledger, saved(both))
    ledger.import_sheet("sheet.csv", skip_known=True)
    assert counts(ledger, "rye") == ["30/50", "1/2"]


@pytest.mark.parametrize(
    "looks, answer, total",
    [
        ((10, None, 5), "update", 15),  # the sheet lacks the bench's second look
        ((10, 4, 5), None, 19),
        ((None, 4, 5), "update_known", 19),
        ((None, 14, 5), None, 19),  # its first count is all that had come up
        ((None, None, 5), None, 19),
    ],
)
def test_a_sheet_of_new_seeds_may_begin_at_any_of_the_benchs_looks(ledger, looks, answer, total):
    look(ledger, "10/50", 8)
    look(ledger, "+4", 15)
    if answer:
        assert {answer: True} in asked(ledger, down(*looks), partial=True)
    ledger.import_sheet(down(*looks), partial=True, **{answer: True} if answer else {})
    assert counts(ledger, "rye") == [f"{total}/50"]


def test_a_file_for_each_week_adds_up_outcomes_and_keeps_the_number_sown(ledger):
    head, options = "lot,tray,date,germinated,dead,left\n", {"partial": True, "rest": "dead"}
    ledger.import_sheet(
        saved(head + "rye,A,2026-03-08,10,3,40", "w1.csv"), sown=50, open=True, **options
    )
    second = saved(head + "rye,A,2026-03-15,5,2,35", "w2.csv")
    for size in ({"sown": 50}, {"remaining": "left", "update_known": True}):
        ledger.import_sheet(second, **size, **options)
        assert [(row["germinated"], row["sown"], row["dead"]) for row in ledger.export()] == [
            (15, 50, 5)
        ]
        ledger.undo()


def test_a_question_names_all_that_its_answer_will_change(ledger):
    first = [f"rye,2026-03-08,{tray},10,50\n" for tray in "ABC"]
    later = "rye,2026-03-15,A,18,50\nrye,2026-03-15,B,17,50\n"
    ledger.import_sheet(saved(DATED + "".join(first)), cumulative=True, open=True)
    for tray in "AB":
        ledger.log("rye", "19/50", tray=tray, open=True, on="2026-03-15")
    with refused("(?s)would be 18/50.*would be 17/50"):
        ledger.import_sheet(saved(DATED + "".join(first) + later))
    with refused("(?s)gone: .*'C'.*from 19/50 to 18/50.*from 19/50 to 17/50"):
        ledger.import_sheet(saved(DATED + "".join(first[:2]) + later))


def test_a_slip_that_the_sheet_copied_from_the_bench_can_be_amended(ledger):
    ledger.import_sheet(down(6), partial=True, open=True)
    look(ledger, "18/50", 15)
    ledger.import_sheet(down(6, 12))
    ledger.amend("rye", "A", "16/50")
    ledger.import_sheet(down(6, 12, 3), finished=True)
    assert counts(ledger, "rye") == ["19/50"]


def test_outcomes_that_are_in_both_places_count_once(ledger):
    rows = "lot,tray,date,germinated,sown,dead\nrye,A,2026-03-08,6,50,1\n"
    ledger.import_sheet(saved(rows), partial=True, open=True, rest="dead")
    look(ledger, "+4", 15, rest="dead=3")
    rows += "rye,A,2026-03-15,4,50,2\nrye,A,2026-03-22,1,50,1\n"
    ledger.import_sheet(saved(rows), finished=True)
    assert [(row["germinated"], row["dead"]) for row in ledger.export()] == [(11, 4)]


def test_more_shared_trays_than_one_block_holds_each_get_their_own_seeds(ledger, monkeypatch):
    monkeypatch.setattr("tracker.model.table.BLOCK", 3)
    for day, name in ((8, "w1.csv"), (15, "w2.csv")):
        rows = "".join(f"rye,2026-03-{day:02},{n},{n + day},50\n" for n in range(7))
        ledger.import_sheet(saved(DATED + rows, name), partial=True, open=day == 8)
    assert counts(ledger, "rye") == [f"{2 * n + 23}/50" for n in range(7)]
