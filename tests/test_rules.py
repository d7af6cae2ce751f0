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
    WriteUndone,
)
from tracker.model.fold import Fold
from tracker.model.outcomes import Outcomes
from tracker.model.parse import Count
from tracker.model.rules import decide
from tracker.model.state import State
from tracker.model.terms import DEFAULT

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
        by_label = [
            (state.open_under(x), sorted(b.number for b in state.finished_under(x))) for x in "AB"
        ]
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
