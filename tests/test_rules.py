"""The rules and the fold, with no database."""

import datetime as dt
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import refused

from tracker import Beta
from tracker.analysis.looks import standing_looks
from tracker.errors import Refusal
from tracker.model import limits, outcomes
from tracker.model.batches import Batch, LotIsFull, TooManyOutcomes
from tracker.model.commands import (
    AmendBatch,
    ChangeLot,
    Increase,
    LogCount,
    OpenLot,
    OpenLotIfNew,
    VoidBatch,
)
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
from tracker.model.outcomes import Outcomes
from tracker.model.parse import Count
from tracker.model.rules import carry_out, corrections, counting, decide, lots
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


def log(successes, trials=None, tray=None, **details):
    seen = Count(successes, trials) if trials else Increase(successes)
    return LogCount(seen, TODAY, tray=tray, **details)


def refusal(state, command):
    """The kind of refusal that a command meets, and then its facts."""
    with pytest.raises(Refusal) as raised:
        decide(state, command)
    return type(raised.value), *raised.value.args


def test_a_first_count_opens_its_lot_unless_the_name_looks_like_a_slip():
    state = State(Fold(), [Settings(2, "barley", DEFAULT)], next_lot=7)
    assert refusal(state, OpenLotIfNew("barely")) == (lots.NearMiss, "barely", "barley")
    assert carry_out(state, OpenLotIfNew("rye")) == [
        (LotOpened(RYE._replace(number=7)), "rye", None)
    ]
    assert carry_out(state, OpenLotIfNew("rye")) == []
    batch = Batch(7, 1, Count(14, 20), TODAY)
    assert carry_out(state, log(14, 20)) == [(BatchCounted(batch), "rye", None)]
    assert state.posterior == Beta(16, 8)
    assert carry_out(state, VoidBatch("1")) == [(BatchVoided(batch), "rye", batch)]


def test_a_later_look_is_the_same_batch_and_deciding_changes_no_state():
    state, now = rye(BatchCounted(GROWING)), replace(GROWING, count=Count(20, 40), date=TODAY)
    for _ in range(2):
        assert decide(state, log(8, tray="a", open=True)) == BatchCounted(now)
        assert decide(state, log(20, 40, "A")) == BatchCounted(replace(now, open=False))
    assert (state.open_under("A"), state.posterior) == ([GROWING], Beta(2, 2))


def test_a_look_may_repeat_the_count_and_the_date_but_not_go_back_on_either():
    state, finished = rye(BatchCounted(GROWING)), replace(GROWING, open=False)
    assert decide(state, log(12, 40, "A", date=GROWING.date)) == BatchCounted(finished)
    for command, why in (
        (log(11, 40, "A"), "cannot fall to 11/40"),
        (log(12, 40, "A", date=dt.date(2026, 3, 2)), "was counted on 2026-03-03"),
        (log(12, 41, "A"), "12/41 changes the number sown"),
    ):
        with pytest.raises(counting.NotTheNextLook, match=why):
            decide(state, command)


def test_seeds_that_the_lot_may_have_already_are_new_only_on_the_users_word():
    finished = Batch(1, 2, Count(5, 20), TODAY, "B")
    state, new = rye(BatchCounted(GROWING), BatchCounted(finished)), replace(finished, number=3)
    assert refusal(state, log(19, 40)) == (counting.MayBeARecount, Count(19, 40), [GROWING])
    assert refusal(state, log(5, 20, "B")) == (counting.TrayIsFinished, finished, new)
    assert refusal(state, log(1, 40, "A", again=True)) == (counting.TrayIsOpen, GROWING)
    assert decide(state, log(5, 20, "B", again=True)) == BatchCounted(new)
    assert decide(state, log(19, 40, again=True)).batch.number == 3


def test_outcomes_may_use_up_the_seeds_left_and_a_look_may_be_on_the_day_of_sowing():
    rest = Outcomes(hard=6, dead=4)
    batch = decide(rye(), log(90, 100, rest=rest, sown_on=TODAY)).batch
    assert (batch.rest, batch.sown_on) == (rest, TODAY)
    assert refusal(rye(), log(91, 100, rest=rest)) == (TooManyOutcomes, Count(91, 100), rest)


def test_an_amendment_changes_only_what_it_gives():
    state, now = rye(BatchCounted(GROWING)), replace(GROWING, count=Count(2, 40), note=None)
    assert decide(state, AmendBatch("A", new_count=Count(2, 40), note="")) == BatchAmended(now)
    assert decide(state, VoidBatch("1")) == BatchVoided(GROWING)
    assert refusal(state, AmendBatch("1", note="damp")) == (corrections.BatchUnchanged, GROWING)
    assert refusal(state, VoidBatch("2")) == (corrections.NoOneBatch, "rye", "2", False)


def test_an_open_tray_has_a_label_of_its_own():
    state = rye(BatchCounted(GROWING), BatchCounted(replace(GROWING, number=2, tray="B")))
    for label in ("a", ""):
        assert refusal(state, AmendBatch("2", tray=label)) == (corrections.LabelNeeded,)
    assert decide(state, AmendBatch("2", tray="b")).batch.tray == "b"


def test_a_name_must_be_free():
    state = State(folded(LotOpened(RYE)), others=[RYE, Settings(2, "Oat", DEFAULT)])
    assert decide(state, ChangeLot({}, name="RYE")) == LotChanged(RYE._replace(name="RYE"))
    assert refusal(state, ChangeLot({}, name="oat")) == (lots.CaseClash, "oat", "Oat")
    assert refusal(state, OpenLot("Oat", DEFAULT, keep_case=True)) == (lots.NameIsTaken, "Oat")
    assert refusal(state, ChangeLot({})) == (lots.LotUnchanged, "rye")


def test_a_lots_note_is_kept_replaced_or_removed():
    state = State(folded(LotOpened(RYE._replace(note="north"))))
    for typed, note in ((None, "north"), ("south", "south"), ("", None)):
        assert decide(state, ChangeLot({}, name="secale", note=typed)).settings.note == note


def test_a_lot_may_be_filled_to_its_limit_by_open_trays_and_finished_ones(monkeypatch):
    monkeypatch.setattr(limits, "LOT_TRIALS", 100)
    state = rye(BatchCounted(GROWING), BatchCounted(Batch(1, 2, Count(1, 20))))
    carry_out(state, log(1, 30))
    assert refusal(state, log(1, 11)) == (LotIsFull,)
    assert refusal(state, AmendBatch("3", new_count=Count(1, 41))) == (LotIsFull,)
    carry_out(state, AmendBatch("3", new_count=Count(1, 40)))
    carry_out(state, VoidBatch("2"))
    assert decide(state, log(1, 20)).batch.number == 4


def test_pass_is_refused_only_where_the_lot_may_be_counting_failures():
    valves = RYE._replace(terms=DEFAULT.changed({"below": 0.1}))
    counted, one = BatchCounted(Batch(1, 1, Count(0, 1))), Count(1, 1)
    for command in (log(*one), AmendBatch("1", new_count=one)):
        passed = command._replace(is_pass_or_fail=True)
        assert decide(rye(counted), passed).batch.count == one
        state = rye(counted, LotChanged(valves))
        assert decide(state, command).batch.count == one
        assert refusal(state, passed) == (counting.PassIsAmbiguous, valves)


def test_a_label_that_two_open_trays_have_names_neither_but_a_finished_tray_may_share_it():
    twin, finished = replace(GROWING, number=2), Batch(1, 3, Count(1, 2), tray="B")
    state = rye(*map(BatchCounted, (GROWING, twin, finished)))
    assert refusal(state, log(20, 40, "A")) == (counting.SeveralOpenTrays, "A")
    assert decide(state, AmendBatch("3", tray="A")).batch.tray == "A"
    assert decide(state, AmendBatch("2", note="dry")).batch.note == "dry"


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
    assert decide(state, log(1, 2)).batch.number == 3


counts = st.integers(0, 4).map(lambda successes: Count(successes, 6))
labels, numbers = st.sampled_from([None, "A", "B"]), st.sampled_from("123AB")
commands = st.one_of(
    st.builds(
        LogCount,
        counts,
        st.just(TODAY),
        date=st.sampled_from([None, GROWING.date]),
        tray=labels,
        open=st.booleans(),
        again=st.booleans(),
        amend=st.booleans(),
        rest=st.sampled_from([None, Outcomes(hard=1, empty=1)]),
        **dict.fromkeys(("note", "sown_on", "is_pass_or_fail"), st.none()),
    ),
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
        looks = [state.looks(number) for number in range(1, state.last_number + 1)]
        return state.lot, state.posterior, state.open_of_size(6), looks, by_label

    carried, events = rye(), []
    for command in commands:
        with suppress(Refusal):
            events += [change.event for change in carry_out(carried, command)]
        assert seen(carried) == seen(rye(*events))


def test_correcting_an_open_tray_on_a_later_date_is_no_further_look():
    later = log(15, 40, "A", amend=True, open=True, date=TODAY)
    now = replace(GROWING, count=Count(15, 40), date=TODAY)
    assert decide(rye(BatchCounted(GROWING)), later) == BatchAmended(now)


def test_only_a_later_look_at_a_finished_tray_keeps_the_last_one():
    finished = replace(GROWING, open=False)
    for count, event in ((Count(15, 40), BatchCounted), (Count(9, 40), BatchAmended)):
        decided = decide(rye(BatchCounted(finished)), log(*count, "A", amend=True, date=TODAY))
        assert decided == event(replace(finished, count=count, date=TODAY))


def test_a_look_on_the_same_day_number_is_not_an_earlier_one():
    seventh, eighth = (replace(GROWING, day=day).look for day in (7, 8))
    assert seventh.can_follow(seventh) and eighth.can_follow(seventh)
    assert not seventh.can_follow(eighth)


@pytest.mark.parametrize("rest", ["hard=1,hard=2", "hard", "hard=-1"])
def test_each_outcome_is_given_once_with_its_number(rest):
    with refused("Give each outcome once"):
        outcomes.with_numbers(rest)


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
    assert list(standing_looks(fold, fold.finished)) == [{"curve": 0, "day": 7, "total": 13}]
