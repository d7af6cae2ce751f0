"""What a sheet's rows do to batches that the ledger has: move them on, correct them, or nothing."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tracker.model import parse, trails
from tracker.model.batches import Look, has_too_many_outcomes, is_before_sowing
from tracker.model.columns import BATCH_COLUMNS, COUNT, Action
from tracker.model.outcomes import OUTCOMES
from tracker.model.parse import Count
from tracker.model.table import Array, Table, is_present, objects, unfilled
from tracker.sheets import events
from tracker.sheets.lookalikes import continuation
from tracker.sheets.matching import differs
from tracker.sheets.reconcile import Clock, Past, Reconciled, reconcile
from tracker.sheets.sheet import Sheet, dated
from tracker.sheets.sources import Sources


@dataclass(frozen=True)
class Apart:
    """A batch whose count is not simply that of its row, before an import or after it."""

    lot: str
    batch: int
    in_the_sheet: str
    before: str
    after: str | None  # None for a void batch


@dataclass(frozen=True)
class Revision:
    """Batches that the ledger `held`, each beside what the sheet said of it and says `now`."""

    sheet: Sheet
    held: Table
    was: Table
    now: Table
    moves_on: Array  # marks the further looks, as opposed to corrections
    found: Table  # with the columns of `Reconciled`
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
        found, own = [Reconciled()] * len(now), set(ledger.this.writes)
        for place, its_events in ledger.with_a_past_elsewhere(held):
            row = now[place]
            clock = Clock.of(row, row["sown_on"] or its_events[-1]["sown_on"])
            found[place] = reconcile(Past(clock, its_events, own), row, layout.partial)
        return cls(sheet, held, was, now, np.full(len(now), moves_on), _as_columns(found), on)

    @classmethod
    def of_others(cls, sheet: Sheet, held: Table, rows: Table, on: dt.date | None) -> "Revision":
        """Of batches from elsewhere, which a row changes only in what it gives."""
        next_look = continuation(sheet, held, dated(rows, on))
        batch, row = Look.of(held), Look.of(dated(rows, on))
        is_earlier = row.is_before(batch) & (row.successes < batch.successes)
        is_later = next_look.can_follow & (held["open"] | (row.days_since(batch) > 0))
        # Taken to have been blank before too, a blank cell is no change, and erases nothing.
        was = held.with_columns(looks=unfilled("O", len(held)))
        for name in BATCH_COLUMNS:
            is_blank = rows[name] == 0 if name in OUTCOMES else ~is_present(rows[name])
            was = was.replaced(is_blank | is_earlier, rows.only(name))
        was = was.replaced(~held["open"], rows.only("open"))  # nor is a finished tray opened again
        was = was.replaced(is_earlier, rows.only("looks"))
        carried = np.where(next_look.can_follow, next_look.carried, 0)
        found = _as_columns([Reconciled()] * len(rows)).with_columns(carried=carried)
        return cls(sheet, held, was, rows, is_later, found, on)

    @cached_property
    def after(self) -> Table:
        """Each batch with what has changed in the sheet, and all else kept."""
        held, was, now = self.held, self.was, self.now
        after = held.with_columns(row=now["row"], looks=self._trails())
        for name in BATCH_COLUMNS.keys() - COUNT:
            after = after.replaced(differs(was[name], now[name]), now.only(name))
        after = after.with_columns(**self._counts.columns)
        if self.on:
            after = after.replaced(self.has_no_date, dated(now, self.on).only("date"))
        later_look = held.only("successes", "date", "day").with_columns(
            open=held["open"] & after["open"]
        )
        after = after.replaced(self.found["is_overtaken"], later_look)
        # Where the count no longer fits what was done by hand, the sheet's is right.
        return after.replaced(
            ~parse.is_count(*after.only(*COUNT).columns.values()), now.only(*COUNT)
        )

    @cached_property
    def _counts(self) -> Table:
        held, was, now, layout = self.held, self.was, self.now, self.sheet.layout
        if (
            layout.by_the_seed and not layout.has_looks and self.moves_on.all()
        ):  # more rows of seeds
            counts = Table(**{name: held[name] + now[name] - was[name] for name in COUNT})
        else:
            # A further look replaces the last, even one that was amended. Finishing a tray is none.
            trail_was, trail_now = trails.of(was), trails.of(now)
            has_looked = self.moves_on & (trail_was != trail_now)
            has_new_total = has_looked | (_totals(trail_was) != _totals(trail_now))
            counts = held.only(*COUNT).replaced(was["trials"] != now["trials"], now.only("trials"))
            total = Table(successes=now["successes"] + self.found["carried"])
            counts = counts.replaced(has_new_total, total)
        return counts.replaced(self._is_sown_in_doubt, now.only(*COUNT))

    @cached_property
    def _is_sown_in_doubt(self) -> Array:
        """A share is of the sheet's number sown, and new seeds may have been added by hand too."""
        held, was, layout = self.held, self.was, self.sheet.layout
        matters = bool(layout.percent or layout.fraction) & (held["trials"] != was["trials"])
        matters |= layout.by_the_seed & (held["trials"] > was["trials"])
        marks: Array = matters & _differ(was, self.now, *COUNT)
        return marks

    @property
    def has_no_date(self) -> Array:
        """Marks the further looks that the sheet does not date."""
        marks: Array = self.moves_on & ~is_present(self.now["date"])
        return marks

    @property
    def is_in_doubt(self) -> Array:
        """Marks the further looks that do not agree with what the ledger has from elsewhere."""
        total, sown = self._counts["successes"], self._counts["trials"]
        is_amiss = ((total < self.held["successes"]) | (total > sown)) & ~self.found["is_overtaken"]
        is_amiss |= self._is_sown_in_doubt & _differ(self.held, self.now, *COUNT)
        marks: Array = self.moves_on & ~self._is_void & (is_amiss | self.found["is_in_doubt"])
        return marks

    @property
    def is_unsound(self) -> Array:
        """Marks the batches whose outcomes or date of sowing would no longer fit."""
        after, outcomes = self.after, sum(self.after[name] for name in OUTCOMES)
        marks: Array = has_too_many_outcomes(after["successes"], after["trials"], outcomes)
        marks |= is_before_sowing(after["date"], after["sown_on"])
        marks &= ~self._is_void
        return marks

    @property
    def _is_void(self) -> Array:
        """A void batch stays void."""
        marks: Array = self.held["action"] == Action.VOIDED
        return marks

    def apart(self, lots: Mapping[int, str]) -> list[Apart]:
        held, after, now = self.held, self.after, self.now
        is_apart = _differ(held, self.was, *COUNT) | _differ(after, now, *COUNT) | self._is_void
        counts = (
            map(Count._make, rows.take(is_apart).tuples(*COUNT)) for rows in (now, held, after)
        )
        batches = (
            held.with_columns(is_void=self._is_void)
            .take(is_apart)
            .tuples("lot", "batch", "is_void")
        )
        return [
            Apart(lots[lot], batch, str(row), str(before), None if is_void else str(then))
            for (lot, batch, is_void), row, before, then in zip(batches, *counts, strict=True)
        ]

    def events(self) -> Table:
        """New looks, each batch as it is after, and a note wherever the sheet says otherwise."""
        held, now, after = self.held, self.now, self.after
        has_news = _differ(after, held, *BATCH_COLUMNS) | _differ(self.was, now, "looks")
        changes = has_news & ~self._is_void
        is_look = self.moves_on & ~self.found["is_overtaken"] & ~self.found["fills_in"]
        says_otherwise = _differ(after, now, *BATCH_COLUMNS) | (trails.of(after) != trails.of(now))
        return Table.joined(
            events.looked_at(self._new_looks(is_look & changes), after),
            events.of(after, np.where(is_look, Action.COUNTED, Action.AMENDED)).take(changes),
            events.matched(held, now).take(~changes | says_otherwise),
        )

    def _new_looks(self, among: Array) -> Table:
        """The looks of these rows that lie between the ledger's newest and the row's own."""
        looks = self.sheet.looks_of(self.now)
        tray = looks["place"]
        looks = looks.with_columns(successes=looks["successes"] + self.found["carried"][tray])
        look, last = Look.of(looks), Look.of(self.held.take(tray))
        is_new = look.can_follow(last) & (last.is_before(look) | (look.successes > last.successes))
        return looks.take(is_new & among[tray])

    def _trails(self) -> Array:
        """A trail says that the earlier looks are these, even if one look is all that is left."""
        has_looks = is_present(self.was["looks"]) | is_present(self.now["looks"])
        trail = np.where(
            has_looks & (self.found["carried"] == 0), trails.of(self.now), objects([None])
        )
        return np.where(is_present(self.found["trail"]), self.found["trail"], trail)


def _as_columns(found: list[Reconciled]) -> Table:
    kinds = zip(Reconciled._fields, (int, bool, bool, bool, object), strict=True)
    return Table.typed([each._asdict() for each in found], dict(kinds))


def _totals(trail: Array) -> Array:
    return objects(list(map(trails.totals, trail)))


def _differ(one: Table, other: Table, *names: str) -> Array:
    unequal: Array = np.any([differs(one[name], other[name]) for name in names], axis=0)
    return unequal
