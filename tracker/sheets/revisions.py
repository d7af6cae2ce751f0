"""What a sheet's rows do to batches that the ledger has: move them on, correct them, or nothing."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tracker.model import parse, trails
from tracker.model.batches import Look, has_too_many_outcomes, is_before_sowing
from tracker.model.columns import BATCH_COLUMNS, COUNT, Action
from tracker.model.outcomes import OUTCOMES
from tracker.model.table import Array, Table, is_present, unfilled
from tracker.sheets import events
from tracker.sheets.drift import drifts
from tracker.sheets.lookalikes import continuation
from tracker.sheets.matching import differs
from tracker.sheets.sheet import Sheet, dated
from tracker.sheets.sources import Sources


@dataclass(frozen=True)
class Revision:
    """Batches that the ledger `held`, each beside what the sheet said of it and says `now`."""

    sheet: Sheet
    held: Table
    was: Table
    now: Table
    moves_on: Array  # marks the further looks, as opposed to corrections
    carried: Array  # the seeds that a batch has, and the sheet's total leaves out
    on: dt.date | None  # dates a further look that has no date

    @classmethod
    def of_own(
        cls,
        sheet: Sheet,
        ledger: Sources,
        was: Table,
        now: Table,
        moves_on: bool,
        on: dt.date | None,
    ) -> "Revision":
        """Of the batches that this sheet gave before."""
        held, layout = ledger.fold.batches.take(was["held"]), sheet.layout
        drift = drifts(ledger.fold, held, ledger.this.writes)
        # A further look adds to a correction by hand, but a corrected row takes its place.
        carried = np.array([each.seeds_in_all if moves_on else each.seeds_before for each in drift])
        carried *= layout.partial or (layout.by_the_seed and not layout.cumulative)
        if not moves_on:  # correcting an earlier look leaves a later one as it is
            is_earlier = np.array([each.is_overtaken for each in drift])
            is_earlier &= (now["date"] < held["date"]) | ~is_present(now["date"])
            is_earlier &= now["successes"] + carried <= held["successes"]
            was = was.replaced(is_earlier, now.only("successes", "date", "day"))
        return cls(sheet, held, was, now, np.full(len(now), moves_on), carried, on)

    @classmethod
    def of_others(cls, sheet: Sheet, held: Table, rows: Table, on: dt.date | None) -> "Revision":
        """Of batches from elsewhere, which a row changes only in what it gives."""
        found = continuation(sheet, held, dated(rows, on))
        batch, row = Look.of(held), Look.of(dated(rows, on))
        is_earlier_look = row.is_before(batch) & (row.successes < batch.successes)
        is_later_look = found.can_follow & (held["open"] | (row.days_since(batch) > 0))
        # Taken to have been blank before too, a blank cell is no change, and erases nothing.
        was = held.with_columns(looks=unfilled("O", len(held)))
        for name in BATCH_COLUMNS:
            is_blank = rows[name] == 0 if name in OUTCOMES else ~is_present(rows[name])
            was = was.replaced(is_blank, rows.only(name))
        was = was.replaced(~held["open"], rows.only("open"))  # nor is a finished tray opened again
        carried = np.where(found.can_follow, found.carried, 0)
        return cls(sheet, held, was, rows, is_later_look | is_earlier_look, carried, on)

    @cached_property
    def as_said(self) -> Table:
        """Each batch with what has changed in the sheet, and all else kept."""
        held, was, now = self.held, self.was, self.now
        said = now.with_columns(successes=now["successes"] + self.carried)
        after = held.with_columns(row=now["row"], looks=self._trails())
        for name in BATCH_COLUMNS:
            after = after.replaced(differs(was[name], now[name]), said.only(name))
        # A further look replaces the last, even one that was amended. Finishing a tray is no look.
        has_looked = self.moves_on & (trails.of(was) != trails.of(now))
        after = after.replaced(has_looked, said.only("successes", "day"))
        grown = Table(trials=held["trials"] + now["trials"] - was["trials"])
        after = after.replaced(self.moves_on, grown)
        if self.on:
            after = after.replaced(self.has_no_date, dated(now, self.on).only("date"))
        return after

    @property
    def has_no_date(self) -> Array:
        """Marks the further looks that the sheet does not date."""
        marks: Array = self.moves_on & ~is_present(self.now["date"])
        return marks

    @property
    def misfits(self) -> Array:
        """Marks the further looks that are below the ledger's count, or above the number sown."""
        count = self.as_said["successes"]
        is_amiss = (count < self.held["successes"]) | (count > self.as_said["trials"])
        marks: Array = self.moves_on & is_amiss & ~self._is_past_changing
        return marks

    @cached_property
    def _is_past_changing(self) -> Array:
        """A void batch stays void, and one that the bench has looked at since stays as it is."""
        is_overtaken = self.moves_on & Look.of(self.as_said).is_before(Look.of(self.held))
        marks: Array = (self.held["action"] == Action.VOIDED) | is_overtaken
        return marks

    def events(self) -> Table:
        """New looks, each batch as it is after, and a note wherever the sheet says otherwise."""
        held, now, after = self.held, self.now, _made_sound(self.as_said, self.now)
        has_news = _any_differs(after, held) | differs(self.was["looks"], now["looks"])
        changes = has_news & ~self._is_past_changing
        actions = np.where(self.moves_on, Action.COUNTED, Action.AMENDED)
        return Table.joined(
            events.looked_at(self._new_looks(self.moves_on & changes), after),
            events.of(after, actions).take(changes),
            events.matched(held, now).take(~changes | _any_differs(after, now)),
        )

    def _new_looks(self, among: Array) -> Table:
        """The looks of these rows that lie between the ledger's newest and the row's own."""
        looks = self.sheet.looks_of(self.now)
        tray = looks["place"]
        looks = looks.with_columns(successes=looks["successes"] + self.carried[tray])
        look, last = Look.of(looks), Look.of(self.held.take(tray))
        is_new = look.can_follow(last) & (last.is_before(look) | (look.successes > last.successes))
        return looks.take(is_new & among[tray])

    def _trails(self) -> Array:
        """A trail says that the earlier looks are these, even if one look is all that is left."""
        has_looks = is_present(self.was["looks"]) | is_present(self.now["looks"])
        no_trail = unfilled("O", len(self.now))
        return np.where(has_looks & (self.carried == 0), trails.of(self.now), no_trail)


def _made_sound(batches: Table, rows: Table) -> Table:
    """Where what was done by hand no longer fits, the sheet is right."""
    count, outcomes = (batches["successes"], batches["trials"]), sum(batches[n] for n in OUTCOMES)
    adds_up = parse.is_count(*count) & ~has_too_many_outcomes(*count, outcomes)
    batches = batches.replaced(~adds_up, rows.only(*COUNT, *OUTCOMES))
    is_too_early = is_before_sowing(batches["date"], batches["sown_on"])
    return batches.replaced(is_too_early, rows.only("sown_on"))


def _any_differs(one: Table, other: Table) -> Array:
    unequal: Array = np.any([differs(one[name], other[name]) for name in BATCH_COLUMNS], axis=0)
    return unequal
