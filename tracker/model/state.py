"""One lot as the rules see it: its fold, carried on one event at a time."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tracker.model import names
from tracker.model.batches import Batch, check_lot_trials
from tracker.model.beta import Beta
from tracker.model.columns import events_in
from tracker.model.events import (
    BatchAmended,
    BatchCounted,
    BatchEvent,
    BatchVoided,
    Event,
    LotEvent,
    Settings,
)
from tracker.model.fold import Fold
from tracker.model.outcomes import OUTCOMES
from tracker.model.parse import Count
from tracker.model.table import Index, is_present

_TOTALS = (*Count._fields, *OUTCOMES)


class Label(NamedTuple):
    key: str
    is_open: bool


def fold_in(event: BatchEvent, looks: list[Batch]) -> None:
    """What an event does to a batch's looks. The last look is the batch as it stands."""
    match event:
        case BatchCounted(batch):
            looks.append(batch)
        case BatchAmended(batch):
            looks[-1:] = [batch]  # a slice, since a void batch has no look to replace
        case BatchVoided():
            looks.clear()


class State:
    """The lot that a command names, if there is one, and the lots whose names could clash.

    A batch's events stay in the fold's columns until a rule asks for that batch, so that a lot of
    a million batches is as quick to carry on as a lot of two.
    """

    def __init__(self, fold: Fold, others: Sequence[Settings] = (), next_lot: int = 1) -> None:
        """`fold` holds the events of this one lot, or none."""
        self.settings = next(iter(fold.lots.values()), None)
        self.others, self.next_lot = others, next_lot
        self.last_number = int(fold.batch_events["batch"].max(initial=0))
        self._fold = fold
        self._looks: dict[int, list[Batch]] = {}
        self._finished = {name: fold.finished.total(name) for name in _TOTALS}
        self._sown = fold.finished.total("trials") + fold.open_trays.total("trials")
        self._open_by_size: defaultdict[int, list[int]] = defaultdict(list)
        for number, trials in fold.open_trays.tuples("batch", "trials"):
            self._open_by_size[trials].append(number)

    @property
    def lot(self) -> Settings:
        assert self.settings, "only a command that opens a lot may name one that does not exist"
        return self.settings

    @property
    def total(self) -> Count:
        """Of the finished batches, as the lot's terms count them."""
        return Count(*self.lot.terms.as_counted(self._finished)) if self.settings else Count(0, 0)

    @property
    def posterior(self) -> Beta:
        return self.lot.terms.prior.shapes.after(*self.total)

    def looks(self, number: int) -> list[Batch]:
        """That batch as it stood at each look. A void batch has none."""
        if number not in self._looks:
            looks = self._looks[number] = []
            if number <= self.last_number:
                for recorded in events_in(self._stored_events[number]):
                    if recorded.write not in self._fold.undone:
                        fold_in(recorded.event, looks)
        return self._looks[number]

    def batch(self, number: int) -> Batch | None:
        looks = self.looks(number)
        return looks[-1] if looks else None

    def open_under(self, label: str | None) -> list[Batch]:
        numbers = self._by_label[Label(names.tray_key(label), is_open=True)] if label else []
        return [self.looks(number)[-1] for number in numbers]

    def finished_under(self, label: str | None) -> Iterator[Batch]:
        """Newest first."""
        numbers = self._by_label[Label(names.tray_key(label), is_open=False)] if label else []
        return (self.looks(number)[-1] for number in reversed(numbers))

    def open_of_size(self, trials: int) -> list[Batch]:
        return [self.looks(number)[-1] for number in self._open_by_size[trials]]

    def check(self, event: BatchEvent, against_earlier_looks: bool) -> None:
        """Refuses an event whose batch does not add up, or would take the lot past its limit."""
        batch, looks = event.batch, self.looks(event.batch.number)
        earlier = looks[:-1] if isinstance(event, BatchAmended) else looks
        batch.check(earlier if against_earlier_looks else ())
        sown_before = looks[-1].count.trials if looks else 0
        check_lot_trials(self._sown - sown_before + batch.count.trials)

    def apply(self, event: Event) -> None:
        """Takes in one more event. An undo is not applied: the lot is folded afresh after one."""
        if isinstance(event, LotEvent):
            self.settings = event.settings
            return
        number = event.batch.number
        if before := self.batch(number):
            self._add_to_totals(before, times=-1)
            for numbers in self._lists_with(before):
                numbers.remove(number)
        fold_in(event, self.looks(number))
        if now := self.batch(number):
            self._add_to_totals(now, times=1)
            for numbers in self._lists_with(now):
                insort(numbers, number)
        self.last_number = max(self.last_number, number)

    def _add_to_totals(self, batch: Batch, times: int) -> None:
        self._sown += times * batch.count.trials
        if not batch.open:
            for name, seeds in zip(_TOTALS, (*batch.count, *batch.rest), strict=True):
                self._finished[name] += times * seeds

    def _lists_with(self, batch: Batch) -> Iterator[list[int]]:
        """The lists of batch numbers in which this batch is to be found."""
        if batch.tray:
            yield self._by_label[Label(names.tray_key(batch.tray), batch.open)]
        if batch.open:
            yield self._open_by_size[batch.count.trials]

    @cached_property
    def _by_label(self) -> defaultdict[Label, list[int]]:
        """The batch numbers under each label, of open trays and of finished ones."""
        found = defaultdict(list)
        for batches in (self._fold.open_trays, self._fold.finished):
            labelled = batches.take(is_present(batches["tray"]))
            for number, label, is_open in labelled.tuples("batch", "tray", "open"):
                found[Label(names.tray_key(label), is_open)].append(number)
        return found

    @cached_property
    def _stored_events(self) -> Index:
        return Index(self._fold.batch_events, by="batch")
