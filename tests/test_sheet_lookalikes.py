"""The second rule: rows that the ledger may have from the bench, a sheet or its own export."""

import pytest
from support import DATED, PLAIN, THREE, asked, counts, refused, saved, totals
from test_sheet_changes import GROWING

ANSWERS = [{"new": True}, {"skip_known": True}, {"update_known": True}]


@pytest.mark.parametrize(
    "row",
    [
        "2026-03-04,,41,50",
        ",A,41,50",
        ",,41,50",
        "2026-03-05,a,41,50",
        "2026-03-03,A,41,50",
        "2026-04-03,A,41,50",
        "2026-03-04,A,40,50",
        "2026-03-04,A,41,60",
        "2026-05-03,A,45,50",
        ",A,45,50",
    ],
)
def test_each_answer_about_a_lookalike_does_what_it_says_and_is_not_asked_again(ledger, row):
    ledger.log("rye", "41/50", tray="A", on="2026-03-04")
    assert asked(ledger, saved(f"{DATED}rye,{row}")) == ANSWERS
    count = "/".join(row.split(",")[2:])
    for answer, expected in zip(ANSWERS, (["41/50", count], ["41/50"], [count]), strict=True):
        ledger.import_sheet("sheet.csv", **answer)
        assert ledger.import_sheet("sheet.csv").unchanged == 1
        assert counts(ledger, "rye") == expected
        assert ledger.export().rows[0]["tray"].upper() == "A" and ledger.export().rows[0]["date"]
        ledger.undo()


@pytest.mark.parametrize(
    "row, options",
    [
        ("rye,2026-03-04,B,41,50", {}),
        ("rye,2026-03-06,,41,50", {}),
        ("oat,2026-03-04,A,41,50", {}),
        ("rye,2026-03-11,A,40,50", {}),
        ("rye,2026-03-11,A,45,60", {}),
        ("rye,2026-05-04,A,45,50", {}),
        ("rye,2026-03-11,A,45,50", {"separate": True}),
        ("rye,,,41,50", {"on": "2026-03-11"}),
    ],
)
def test_a_row_that_is_told_apart_raises_no_question(ledger, row, options):
    ledger.log("rye", "41/50", tray="A", on="2026-03-04")
    assert ledger.import_sheet(saved(DATED + row), **options).added == 1


def test_a_year_of_weekly_files_of_good_seed(ledger):
    for week in range(52):
        rows = "".join(f"rye,{22 + (week * tray) % 3},25\n" for tray in range(4))
        ledger.import_sheet(saved(PLAIN + rows, f"week {week}.csv"), new=True)
    assert len(counts(ledger, "rye")) == 208


def test_a_row_that_names_an_open_tray_moves_it_on(ledger):
    ledger.log("rye", "12/40", tray="A", open=True, on="2026-03-03", note="damp")
    for cannot_follow in ("2026-03-06,A,9,40", "2026-03-01,A,26,40", "2026-03-06,,26,40"):
        assert asked(ledger, saved(f"{DATED}rye,{cannot_follow}")) == ANSWERS
    for _ in range(2):
        ledger.import_sheet(saved(DATED + "rye,2026-03-06,A,26,40\n"))
    assert counts(ledger, "rye") == ["26/40"] and not len(ledger.lot("rye").show().open_trays)
    assert ledger.export().rows[0]["note"] == "damp"


def test_newly_germinated_seeds_in_a_file_of_their_own_add_to_the_tray(ledger):
    ledger.log("rye", "12/40", tray="A", open=True, on="2026-03-03")
    ledger.import_sheet(saved(friday := DATED + "rye,2026-03-06,A,5,40\n"), partial=True)
    assert counts(ledger, "rye") == ["17/40"]
    ledger.import_sheet(saved(friday + "rye,2026-03-09,A,2,40\n"))
    assert counts(ledger, "rye") == ["19/40"]


def test_newly_germinated_seeds_that_include_the_benchs_look_are_not_added_to_it(ledger):
    ledger.log("rye", "12/40", tray="A", open=True, on="2026-03-03")
    ledger.import_sheet(
        saved(DATED + "rye,2026-03-03,A,12,40\nrye,2026-03-06,A,5,40"), partial=True
    )
    assert counts(ledger, "rye") == ["17/40"]


def test_a_sowing_that_starts_lower_is_no_later_look(ledger):
    ledger.import_sheet(saved(DATED + "rye,2026-03-10,A,21,50", "march.csv"))
    april = DATED + "rye,2026-04-21,A,{},50\nrye,2026-04-28,A,43,50"
    assert asked(ledger, saved(april.format(25)), cumulative=True)[:3] == ANSWERS
    assert ledger.import_sheet(saved(april.format(5)), cumulative=True).added == 1


def test_a_row_between_two_sowings_is_held_against_the_earlier(ledger):
    ledger.log("rye", "21/50", tray="A", on="2026-03-10")
    ledger.log("rye", "40/50", tray="A", on="2026-09-10", again=True)
    ledger.import_sheet(saved(DATED + "rye,2026-03-20,A,30,50"), update_known=True)
    assert counts(ledger, "rye") == ["30/50", "40/50"]


def test_an_earlier_look_does_not_take_a_tray_back(ledger):
    ledger.log("rye", "12/40", tray="A", open=True, on="2026-03-03")
    ledger.log("rye", "26/40", tray="A", on="2026-03-09")
    ledger.import_sheet(saved(DATED + "rye,2026-03-03,A,12,40"), update_known=True)
    assert counts(ledger, "rye") == ["26/40"]


def test_two_rooms_with_the_same_labels_are_not_merged(ledger):
    head = "lot,tray,D7,D14,D21\n"
    ledger.import_sheet(saved(head + "rye,A,60,,", "north.csv"), **GROWING)
    assert asked(ledger, saved(head + "rye,A,62,80,", "south.csv"), **GROWING) == ANSWERS
    ledger.import_sheet("south.csv", new=True, **GROWING)
    assert len(ledger.lot("rye").show().open_trays) == 2


def test_an_answer_settles_only_its_own_question(ledger):
    ledger.log("rye", "38/50")
    ledger.import_sheet(saved(PLAIN + "rye,41,50\n"))
    saved(PLAIN + "rye,38,50\nrye,42,50\n")
    assert asked(ledger, "sheet.csv", update=True) == ANSWERS
    assert {"update": True} in asked(ledger, "sheet.csv", new=True)
    ledger.import_sheet("sheet.csv", update=True, skip_known=True)
    assert counts(ledger, "rye") == ["38/50", "42/50"]


def test_a_row_that_leaves_the_sheet_leaves_the_benchs_batch_and_is_forgotten(meridian):
    rows, copied = DATED + "lot-meridian,2026-03-09,,1,1\n", "lot-meridian,2026-03-03,,14,20\n"
    meridian.import_sheet(saved(rows + copied), skip_known=True)
    assert meridian.import_sheet(saved(rows), update=True).kept == 1
    assert counts(meridian, "lot-meridian") == ["14/20", "12/20", "1/1"]
    assert meridian.import_sheet(saved(rows + copied), new=True).added == 1


def test_a_copy_of_a_sheet_keeps_what_was_done_by_hand(ledger):
    ledger.import_sheet(saved(THREE, "a.csv"))
    ledger.amend("rye", 1, "14/50")
    ledger.void("rye", 2)
    ledger.import_sheet(saved(THREE + "rye,1,2", "b.csv"), skip_known=True)
    assert counts(ledger, "rye") == ["14/50", "39/50", "1/2"]


def test_a_count_voided_at_the_bench_is_no_lookalike(ledger):
    ledger.log("rye", "41/50")
    ledger.void("rye", 1)
    assert ledger.import_sheet(saved(THREE)).added == 3


def test_one_batch_never_stands_for_two_rows(meridian):
    meridian.amend("lot-meridian", 1, "15/20")
    rows = "lot-meridian,2026-03-03,,14,20\nlot-meridian,2026-03-03,,15,20"
    meridian.import_sheet(saved(DATED + rows), skip_known=True)
    assert counts(meridian, "lot-meridian") == ["15/20", "12/20", "14/20"]


def test_an_export_is_never_counted_again_in_its_own_ledger(cli, ledger):
    ledger.import_sheet(saved(THREE))
    exported = cli("export")
    ledger.amend("rye", 1, "14/50")
    ledger.set("rye", name="secale")
    summary = ledger.import_sheet(saved(exported + ",secale,,,1,2,,\n", "out.csv"), new=True)
    assert summary.exported_rows == 3
    assert counts(ledger, "secale") == ["14/50", "44/50", "39/50", "1/2"]
    with refused("Correct that with amend"):
        ledger.import_sheet(saved(exported.replace(",44,", ",45,"), "edited.csv"))


def test_an_export_saved_over_its_sheet_voids_nothing(cli, ledger):
    ledger.import_sheet(saved(THREE))
    for extra in ("", ",rye,,,1,2,,\n,Total,,,125,152,,", ""):
        ledger.import_sheet(saved(cli("export") + extra), update=True)
    assert totals(ledger) == {"rye": (125, 152)}


def test_unnamed_rows_go_to_the_open_trays_that_they_can_follow(ledger):
    for label, count in (("A", "30/50"), ("B", "5/50")):
        ledger.log("rye", count, tray=label, open=True, on="2026-03-01")
    ledger.import_sheet(saved(PLAIN + "rye,9,50\nrye,41,50"), update_known=True)
    assert counts(ledger, "rye") == ["41/50", "9/50"]


def test_new_leaves_alone_a_tray_that_has_been_open_for_months(ledger):
    ledger.log("rye", "5/50", tray="A", open=True, on="2026-03-01")
    assert ledger.import_sheet(saved(DATED + "rye,2026-12-08,A,41,50"), new=True).added == 1


def test_a_batch_that_two_sheets_share_goes_when_both_have_dropped_it(ledger):
    for name in ("a.csv", "b.csv"):
        ledger.import_sheet(saved(THREE, name), skip_known=True)
    shorter = THREE.replace("rye,44,50\n", "")
    assert ledger.import_sheet(saved(shorter, "a.csv"), update=True).kept == 1
    assert ledger.import_sheet(saved(shorter, "b.csv"), update=True).voided == 1
    assert counts(ledger, "rye") == ["41/50", "39/50"]
