"""The fold: from events to the lots and batches that stand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tracker.errors import InputError
from tracker.model import limits
from tracker.model.events import (
    AMENDED,
    FINISHED,
    MATCHED,
    OPEN,
    WRITE_UNDONE,
    Draft,
    Kind,
    LotEvent,
)
from tracker.model.priors import Prior
from tracker.model.table import Array, Table, firsts, lasts, sums


@dataclass(frozen=True)
class State:
    """The events of some lots, each lot's in the order recorded, and what they come to.

    Events of an undone write are passed over. Of the rest, the newest for each lot and for each
    batch is its state.
    """

    lot_events: list[LotEvent]
    batch_events: Table

    def as_of(self, event: int | None) -> "State":
        if event is None:
            return self
        return State(
            [each for each in self.lot_events if each.event <= event],
            self.batch_events.take(self.batch_events["event"] <= event),
        )

    def after(self, draft: Draft) -> "State":
        return State(self.lot_events + draft.lots, Table.joined(self.batch_events, draft.batches))

    @cached_property
    def undone(self) -> dict[int, int]:
        """Each undone write, with the event that undid it."""
        return {each.undoes: each.event for each in self.lot_events if each.undoes is not None}

    @cached_property
    def live_lot_events(self) -> list[LotEvent]:
        undone = self.undone
        return [e for e in self.lot_events if e.type != WRITE_UNDONE and e.write not in undone]

    @cached_property
    def is_live(self) -> Array:
        """Marks the batch events that are not undone."""
        return ~np.isin(self.batch_events["write"], list(self.undone))

    def live_batch_events(self, *columns: str) -> Table:
        return self.batch_events.only(*columns).take(self.is_live)

    @cached_property
    def lots(self) -> dict[int, LotEvent]:
        return {event.lot: event for event in self.live_lot_events}

    @cached_property
    def batches(self) -> Table:
        """The newest event of each batch, whether finished, open or void, by lot and number."""
        return self._batches_now((*FINISHED, *OPEN, Kind.batch_voided))

    @cached_property
    def finished(self) -> Table:
        return self._batches_now(FINISHED)

    @cached_property
    def open_trays(self) -> Table:
        return self._batches_now(OPEN)

    def _batches_now(self, kinds: tuple[Kind, ...]) -> Table:
        events = self.batch_events
        batches = events.take(self._newest[np.isin(events["type"][self._newest], kinds)])
        amended = events.only("lot", "batch").take(self.is_live & np.isin(events["type"], AMENDED))
        return batches.with_columns(amended=np.isin(batch_keys(batches), batch_keys(amended)))

    @cached_property
    def _newest(self) -> Array:
        return newest(
            self.batch_events, self.is_live & ~np.isin(self.batch_events["type"], MATCHED)
        )

    def last_batch_numbers(self, lots: Array) -> Array:
        """The highest number that each lot has given out. Undone ones are not given again."""
        events = self.batch_events
        highest = np.zeros(max(events["lot"].max(initial=0), lots.max(initial=0)) + 1, np.int64)
        np.maximum.at(highest, events["lot"], events["batch"])
        return highest[lots]

    def chosen_after_data(self, lot: int) -> tuple[set[Prior], set[Prior]]:
        """The lot's prior, and those of its rivals, that it did not have at its first count."""
        counted = self.batch_events["event"][self.is_live & (self.batch_events["lot"] == lot)]
        events = [each for each in self.live_lot_events if each.lot == lot]
        early = [each.terms for each in events if not len(counted) or each.event < counted[0]]
        then, now = early[-1], events[-1].terms
        rivals = {rival for rival in now.rivals if isinstance(rival, Prior)}
        return {now.prior} - {then.prior}, rivals - {then.prior, *then.rivals}

    def check_lot_limit(self, draft: Draft) -> None:
        needed = ("write", "lot", "type", "batch", "trials")
        events = Table.joined(self.batch_events.only(*needed), draft.batches)
        if events["trials"].sum() > limits.LOT_TRIALS:  # or else no lot can be past it
            batches = State(self.lot_events + draft.lots, events).batches
            standing = np.isin(batches["type"], FINISHED + OPEN)
            check_lot_trials(int(sums(batches["trials"] * standing, batches["lot"], 1).max()))


def check_lot_trials(trials: int) -> None:
    if trials > limits.LOT_TRIALS:
        raise InputError(
            f"That is past the limit of {limits.LOT_TRIALS:,} trials in a lot. Start another lot."
        )


def batch_keys(events: Table) -> Array:
    """One number for each lot and batch."""
    keys: Array = events["lot"] << 32 | events["batch"]
    return keys


def newest(events: Table, among: Array) -> Array:
    """The place of each batch's newest event among those marked, by lot and batch number."""
    keys = batch_keys(events)[among]
    order = np.argsort(keys, kind="stable")
    return np.flatnonzero(among)[order[lasts(firsts(keys[order]))]]
