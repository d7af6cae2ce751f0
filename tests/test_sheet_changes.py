"""The first rule: a sheet is its name, and remembers its rows and how it is read."""

import datetime as dt
from pathlib import Path

import pytest
from support import DATED, PLAIN, THREE, asked, counts, refused, said, saved, totals

GROWING = {"germinated": "D7..D21", "cumulative": True, "open": True, "sown": 100}


def test_a_sheet_is_known_by_its_name_in_any_folder_case_or_format(ledger):
    ledger.import_sheet(saved(THREE, "week.csv"))
    Path("old").mkdir()
    summary = ledger.import_sheet(saved(THREE + "rye,41,50\n", "old/WEEK.tsv"))
    assert (summary.source, summary.unchanged, summary.added) == ("week", 3, 1)
    assert ledger.import_sheet(saved(PLAIN + "oat,1,2", "week.12.csv")).source == "week.12"
    assert totals(ledger) == {"rye": (165, 200), "oat": (1, 2)}


def test_a_renamed_sheet_is_not_asked_about_twice(ledger):
    ledger.import_sheet(saved(THREE, "w.csv"))
    assert {"source": "w"} in asked(ledger, saved(THREE, "w (1).csv"))
    ledger.import_sheet("w (1).csv", source="w.csv")
    assert ledger.import_sheet("w (1).csv").unchanged == 3


def test_a_source_only_names_the_sheet(ledger):
    for _ in range(2):
        ledger.import_sheet(saved(THREE, "download.csv"), source="north")
    assert ledger.import_sheet(saved(PLAIN + "oat,1,2", "download.csv")).source == "download"
    assert {"new": True} in asked(ledger, saved(THREE), source="south")


@pytest.mark.parametrize(
    "rows, first, updated, reused",
    [
        ("rye,41,50\nrye,45,50\n", "update", (86, 100), (210, 250)),
        ("rye,40,50\nrye,45,50\n", "reused", (85, 100), (209, 250)),
    ],
)
def test_changed_rows_are_corrections_or_a_template(ledger, rows, first, updated, reused):
    ledger.import_sheet(saved(THREE))
    assert asked(ledger, saved(PLAIN + rows))[0] == {first: True}
    for answer, expected in (("update", updated), ("reused", reused)):
        ledger.import_sheet("sheet.csv", **{answer: True})
        assert ledger.import_sheet("sheet.csv").unchanged == 2
        assert totals(ledger) == {"rye": expected}
        ledger.undo()


def test_a_template_with_the_very_same_counts_needs_another_date(ledger):
    ledger.import_sheet(saved(THREE), on="2026-03-03")
    assert "No row needed --on" in str(ledger.import_sheet("sheet.csv", on="2026-03-10"))
    for on in (None, "2026-03-03"):
        with refused("count them twice"):
            ledger.import_sheet("sheet.csv", reused=True, on=on)
    ledger.import_sheet("sheet.csv", reused=True, on="2026-03-10")
    assert ledger.import_sheet(saved(THREE + "rye,1,2"), on="2026-03-17").added == 1
    assert [row["date"].day for row in ledger.export()] == [3, 3, 3, 10, 10, 10, 17]
    ledger.import_sheet(saved(THREE + "rye,2,2"), update=True)
    assert (
        ledger.export().rows[-1] | {"date": dt.date(2026, 3, 17), "germinated": 2}
        == ledger.export().rows[-1]
    )
    assert ledger.import_sheet("sheet.csv").unchanged == 4


def test_undated_rows_that_are_passed_over_may_be_a_template_and_the_summary_says_so(ledger):
    assert "filled in again" not in said(ledger.import_sheet(saved(THREE)))
    assert "equal counts, add --reused" in said(ledger.import_sheet("sheet.csv"))
    assert "undo this import, and add" in said(ledger.import_sheet(saved(THREE + "rye,40,50")))


def test_what_was_done_by_hand_survives(ledger):
    ledger.import_sheet(saved(THREE))
    ledger.amend("rye", 1, "14/50")
    ledger.void("rye", 2)
    ledger.set("rye", name="secale")
    ledger.new("rye")
    ledger.import_sheet(saved(THREE + "rye,30,50\n"))
    assert counts(ledger, "secale") == ["14/50", "39/50", "30/50"]
    noted = "lot,germinated,sown,note\nrye,41,50,wet\nrye,44,50,dry\nrye,39,50\nrye,30,50"
    ledger.import_sheet(saved(noted), update=True)
    assert ledger.import_sheet("sheet.csv").unchanged == 4
    exported = [(row["germinated"], row["note"]) for row in ledger.export()]
    assert exported == [(14, "wet"), (39, None), (30, None)]


def test_a_duplicate_voided_by_hand_is_the_one_that_leaves_the_sheet(ledger):
    ledger.import_sheet(saved(THREE + "rye,41,50\n"))
    ledger.void("rye", 1)
    ledger.import_sheet(saved(THREE), update=True)
    assert counts(ledger, "rye") == ["44/50", "39/50", "41/50"]


def test_a_further_look_moves_a_tray_on_in_any_order(ledger):
    head = "lot,D7,D14,D21\n"
    ledger.import_sheet(saved(head + "rye,60,,\nrye,60,70,\nrye,5,6,7"), **GROWING)
    assert totals(ledger) == {"rye": (7, 100)}
    summary = ledger.import_sheet(saved(head + "rye,60,70,71\nrye,5,6,7\nrye,60,61,62"))
    assert (summary.moved_on, counts(ledger, "rye")) == (2, ["62/100", "71/100", "7/100"])
    looks = [(e["day"], e["successes"]) for e in ledger.events() if e["batch"] == 1]
    assert looks == [(7, 60), (14, 61), (21, 62)]
    with refused("looks 5, 7, 7"):
        ledger.import_sheet(saved(head + "rye,60,70,71\nrye,5,7,7\nrye,60,61,62"))


def test_a_finished_tray_moves_on_only_while_its_earlier_look_is_there(ledger):
    first = DATED + "rye,2026-03-03,A,12,40\n"
    ledger.import_sheet(saved(first))
    ledger.import_sheet(saved(first + "rye,2026-03-06,A,14,40\n"), partial=True)
    assert counts(ledger, "rye") == ["26/40"]
    april = saved(DATED + "rye,2026-04-03,A,30,40\n")
    assert asked(ledger, april, cumulative=True)[0] == {"reused": True}


def test_an_open_trays_row_may_be_overwritten_by_its_next_look(ledger):
    ledger.import_sheet(saved(DATED + "rye,2026-03-03,A,12,40\n"), open=True)
    ledger.import_sheet(saved(DATED + "rye,2026-03-06,A,26,40\n"), finished=True)
    assert counts(ledger, "rye") == ["26/40"]


def test_names_that_a_spreadsheet_made_into_numbers_are_the_same(ledger):
    ledger.import_sheet(saved(DATED + "007,2026-03-03,01,1,2\n1.10,2026-03-03,02,1,3"))
    again = saved(DATED + "7,2026-03-03,1,1,2\n1.1,2026-03-03,2,1,3")
    assert ledger.import_sheet(again).unchanged == 2
    assert ledger.names() == ["007", "1.10"]


def test_a_sheet_says_which_options_it_remembered_and_new_ones_replace_them(cli, ledger):
    text = "variety;up;dead\nrye;21;4\n"
    cli(f"import {saved(text)} --lot variety --germinated up --remaining dead")
    saved(text + "rye;19;6\nrye;;\n")
    assert "--lot variety --germinated up --remaining dead" in cli("import sheet.csv --skip-blank")
    saved("variety;up;n\nrye;21;25\nrye;19;25\n")
    cli("import sheet.csv --lot variety --germinated up --sown n")
    assert "--lot variety --germinated up --sown n\n" in cli("import sheet.csv")
    cli(f"import {saved(PLAIN + 'rye,21,25' + chr(10) + 'rye,19,25')}")
    assert totals(ledger) == {"rye": (40, 50)}


def test_a_remembered_layout_does_not_pass_over_a_new_look(ledger):
    ledger.import_sheet(
        saved("lot,D7,D14,D21\nrye,5,8,"), germinated="D7..D14", partial=True, sown=20
    )
    read_it, ignore_it = asked(ledger, saved("lot,D7,D14,D21\nrye,5,8,3"))
    ledger.import_sheet("sheet.csv", **ignore_it)
    assert counts(ledger, "rye") == ["13/20"]
    ledger.import_sheet("sheet.csv", **read_it)
    assert counts(ledger, "rye") == ["16/20"]


def test_a_remembered_lot_does_not_swallow_a_new_column_of_lots(ledger):
    ledger.import_sheet([{"germinated": 1, "sown": 2}], into="rye")
    with refused("gained the column 'lot'"):
        ledger.import_sheet([{"lot": "oat", "germinated": 1, "sown": 3}], reused=True)


def test_a_skipped_row_stays_skipped_wherever_it_moves_but_its_twin_does_not(ledger):
    row, other = "rye,2026-04-02,A,30,50\n", "rye,2026-04-02,B,28,50\n"
    ledger.import_sheet(saved(DATED + row))
    ledger.import_sheet(saved(DATED + row * 2), skip_rows=2)
    summary = ledger.import_sheet(saved(DATED + other + row * 2))
    assert (summary.added, summary.skipped_rows.tolist()) == (1, [4])
    assert ledger.import_sheet(saved(DATED + other + row)).unchanged == 2
    assert totals(ledger) == {"rye": (58, 100)}
    ledger.undo()
    assert totals(ledger) == {"rye": (30, 50)}


def test_a_remembered_separate_does_not_excuse_a_tray_typed_twice(ledger):
    weeks = DATED + "rye,2026-03-03,A,40,50\nrye,2026-03-10,A,45,50\n"
    ledger.import_sheet(saved(weeks), separate=True)
    ledger.import_sheet(saved(weeks := weeks + "rye,2026-03-17,A,46,50\n"))
    assert {"skip_rows": "5"} in asked(ledger, saved(weeks + "rye,2026-03-17,A,46,50\n"))


def test_an_interrupted_import_leaves_the_ledger_as_it_was(meridian, monkeypatch, caplog):
    def insert_and_interrupt(link, table, block, insert=meridian._database.insert):
        insert(link, table, block)
        if table == "batch_events":
            raise KeyboardInterrupt

    before = Path(meridian.location).read_bytes()
    monkeypatch.setattr(meridian._database, "insert", insert_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        meridian.import_sheet(saved(PLAIN + "rye,1,2\n" * 200))
    assert Path(meridian.location).read_bytes() == before
    assert not caplog.records


def test_a_tray_from_before_the_sheet_was_reused_is_not_counted_again(ledger):
    first, second = "rye,2026-03-03,,41,50\n", "rye,2026-03-10,,44,50\n"
    ledger.import_sheet(saved(DATED + first))
    ledger.import_sheet(saved(DATED + second), reused=True)
    assert {"skip_known": True} in asked(ledger, saved(DATED + first), update=True)
    assert {"skip_known": True} in asked(ledger, saved(DATED + first + second))


@pytest.mark.parametrize(
    "gained, answer, expected",
    [("dead,hard\n60,5,5,30", 0, "60/100"), ("temp,dead\n60,5,20,5", -1, "60/70")],
)
def test_a_remembered_layout_asks_about_a_new_column_of_numbers(ledger, gained, answer, expected):
    layout = {"into": "rye", "remaining": "abnormal..dead"}
    ledger.import_sheet(saved("germinated,abnormal,dead\n80,5,15"), **layout)
    choices = asked(ledger, saved(f"germinated,abnormal,{gained}"), reused=True)
    ledger.import_sheet("sheet.csv", reused=True, **choices[answer])
    assert counts(ledger, "rye") == ["80/100", expected]


def test_a_row_that_was_skipped_by_mistake_can_come_back(ledger):
    ledger.import_sheet(saved(THREE), skip_rows=2)
    assert ledger.import_sheet("sheet.csv", skip_rows="none").added == 1
    assert ledger.import_sheet("sheet.csv").unchanged == 3


def test_a_sheet_corrected_down_to_one_look_keeps_no_other(ledger):
    ledger.import_sheet(
        saved("lot,D7,D14,D21\nrye,5,8,9"), germinated="D7..D21", cumulative=True, sown=9
    )
    ledger.import_sheet(saved("lot,D7,D14,D21\nrye,,,9"), update=True)
    assert ledger.import_sheet("sheet.csv").unchanged == 1
    assert ledger.speed("rye").trays[0]["reason"] == "one look"


def test_a_flag_given_as_a_number_means_what_it_says(ledger):
    with refused("blank is not zero"):
        ledger.import_sheet(saved(THREE + "rye,,50"), skip_blank=0)
    assert ledger.import_sheet("sheet.csv", skip_blank=1).options == {"skip_blank": True}


def test_an_empty_other_name_does_not_cancel_an_option(ledger):
    ledger.import_sheet(
        saved("lot,germinated,normal,sown\nrye,9,7,10"), germinated="normal", successes=[]
    )
    assert totals(ledger) == {"rye": (7, 10)}


@pytest.mark.parametrize(
    "before, after, options",
    [
        (THREE, "lot,germinated,sown,note\nrye,41,50,\nrye,44,50,mould\nrye,39,50,\n", {}),
        (
            "lot,D7,D14,D21\nrye,9,30,41\nrye,8,20,44\nrye,7,25,39\n",
            "lot,D7,D14,D18,D21\nrye,9,30,,41\nrye,8,20,,44\nrye,7,25,,39\n",
            {"germinated": "D7..D21", "cumulative": True, "sown": 50},
        ),
    ],
)
def test_a_skipped_row_stays_out_when_the_sheet_gains_a_column(ledger, before, after, options):
    ledger.import_sheet(saved(before), skip_rows=3, **options)
    for _ in range(2):
        assert list(ledger.import_sheet(saved(after)).skipped_rows) == [3]
    assert totals(ledger) == {"rye": (80, 100)}


def test_a_new_column_may_name_the_lots(ledger):
    ledger.import_sheet(saved("germinated,sown\n41,50"), into="rye")
    assert [each.get("lot") for each in asked(ledger, saved(PLAIN + "rye,41,50"))] == [
        ["lot"],
        None,
    ]


def test_an_import_is_held_to_the_limit_of_a_lot_by_the_batches_that_stand(ledger):
    rows = [("lot", "germinated", "sown"), *[("rye", n, 10**9) for n in range(1000)]]
    ledger.import_sheet(rows)
    with refused("limit of 1,000,000,000,000 trials"):
        ledger.import_sheet([*rows, ("rye", 1, 1)])
    ledger.void("rye", 1)
    assert ledger.import_sheet([*rows, ("rye", 1, 1)]).added == 1
