"""The rules and the fold, with no database."""

import datetime as dt
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import refused

from tracker import Beta, Entry, InputError
from tracker.model.batches import Batch
from tracker.model.commands import AmendBatch, ChangeLot, LogCounts, OpenLot, VoidBatch
from tracker.model.events import (
    BatchAmended,
    BatchCounted,
    BatchVoided,
    LotChanged,
    LotOpened,
    Recorded,
    Settings,
    Write,
    WriteUndone,
)
from tracker.model.fold import Fold
from tracker.model.looks import standing_looks
from tracker.model.outcomes import Outcomes
from tracker.model.parse import Count
from tracker.model.rules import decide
from tracker.model.rules.undoing import undo_write
from tracker.model.state import State
from tracker.model.table import unfilled
from tracker.model.terms import DEFAULT, verdict_chances

TODAY = dt.date(2026, 3, 6)
RYE = Settings(1, "rye", DEFAULT)
GROWING = Batch(1, 1, Count(12, 40), dt.date(2026, 3, 3), "A", "damp", open=True)


def folded(*events):
    """Each event is a write of its own."""
    return Fold().after([Recorded(number, number, event) for number, event in enumerate(events, 1)])


def rye(*events):
    return State(folded(LotOpened(RYE), *events))


def log(*entries):
    return LogCounts("rye", entries, TODAY)


def test_a_first_count_opens_its_lot():
    assert decide(State(Fold(), next_lot=7), log(Entry("14/20"), Entry("pass"))) == [
        LotOpened(Settings(7, "rye", DEFAULT)),
        BatchCounted(Batch(7, 1, Count(14, 20), TODAY)),
        BatchCounted(Batch(7, 2, Count(1, 1), TODAY)),
    ]


def test_a_later_look_is_the_same_batch_and_deciding_changes_no_state():
    state = rye(BatchCounted(GROWING))
    for _ in range(2):
        assert decide(state, log(Entry("+8", "a", open=True), Entry("+6", "A"), Entry("1/40"))) == [
            BatchCounted(replace(GROWING, count=Count(20, 40), date=TODAY)),
            BatchCounted(replace(GROWING, count=Count(26, 40), date=TODAY, open=False)),
            BatchCounted(Batch(1, 2, Count(1, 40), TODAY)),
        ]
    assert (state.open_trays, state.posterior) == ({1: GROWING}, Beta(2, 2))


def test_a_look_may_repeat_the_count_and_the_date_but_not_go_back_on_either():
    state = rye(BatchCounted(GROWING))
    assert decide(state, log(Entry("12/40", "A", on="2026-03-03"))) == [
        BatchCounted(replace(GROWING, open=False))
    ]
    for entry in (Entry("11/40", "A"), Entry("12/40", "A", on="2026-03-02"), Entry("12/41", "A")):
        with refused("Tray 'A'"):
            decide(state, log(entry))


def test_outcomes_may_use_up_the_seeds_left_and_a_look_may_be_on_the_day_of_sowing():
    (event,) = decide(rye(), log(Entry("90/100", rest="hard=6,dead=4", sown_on=TODAY)))
    assert (event.batch.rest, event.batch.sown_on) == (Outcomes(hard=6, dead=4), TODAY)
    with refused("add up to 11"):
        decide(rye(), log(Entry("90/100", rest="hard=7,dead=4")))


def test_an_amendment_changes_only_what_it_gives():
    state = rye(BatchCounted(GROWING))
    assert decide(state, AmendBatch("A", new_count=Count(2, 40), note="")) == [
        BatchAmended(replace(GROWING, count=Count(2, 40), note=None))
    ]
    assert decide(state, VoidBatch("1")) == [BatchVoided(GROWING)]
    for command in (AmendBatch("1", note="damp"), AmendBatch("1", tray=""), VoidBatch("2")):
        with pytest.raises(InputError):
            decide(state, command)


def test_two_open_trays_cannot_share_a_label():
    state = rye(BatchCounted(GROWING), BatchCounted(replace(GROWING, number=2, tray="B")))
    with refused("label of its own"):
        decide(state, AmendBatch("2", tray="a"))
    assert decide(state, AmendBatch("2", tray="b"))[0].batch.tray == "b"


def test_a_name_must_be_free():
    oat = Settings(2, "Oat", DEFAULT)
    state = State(folded(LotOpened(RYE)), others=[RYE, oat])
    assert decide(state, ChangeLot({}, name="RYE")) == [LotChanged(RYE._replace(name="RYE"))]
    for command in (
        ChangeLot({}, name="oat"),
        OpenLot("Oat", DEFAULT, keep_case=True),
        ChangeLot({}),
    ):
        with pytest.raises(InputError):
            decide(state, command)


def test_the_fold_passes_over_an_undone_write_but_does_not_reuse_its_number():
    first, second = Batch(1, 1, Count(1, 2)), Batch(1, 2, Count(3, 4))
    state = rye(
        BatchCounted(first),
        BatchCounted(second),
        BatchVoided(first),
        WriteUndone(RYE, 4),
        WriteUndone(RYE, 3),
    )
    assert (state.batch(1), state.batch(2), state.posterior) == (first, None, Beta(3, 3))
    assert decide(state, log(Entry("1/2")))[0].batch.number == 3


counts = st.integers(0, 4).map(lambda successes: Count(successes, 6))
labels, numbers = st.sampled_from([None, "A", "B"]), st.sampled_from("123AB")
entries = st.builds(
    Entry,
    counts,
    labels,
    st.booleans(),
    st.booleans(),
    rest=st.sampled_from([None, "hard=1,empty=1"]),
)
commands = st.one_of(
    entries.map(log),
    st.builds(
        lambda n, count, tray: AmendBatch(n, new_count=count, tray=tray), numbers, counts, labels
    ),
    numbers.map(VoidBatch),
    st.just(ChangeLot({"credit": "hard", "exclude": "empty"})),
)


@given(st.lists(commands, min_size=10, max_size=30))
def test_a_state_that_is_carried_on_equals_one_that_is_folded_afresh(commands):
    def seen(state):
        by_label = [(state.open_under(x), list(state.finished_under(x))) for x in "AB"]
        return (
            state.lot,
            state.posterior,
            +state.open_sizes,
            [*map(state.batch, range(1, 30))],
            by_label,
        )

    carried, events = rye(), []
    for command in commands:
        try:
            decided = decide(carried, command)
        except InputError:
            continue
        for event in decided:
            carried.apply(event)
        events += decided
        assert seen(carried) == seen(rye(*events))


def test_correcting_an_open_tray_on_a_later_date_is_no_further_look():
    later = Entry("15/40", "A", amend=True, open=True, on=TODAY)
    now = replace(GROWING, count=Count(15, 40), date=TODAY)
    assert decide(rye(BatchCounted(GROWING)), log(later)) == [BatchAmended(now)]


def test_only_a_later_look_at_a_finished_tray_keeps_the_last_one():
    finished = replace(GROWING, open=False)
    for count, event in ((Count(15, 40), BatchCounted), (Count(9, 40), BatchAmended)):
        decided = decide(rye(BatchCounted(finished)), log(Entry(count, "A", amend=True, on=TODAY)))
        assert decided == [event(replace(finished, count=count, date=TODAY))]


def test_a_look_that_is_refused_only_for_its_date_says_so():
    with refused("was counted on 2026-03-03"):
        decide(rye(BatchCounted(GROWING)), log(Entry("12/40", "A", on="2026-03-02")))


def test_a_look_on_the_same_day_number_is_not_an_earlier_one():
    seventh, eighth = (replace(GROWING, day=day).look for day in (7, 8))
    assert seventh.can_follow(seventh) and eighth.can_follow(seventh)
    assert not seventh.can_follow(eighth)


@pytest.mark.parametrize("rest", ["hard=1,hard=2", "hard", "hard=-1"])
def test_each_outcome_is_given_once_with_its_number(rest):
    with refused("Give each outcome once"):
        decide(rye(), log(Entry("1/9", rest=rest)))


@pytest.mark.parametrize(
    "options, ageing",
    [
        ({}, "unknown"),
        ({"above": 0.8}, "unknown"),
        ({"unit": "valves"}, "none"),
        ({"unit": "seeds", "below": 0.1}, "none"),
        ({"unit": "valves", "storage": "room"}, "room"),
    ],
)
def test_only_seed_that_should_germinate_ages_unless_told(options, ageing):
    assert DEFAULT.changed(options).ageing == ageing


def test_an_undo_may_leave_a_tray_open_but_not_two_of_one_label():
    def undo(number, *events):
        write = Write(number, number, number, "", "ann", "log")
        return undo_write(folded(LotOpened(RYE), *map(BatchCounted, events)), write, pytest.fail)

    finished, namesake = replace(GROWING, open=False), replace(GROWING, number=2)
    assert undo(3, GROWING, Batch(1, 2, Count(1, 2))) == [WriteUndone(RYE, 3)]
    assert undo(3, GROWING, finished) == [WriteUndone(RYE, 3)]
    with refused("would reopen tray"):
        undo(3, GROWING, finished, namesake)


def test_two_trays_that_a_sheet_left_open_under_one_label_hinder_no_other_undo():
    batches = (GROWING, replace(GROWING, number=2), Batch(1, 3, Count(1, 2)))
    fold = folded(LotOpened(RYE), *map(BatchCounted, batches))
    assert undo_write(fold, Write(4, 4, 4, "", "ann", "log"), pytest.fail) == [WriteUndone(RYE, 4)]


def test_rounding_is_forgiven_but_never_by_as_much_as_the_risk_that_was_allowed():
    assert verdict_chances(0.95 - 1e-13, 0.95) == (True, False)
    assert verdict_chances(1 - 5e-13, 1 - 1e-13) == (False, False)


def test_an_amendment_that_gives_no_day_keeps_that_of_its_look():
    counted = Batch(1, 1, Count(12, 40), day=7)
    amended = replace(counted, count=Count(13, 40), day=None)
    fold = folded(LotOpened(RYE), BatchCounted(counted), BatchAmended(amended))
    fold = replace(fold, batch_events=fold.batch_events.with_columns(looks=unfilled("O", 2)))
    assert list(standing_looks(fold, fold.finished)) == [{"of": 0, "day": 7, "total": 13}]
