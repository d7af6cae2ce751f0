"""One lot as the rules see it: a fold that is carried on, one event at a time."""

import copy
import datetime as dt
from collections import ChainMap, Counter, defaultdict
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from functools import cache

import numpy as np

from tracker.errors import InputError
from tracker.model import limits, names
from tracker.model.batches import Batch
from tracker.model.beta import Beta
from tracker.model.columns import Action, batch_of
from tracker.model.events import BatchCounted, BatchVoided, Event, LotEvent, Settings
from tracker.model.fold import Fold
from tracker.model.outcomes import OUTCOMES, as_counted
from tracker.model.parse import Count
from tracker.model.table import Table, is_present


class State:
    """The lot that a command names, if there is one, and the lots whose names could clash.

    Finished batches stay in the fold's columns until a rule asks for one, so that a lot of a
    million batches is as quick to carry on as a lot of two.
    """

    def __init__(self, fold: Fold, others: Sequence[Settings] = (), next_lot: int = 1) -> None:
        """`fold` holds the events of this one lot, or none."""
        self.settings = next(iter(fold.lots.values()), None)
        self.others, self.next_lot = others, next_lot
        self.last_number = int(fold.batch_events["batch"].max(initial=0))
        self.open_trays = {row["batch"]: batch_of(row) for row in fold.open_trays}
        self.open_sizes = Counter(tray.count.trials for tray in self.open_trays.values())
        # The batches that have changed since the fold, with None for one that was voided.
        self._since: MutableMapping[int, Batch | None] = {}
        self._fold = fold
        # For each batch, the dates of the looks that a later look has replaced since the fold.
        self._superseded: MutableMapping[int, tuple[dt.date | None, ...]] = {}
        self._labels = cache(lambda: _numbers_by_label(fold.batches))
        self._totals = [int(fold.finished[n].sum()) for n in ("successes", "trials", *OUTCOMES)]

    @property
    def lot(self) -> Settings:
        assert self.settings, "only a command that opens a lot may name one that does not exist"
        return self.settings

    @property
    def total(self) -> Count:
        """Of the finished batches, as the lot's terms count them."""
        successes, trials, *rest = self._totals
        return Count(*as_counted(successes, trials, rest, self.lot.terms.weights))

    @property
    def posterior(self) -> Beta:
        return self.lot.terms.prior.shapes.after(*self.total)

    def batch(self, number: int) -> Batch | None:
        """The finished batch or open tray of that number, unless it is void."""
        if number in self._since:
            return self._since[number]
        if number > self.last_number:
            return None
        numbers = self._fold.batches["batch"]
        found = self._fold.batches.take(slice(*np.searchsorted(numbers, [number, number + 1])))
        return next((batch_of(row) for row in found if row["action"] != Action.VOIDED), None)

    def earlier_looks(self, number: int) -> list[dt.date]:
        """The dates of a batch's looks before its newest one."""
        events = self._fold.batch_events.only("batch", "action", "date")
        dates: list[dt.date | None] = []
        for event in events.take(self._fold.is_live & (events["batch"] == number)):
            if event["action"] == Action.COUNTED:
                dates.append(event["date"])
            elif event["action"] == Action.AMENDED:
                dates[-1] = event["date"]
        return [date for date in (*dates[:-1], *self._superseded.get(number, ())) if date]

    def open_under(self, label: str) -> list[Batch]:
        numbers = self._labels()[names.tray_key(label)].keys() & self.open_trays.keys()
        return list(self._still_under(label, sorted(numbers)))

    def finished_under(self, label: str) -> Iterator[Batch]:
        """The finished batches that have this label, newest first."""
        numbers = reversed(self._labels()[names.tray_key(label)])
        return (batch for batch in self._still_under(label, numbers) if not batch.open)

    def _still_under(self, label: str, numbers: Iterable[int]) -> Iterator[Batch]:
        for batch in map(self.batch, numbers):
            if batch and names.tray_key(batch.tray) == names.tray_key(label):
                yield batch

    def apply(self, event: Event) -> None:
        """Carries the fold on. An undo is not applied: the lot is folded afresh after one."""
        if isinstance(event, LotEvent):
            self.settings = event.settings
            return
        batch = event.batch
        if before := self.batch(batch.number):
            self._tally(before, -1)
            if isinstance(event, BatchCounted):
                dates = self._superseded.get(batch.number, ())
                self._superseded[batch.number] = (*dates, before.date)
        self.last_number = max(self.last_number, batch.number)
        self._since[batch.number] = None if isinstance(event, BatchVoided) else batch
        if not isinstance(event, BatchVoided):
            self._tally(batch, +1)
        if batch.tray:
            self._index(names.tray_key(batch.tray), batch.number)

    def _index(self, label: str, number: int) -> None:
        numbers = self._labels()[label]
        if number not in numbers and number < next(reversed(numbers), 0):
            self._labels()[label] = dict.fromkeys(sorted([*numbers, number]))
        else:
            numbers[number] = None

    def _tally(self, batch: Batch, sign: int) -> None:
        if not batch.open:
            numbers = zip(self._totals, (*batch.count, *batch.rest), strict=True)
            self._totals = [total + sign * number for total, number in numbers]
            return
        self.open_sizes[batch.count.trials] += sign
        if sign > 0:
            self.open_trays[batch.number] = batch
        else:
            del self.open_trays[batch.number]

    def scratch(self) -> "State":
        """A copy on which a rule can try its events, leaving this state as it is."""
        trial = copy.copy(self)
        trial.open_trays, trial.open_sizes = self.open_trays.copy(), self.open_sizes.copy()
        trial._since = ChainMap({}, self._since)
        trial._superseded = ChainMap({}, self._superseded)
        return trial

    def check_limit(self) -> None:
        still_open = sum(size * trays for size, trays in self.open_sizes.items())
        _, finished, *_ = self._totals
        check_lot_trials(finished + still_open)


def check_lot_trials(trials: int) -> None:
    if trials > limits.LOT_TRIALS:
        raise InputError(
            f"That is past the limit of {limits.LOT_TRIALS:,} trials in a lot. Start another lot."
        )


def _numbers_by_label(batches: Table) -> defaultdict[str, dict[int, None]]:
    """For each label, the numbers of the batches that may have it, as a set in rising order.

    Nothing is ever taken out, so a reader checks each batch, and a scratch state can share it.
    """
    found: defaultdict[str, dict[int, None]] = defaultdict(dict)
    labelled = batches.only("tray", "batch").take(is_present(batches["tray"]))
    for label, number in zip(labelled["tray"].tolist(), labelled["batch"].tolist(), strict=True):
        found[names.tray_key(label)][number] = None
    return found
