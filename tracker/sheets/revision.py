"""What one row does to a batch that has been counted or corrected somewhere else as well."""

import datetime as dt
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from tracker.model import parse, trails
from tracker.model.batches import Batch
from tracker.model.columns import Action, batch_of
from tracker.model.outcomes import NO_OUTCOMES, Outcomes
from tracker.model.parse import Count
from tracker.model.table import Row
from tracker.model.trails import TrailLook
from tracker.sheets.reconcile import Reconciled
from tracker.sheets.sheet import Sheet

_DETAILS = ("date", "day", "tray", "note", "sown_on", "open")


class Said(NamedTuple):
    """What a row says of a tray."""

    batch: Batch
    looks: list[TrailLook]

    @classmethod
    def of(cls, row: Row) -> "Said":
        return cls(batch_of({"batch": 0} | row), trails.looks_in(row))

    @property
    def totals(self) -> list[int]:
        return [look.total for look in self.looks]


@dataclass(frozen=True)
class Revision:
    """A batch that the ledger `held`, beside what the sheet said of it and says `now`."""

    held: Batch
    is_void: bool  # and so it stays
    was: Said
    now: Said
    moves_on: bool  # the row is a further look, and no correction
    found: Reconciled
    sheet: Sheet
    on: dt.date | None  # dates a further look that has no date

    @classmethod
    def by_a_new_row(
        cls,
        batch: Row,
        row: Row,
        can_follow: bool,
        found: Reconciled,
        sheet: Sheet,
        on: dt.date | None,
    ) -> "Revision":
        """A row that is new to the batch changes only what it gives. A blank erases nothing."""
        held, now = batch_of(batch), Said.of(row)
        look, last = replace(now.batch, date=now.batch.date or on).look, held.look
        is_later = can_follow and (held.open or look.days_since(last) > 0)
        blanks: Row = {name: None for name in _DETAILS if getattr(now.batch, name) is None}
        as_if_said = replace(held, **blanks, rest=NO_OUTCOMES, open=held.open or now.batch.open)
        was = Said(as_if_said, trails.looks_in(batch | {"looks": None}))
        if look.successes < last.successes and look.is_before(last):
            was = now  # an earlier look changes nothing
        is_void = batch["action"] == Action.VOIDED
        return cls(held, is_void, was, now, bool(is_later), found, sheet, on)

    @cached_property
    def after(self) -> Batch:
        """The batch with what has changed in the sheet, and all else kept."""
        held, was, now = self.held, self.was.batch, self.now.batch
        changed = {n: getattr(now, n) for n in _DETAILS if getattr(now, n) != getattr(was, n)}
        batch = replace(held, **changed, count=self._count, rest=self._outcomes)
        if self._has_looked:
            batch = replace(batch, day=now.day)
        if self.moves_on and not now.date:
            batch = replace(batch, date=self.on or batch.date)
        if self.found.is_overtaken:
            count = Count(held.count.successes, batch.count.trials)
            is_open = held.open and batch.open
            batch = replace(batch, count=count, date=held.date, day=held.day, open=is_open)
        # Where the count no longer fits what was done by hand, the sheet's is right.
        return batch if parse.is_count(*batch.count) else replace(batch, count=now.count)

    @property
    def _outcomes(self) -> Outcomes:
        carried = self.found.outcomes if self.sheet.adds_outcomes else NO_OUTCOMES
        each = zip(self.held.rest, self.was.batch.rest, self.now.batch.rest, carried, strict=True)
        return Outcomes(*(own if new == old else new + more for own, old, new, more in each))

    @property
    def _has_looked(self) -> bool:
        """A further look replaces the last, even one that was amended. Finishing a tray is none."""
        return self.moves_on and self.now.looks != self.was.looks

    @cached_property
    def _count(self) -> Count:
        held, was, now = self.held.count, self.was.batch.count, self.now.batch.count
        if self._is_sown_in_doubt:
            return now
        if self.moves_on and self.sheet.layout.by_the_seed and not self.sheet.layout.has_looks:
            more = Count(now.successes - was.successes, now.trials - was.trials)
            return Count(held.successes + more.successes, held.trials + more.trials)
        has_new_total = self._has_looked or self.now.totals != self.was.totals
        successes = now.successes + self.found.carried if has_new_total else held.successes
        # A number sown that is worked out from the seeds remaining lacks those that are carried.
        sown = now.trials + (self.found.carried if self.sheet.layout.remaining else 0)
        has_new_size = now.trials != was.trials and sown != held.trials
        return Count(successes, now.trials if has_new_size else held.trials)

    @property
    def _is_sown_in_doubt(self) -> bool:
        """A share is of the sheet's number sown, and new seeds may have been added by hand too."""
        held, was, layout = self.held.count, self.was.batch.count, self.sheet.layout
        if self.now.batch.count == was or held.trials == was.trials:
            return False
        has_gained_seeds = layout.by_the_seed and held.trials > was.trials
        return bool(layout.percent or layout.fraction or has_gained_seeds)

    @property
    def is_in_doubt(self) -> bool:
        """Whether this further look disagrees with what the ledger has from elsewhere."""
        if self.is_void or not self.moves_on:
            return False
        held, count = self.held.count, self._count
        can_follow = held.successes <= count.successes <= count.trials
        is_amiss = not (can_follow or self.found.is_overtaken)
        return is_amiss or self.found.is_in_doubt or (self._is_sown_in_doubt and count != held)

    @property
    def action(self) -> Action:
        """MATCHED if the batch stays as it is."""
        was, now = self.was.looks, self.now.looks
        has_other_looks = was != now and max(len(was), len(now)) > 1
        if self.is_void or (self.after == self.held and not has_other_looks):
            return Action.MATCHED
        is_look = self.moves_on and not (self.found.is_overtaken or self.found.fills_in)
        return Action.COUNTED if is_look else Action.AMENDED

    @property
    def is_apart(self) -> bool:
        """Whether the batch's count is not simply its row's, before or after."""
        was, now = self.was.batch.count, self.now.batch.count
        return self.is_void or self.held.count != was or self.after.count != now
