"""Lots, trays, corrections, undo, retries and looking back."""

import datetime as dt
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import counts, refused, totals

from tracker import Beta, Entry, InputError, Ledger


def test_a_refusal_creates_no_ledger(ledger):
    with refused("more germinated than sown"):
        ledger.log("rye", "5/10", "11/10")
    assert not Path(ledger.location).exists()


text = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=30)


@given(
    text.map(str.strip), st.dates(dt.date(1900, 1, 1), dt.date(2026, 1, 1)), st.floats(0.001, 1e9)
)
def test_what_is_written_reads_back_the_same(ledger, note, date, shape):
    name = f"lot {len(ledger.names())}"
    ledger.new(name, prior=(shape, 1 / 3))
    ledger.log(name, (999_999_999, 10**9), on=date, note=note)
    lot = ledger.lot(name)
    step = lot.history().steps[1]
    assert (lot.prior, step["date"], step["note"] or "") == (Beta(shape, 1 / 3), date, note)
    assert (step["successes"], step["trials"]) == (999_999_999, 10**9)


def test_a_name_is_found_in_any_case_and_unicode_form(ledger):
    ledger.log(" Jalapen\u0303o ", "1/2")
    ledger.log("JALAPEÑO", "1/2")
    assert totals(ledger) == {"Jalapeño": (2, 4)}
    with refused("Did you mean 'Jalapeño'"):
        ledger.lot("jalapeno")


def test_names_that_differ_in_case_are_neither_merged_nor_split_silently(ledger):
    ledger.new("Aa")
    with refused("keep_case=True"):
        ledger.new("aa")
    ledger.new("aa", keep_case=True)
    ledger.log("aa", "1/2")
    assert totals(ledger) == {"aa": (1, 2)}
    with refused("exactly"):
        ledger.log("AA", "1/2")


def test_log_never_replaces_a_prior(meridian):
    meridian.log("lot-meridian", "1/2", prior="mild")
    with refused(r"ledger.set\('lot-meridian', prior='1,1'\)"):
        meridian.log("lot-meridian", "1/2", prior="flat")


def test_opening_says_if_the_prior_alone_settles_the_target(ledger):
    assert "alone would settle" in str(ledger.new("sure", prior="optimistic", above=0.5))
    assert "alone would settle" not in str(ledger.new("open", above=0.5))


def test_a_recount_is_not_new_seeds(ledger):
    assert ledger.log("fir", "12/40", tray="A", open=True, note="damp").new_trials == 0
    ledger.log("fir", "+8", tray="a", open=True)
    ledger.log("fir", "5/10")
    assert [(t["batch"], t["successes"]) for t in ledger.lot("fir").show().open_trays] == [(1, 20)]
    assert ledger.log("fir", "26/40", tray="A").new_trials == 40
    assert counts(ledger, "fir") == ["26/40", "5/10"]
    assert ledger.lot("fir").history().steps[1]["note"] == "damp"
    assert [e["successes"] for e in ledger.events("fir") if e["batch"] == 1] == [12, 20, 26]


@pytest.mark.parametrize(
    "count, options, saying",
    [
        ("11/40", {"tray": "A"}, r"cannot fall(.|\n)*partial=True"),
        ("26/50", {"tray": "A"}, "changes the number sown"),
        ("+29", {"tray": "A"}, "more germinated than sown"),
        ("26/40", {}, "tray='A'"),
        ("26/40", {"tray": "A", "again": True}, "still open"),
        ("+1", {"tray": "B"}, "no count yet"),
        ("1/5", {"open": True}, "named tray"),
        ("1/5", {"on": "2062-01-01"}, "year ahead"),
        ("13/40", {"tray": "A", "on": "2020-01-01"}, "cannot come before"),
        ("95/100", {"rest": "hard=6"}, "leaves 5 that did not germinate"),
        ("1/5", {"rest": "mouldy=1"}, "not an outcome"),
        ("1/5", {"on": "2026-03-01", "sown_on": "2026-03-02"}, "before the sowing"),
    ],
)
def test_a_doubtful_count_is_refused(ledger, count, options, saying):
    ledger.log("fir", "12/40", tray="A", open=True)
    with refused(saying):
        ledger.log("fir", count, **options)


def test_a_label_comes_round_again(ledger):
    ledger.log("fir", "26/40", tray="A")
    with refused(r"amend=True\n.*again=True"):
        ledger.log("fir", "20/40", tray="A")
    ledger.log("fir", "20/40", tray="A", again=True)
    ledger.log("fir", "3/40", tray="A", open=True)
    assert counts(ledger, "fir") == ["26/40", "20/40"]


def test_an_open_tray_can_be_amended_and_voided(ledger):
    ledger.log("fir", "21/40", tray="A", open=True)
    ledger.amend("fir", "A", "12/40")
    assert ledger.log("fir", "+1", tray="A", open=True).standing.open_trays[0]["successes"] == 13
    assert len(ledger.void("fir", 1).standing.open_trays) == 0


def test_events_tell_what_changed_from_what_and_why(meridian):
    meridian.amend("lot-meridian", 1, "1/20")
    meridian.undo()
    meridian.amend("lot-meridian", 1, "15/20", why="miscount")
    meridian.set("lot-meridian", name="m", no_target=True)
    *_, amended, renamed = meridian.events("m")
    assert (amended["lot"], amended["by"], amended["why"]) == ("lot-meridian", "ann", "miscount")
    assert amended["text"] == "amended batch 1: count from 14/20 to 15/20"
    assert renamed["text"] == "set name from lot-meridian to m; target from above 0.5 to none"
    assert meridian.lot("m").history().steps["amended"].tolist() == [False, True, False]


def test_undoing_new_frees_the_name_and_undoing_a_rename_restores_it(ledger):
    ledger.new("rye", prior="flat")
    ledger.undo()
    assert ledger.names() == []
    ledger.new("rye")
    ledger.set("rye", name="oat")
    ledger.undo("oat")
    assert ledger.lot("rye").prior == Beta(2, 2)


@pytest.mark.parametrize(
    "mine, theirs",
    [
        (lambda me: me.new("rye"), lambda bo: bo.log("rye", "1/2")),
        (lambda me: me.log("lot-meridian", "1/2"), lambda bo: bo.amend("lot-meridian", 3, "2/2")),
        (
            lambda me: me.log("lot-meridian", "1/9", tray="A", open=True),
            lambda bo: bo.log("lot-meridian", "+1", tray="A"),
        ),
        (
            lambda me: me.set("lot-meridian", above=0.6),
            lambda bo: bo.set("lot-meridian", prior="flat"),
        ),
        (lambda me: me.set("lot-meridian", name="m"), lambda bo: bo.new("lot-meridian")),
    ],
)
def test_undo_is_refused_where_a_colleague_built_on_it(meridian, mine, theirs):
    bo = Ledger(user="bo")
    mine(meridian)
    theirs(bo)
    with refused("first"):
        meridian.undo()
    bo.undo()
    assert meridian.undo().undid.write == 4


def test_undo_never_leaves_two_lots_of_one_name(ledger):
    for later in ("old", "fresh"):
        ledger.new("a")
        ledger.set("a", name=later)
    ledger.undo("old")
    with refused("another lot has that name"):
        ledger.undo("fresh")


def test_a_batch_can_be_named_by_its_tray_if_only_one_has_it(ledger):
    ledger.log("fir", "1/9", tray="A")
    ledger.amend("fir", "a", "2/9")
    ledger.log("fir", "3/9", tray="A", again=True)
    with refused("more than one"):
        ledger.void("fir", "A")
    assert counts(ledger, "fir") == ["2/9", "3/9"]


def test_one_wrong_clock_spoils_no_later_time(ledger, monkeypatch):
    with monkeypatch.context() as wrong:
        wrong.setattr("tracker.store.journal._stamp", lambda _: "2099-01-01T00:00:00.000000Z")
        ledger.log("rye", "1/2")
    ledger.log("rye", "1/3")
    assert counts(ledger, "rye", as_of="today") == ["1/2", "1/3"]


def test_undo_never_leaves_two_open_trays_of_one_name(ledger):
    ledger.log("fir", "1/9", tray="A", open=True)
    ledger.log("fir", "5/9", tray="A")
    Ledger(user="bo").log("fir", "1/9", tray="A", open=True)
    with refused("reopen"):
        ledger.undo()


def test_a_retry_counts_once_even_after_an_undo(ledger):
    ledger.log("rye", "5/10", id="k")
    assert ledger.log("rye", "5/10", id="k").write is None
    with refused("other counts"):
        ledger.log("rye", "5/10", id="k", note="x")
    assert "undone" not in str(ledger.log("rye", "5/10", id="k"))
    ledger.undo()
    assert "has been undone" in str(ledger.log("rye", "5/10", id="k"))
    assert ledger.names() == []


def test_windows_go_by_the_date_counted(meridian):
    meridian.log("lot-meridian", "1/10", on="2026-01-01")
    assert counts(meridian, "lot-meridian", last=2) == ["14/20", "12/20"]
    assert counts(meridian, "lot-meridian", since="2026-03-06") == ["12/20"]
    (route,) = meridian.lot("lot-meridian").replay("date").routes
    assert route.steps["successes"].tolist() == [0, 1, 14, 12]


def test_as_of_takes_an_event_or_a_time_and_todays_name(meridian):
    meridian.set("lot-meridian", name="m", prior="flat")
    second = meridian.events().rows[1]["recorded"]
    assert (
        meridian.lot("m", as_of=second).posterior
        == meridian.lot("m", as_of=2).posterior
        == Beta(16, 8)
    )
    assert meridian.lot("m", as_of="today").posterior == Beta(27, 15)
    for bad in (9, "2001-01-01", "soon"):
        with refused("event"):
            meridian.lot("m", as_of=bad)


def test_as_of_never_stops_inside_a_write(ledger):
    ledger.log("rye", "1/2", "3/4")
    ledger.log("rye", "5/6")
    assert [counts(ledger, "rye", as_of=event) for event in (1, 2, 3)] == [["1/2", "3/4"]] * 3


@pytest.mark.parametrize(
    "is_open, count, options, outcomes",
    [
        (True, "5/40", {"tray": "A", "open": True}, [(0, 17), (0, 5)]),
        (True, "26/40", {}, [(26, None), (0, 26), (26, 12)]),
        (False, "20/40", {"tray": "A"}, [(20, None), (32, None)]),
    ],
)
def test_each_answer_to_a_doubtful_count_does_what_it_says(is_open, count, options, outcomes):
    """An outcome is the seeds in the posterior, and those in the tray that is left open."""
    for place, outcome in enumerate(outcomes):
        ledger = Ledger(":memory:")
        ledger.log("fir", "12/40", tray="A", open=is_open)
        with pytest.raises(InputError) as refusal:
            ledger.log("fir", count, **options)
        assert len(refusal.value.choices) == len(outcomes) and "--" not in str(refusal.value)
        lot = ledger.log("fir", count, **options | refusal.value.choices[place].options).standing
        assert (lot.successes, next((t["successes"] for t in lot.open_trays), None)) == outcome


def test_one_doubtful_count_among_several_has_advice_but_no_choices(ledger):
    ledger.log("fir", "12/40", tray="A", open=True)
    with refused("The count '26/40' is refused(.|\n)*log that count with again=True") as refusal:
        ledger.log("fir", "1/5", "26/40")
    assert refusal.value.choices == []


def test_the_options_of_a_call_hold_for_its_entries(ledger):
    assert ledger.log("rye", Entry("12/40"), tray="A", open=True).new_trials == 0
    with refused("given twice"):
        ledger.log("rye", Entry("12/40", tray="B"), tray="C")


@pytest.mark.parametrize("by, left", [("number", ["2/9"]), ("tray", ["1/9"])])
def test_a_number_that_is_also_a_label_is_a_question(ledger, by, left):
    ledger.log("rye", Entry("1/9", tray="7"), Entry("2/9", tray="1"))
    with refused("could be batch 1 .1/9. or the tray") as refusal:
        ledger.void("rye", 1)
    assert {"by": by} in [choice.options for choice in refusal.value.choices]
    ledger.void("rye", 1, by=by)
    assert counts(ledger, "rye") == left


def test_the_same_counts_fold_to_germination_viability_or_the_rate_among_filled_seeds(ledger):
    receipt = ledger.log("clover", "82/100", rest={"abnormal": 5, "hard": 8, "empty": 3})
    assert "82/100, 5 abnormal, 8 hard, 3 empty" in str(receipt)
    assert ledger.lot("clover", credit="hard").posterior == Beta(92, 12)
    assert ledger.set("clover", credit=["hard", "dormant"], exclude="empty").posterior == Beta(
        92, 9
    )
    assert ledger.amend("clover", 1, rest="hard=6,empty=3").posterior == Beta(90, 11)
    assert ledger.log("clover", "0/10", rest="empty=10").new_trials == 0
    assert totals(ledger) == {"clover": (88, 97)}
    assert ledger.set("clover", credit="none", exclude="none").posterior == Beta(84, 30)
    with refused("leaves 5"):
        ledger.amend("clover", 1, "95/100")
    with refused("both credited and excluded"):
        ledger.set("clover", credit="hard", exclude="hard")


def test_no_look_at_a_tray_may_come_before_its_sowing_or_the_look_before(ledger):
    with ledger:  # some looks are in the fold, and some have been carried on since
        Ledger().log("fir", "1/40", tray="A", open=True, on="2026-03-20")
        Ledger().amend("fir", "A", on="2026-03-05")
        ledger.log("fir", "4/40", tray="A", open=True, on="2026-03-09")
        for attempt in (
            lambda: ledger.amend("fir", "A", sown_on="2026-03-07"),
            lambda: ledger.log("fir", "9/40", tray="A", on="2026-03-13", sown_on="2026-03-07"),
            lambda: ledger.amend("fir", "A", on="2026-03-04"),
        ):
            with refused("on 2026-03-05"):
                attempt()
            ledger.amend("fir", "A", note=str(attempt))
        ledger.amend("fir", "A", on="2026-03-05", sown_on="2026-03-05")


def test_a_tray_that_was_finished_too_soon_keeps_its_earlier_look(ledger):
    ledger.log("fir", "4/40", tray="A", on="2026-03-05")
    with refused("later look at the same seeds") as refusal:
        ledger.log("fir", "20/40", tray="A")
    assert ledger.log("fir", "20/40", tray="A", **refusal.value.choices[0].options).new_trials == 0
    assert [event["type"] for event in ledger.events()][1:] == ["batch_counted"] * 2
    assert counts(ledger, "fir") == ["20/40"]


def test_pass_and_fail_are_refused_where_the_rate_may_be_of_failures(ledger):
    ledger.new("valves", below=0.1)
    with refused("may be counting failures"):
        ledger.log("valves", "pass")


def test_a_tray_called_zero_is_a_tray_for_an_entry_too(ledger):
    assert ledger.log("rye", Entry("1/2"), tray=0).events[-1]["tray"] == "0"
    with refused("given twice"):
        ledger.log("rye", Entry("1/2", tray=0), tray=1)
