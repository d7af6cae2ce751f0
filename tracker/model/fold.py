"""The fold: from recorded events to the lots and batches that stand.

Pass over the events of undone writes. Of the rest, the newest event of each lot and of each batch
says what it is now.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tracker.model.columns import EVENT_COLUMNS, Action, batch_keys, is_about, table_of
from tracker.model.events import BatchEvent, Event, LotEvent, Recorded, Settings, WriteUndone
from tracker.model.groups import last_of_each
from tracker.model.priors import Prior
from tracker.model.table import Array, Table


@dataclass(frozen=True)
class Fold:
    """The events of some lots, each lot's in the order recorded, and what they come to."""

    lot_events: list[Recorded[LotEvent]] = field(default_factory=list)
    batch_events: Table = field(default_factory=lambda: table_of([]))

    def after(self, recorded: Sequence[Recorded[Event]]) -> "Fold":
        of_lots: list[Any] = [each for each in recorded if isinstance(each.event, LotEvent)]
        of_batches: list[Any] = [each for each in recorded if isinstance(each.event, BatchEvent)]
        added = Table.joined(self.batch_events.only(*EVENT_COLUMNS), table_of(of_batches))
        return Fold(self.lot_events + of_lots, added)

    def as_of(self, event: int | None) -> "Fold":
        if event is None:
            return self
        return Fold(
            [each for each in self.lot_events if each.number <= event],
            self.batch_events.take(self.batch_events["event"] <= event),
        )

    def without(self, write: int) -> "Fold":
        return Fold(
            [each for each in self.lot_events if each.write != write],
            self.batch_events.take(self.batch_events["write"] != write),
        )

    @cached_property
    def undone(self) -> dict[int, int]:
        """Each undone write, with the number of the event that undid it."""
        return {
            event.write: number
            for number, _, event in self.lot_events
            if isinstance(event, WriteUndone)
        }

    @cached_property
    def live_lot_events(self) -> list[Recorded[LotEvent]]:
        return [
            each
            for each in self.lot_events
            if each.write not in self.undone and not isinstance(each.event, WriteUndone)
        ]

    @cached_property
    def is_live(self) -> Array:
        """Marks the batch events that have not been undone."""
        return ~self.batch_events.has("write", self.undone)

    @cached_property
    def lots(self) -> dict[int, Settings]:
        return {event.settings.number: event.settings for _, _, event in self.live_lot_events}

    @cached_property
    def batches(self) -> Table:
        """The newest event of each batch, void ones included, by lot and batch number."""
        events = self.batch_events
        batches = newest(events, self.is_live & (events["action"] != Action.MATCHED))
        amendments = events.take(self.is_live & (events["action"] == Action.AMENDED))
        return batches.with_columns(amended=is_about(batches, amendments))

    @cached_property
    def finished(self) -> Table:
        return self.batches.take((self.batches["action"] != Action.VOIDED) & ~self.batches["open"])

    @cached_property
    def open_trays(self) -> Table:
        return self.batches.take((self.batches["action"] != Action.VOIDED) & self.batches["open"])

    def last_batch_numbers(self, lots: Array) -> Array:
        """The highest number that each lot has given out. Undone ones are not given again."""
        events = self.batch_events
        highest = np.zeros(max(events["lot"].max(initial=0), lots.max(initial=0)) + 1, np.int64)
        np.maximum.at(highest, events["lot"], events["batch"])
        return highest[lots]

    def chosen_after_data(self, lot: int) -> set[Prior]:
        """The lot's prior, and those of its rivals, that it did not have at its first count."""
        counts = self.batch_events["event"][self.is_live & (self.batch_events["lot"] == lot)]
        if not len(counts):
            return set()
        first_count = counts.min()
        before = Fold([each for each in self.live_lot_events if each.number < first_count])
        then, now = before.lots[lot].terms, self.lots[lot].terms
        rivals = {rival for rival in now.rivals if isinstance(rival, Prior)}
        return ({now.prior} - {then.prior}) | (rivals - {then.prior, *then.rivals})


def newest(events: Table, among: Array) -> Table:
    """Each batch's newest event among those marked, by lot and batch number."""
    return events.take(np.flatnonzero(among)[last_of_each(batch_keys(events)[among])])
