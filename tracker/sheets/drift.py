"""How a batch and its row in a sheet have come apart, through counts and corrections elsewhere.

If the bench counted 12 and a sheet then gave 5 more, the batch has 17 and the sheet's total is 5.
The other 12 have to be added to each total that the sheet gives later.
"""

from collections import defaultdict
from collections.abc import Collection
from itertools import groupby
from operator import itemgetter

from tracker.model import trails
from tracker.model.batches import Batch
from tracker.model.columns import Action, batch_of, is_about
from tracker.model.fold import Fold
from tracker.model.table import Row, Table


class Drift:
    """The fold of one batch's events, from the point of view of one sheet."""

    def __init__(self) -> None:
        self.seeds_before = 0  # those that the batch had when the sheet took it up
        self.seeds_in_all = 0  # with what has been corrected by hand since
        self.is_overtaken = False  # the ledger has a later look than the sheet
        self._batch: Batch | None = None  # as the ledger has it
        self._row: Batch | None = None  # as the sheet has it
        self._is_one_look = False  # those two are of the same look

    def after_its_import(self, events: list[Row]) -> None:
        """An import changes the batch, or notes what the row says, or does both in that order."""
        row, changes = batch_of(events[-1]), [e for e in events if e["action"] != Action.MATCHED]
        batch = batch_of(changes[-1]) if changes else self._batch
        assert batch, "a note follows the batch that it is about"
        has_set_the_count = changes and (
            not self._batch
            or changes[-1]["action"] == Action.COUNTED
            or batch.count != self._batch.count
        )
        if has_set_the_count or (not self._row and batch.count == row.count):
            self._is_one_look, self.is_overtaken = True, False
        elif not self._row:
            self.is_overtaken = bool(row.look.is_before(batch.look))
        if self._row and _when(row) == _when(self._row) and row.count != self._row.count:
            self.seeds_in_all = self.seeds_before  # the row has been corrected too
        if self._is_one_look:
            self.seeds_in_all = batch.count.successes - row.count.successes
        if self._row is None:
            self.seeds_before = self.seeds_in_all
        self._batch, self._row = batch, row
        if events[-1]["looks"] == trails.GONE:  # if the row comes back, it starts afresh
            self._row, self._is_one_look, self.seeds_in_all = None, False, 0

    def after_another_write(self, events: list[Row]) -> None:
        for event in (each for each in events if each["action"] != Action.MATCHED):
            self._batch = batch_of(event)
            if event["action"] == Action.COUNTED:
                self._is_one_look, self.is_overtaken = False, self._row is not None
            elif self._row and self._is_one_look:
                self.seeds_in_all = self._batch.count.successes - self._row.count.successes


def _when(batch: Batch) -> object:
    return batch.date, batch.day


def drifts(fold: Fold, batches: Table, imports: Collection[int]) -> list[Drift]:
    """For each of a sheet's batches. `imports` are that sheet's writes."""
    events, own = fold.batch_events, set(imports)
    events = events.take(fold.is_live & is_about(events, batches))
    # Most batches have had nothing but the sheet's own changes, and need not be gone through.
    signs = events.take(~events.has("write", own) | (events["action"] == Action.MATCHED))
    events = events.take(is_about(events, signs)).sorted_by("lot", "batch")
    found: defaultdict[tuple[int, ...], Drift] = defaultdict(Drift)
    for (lot, batch, write), its in groupby(events, itemgetter("lot", "batch", "write")):
        drift = found[lot, batch]
        take_in = drift.after_its_import if write in own else drift.after_another_write
        take_in(list(its))
    none = Drift()
    return [found.get(key, none) for key in batches.tuples("lot", "batch")]
