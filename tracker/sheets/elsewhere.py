"""A sheet's new rows that the ledger already has, from the bench or from another sheet."""

from dataclasses import dataclass

import numpy as np

from tracker.errors import quoted
from tracker.model import names
from tracker.model.counting import why_no_recount
from tracker.model.events import OPEN, Kind
from tracker.model.fold import State, batch_keys
from tracker.model.parse import Count
from tracker.model.table import Array, Row, Table, is_present
from tracker.sheets.grid import Faults
from tracker.sheets.pairing import Pair, fingerprints, labels, twins
from tracker.sheets.sheet import Sheet
from tracker.sheets.trays import LONGEST_TEST, follows, gap


@dataclass(frozen=True)
class Elsewhere:
    sheet: Sheet
    state: State
    own: Array  # marks the batches that have a row in this sheet
    merged_in: Array  # marks those of other sheets that share many rows with the file
    imports: set[int]  # the writes that were imports
    is_new_source: bool  # the user has said that this is another sheet

    def sift(self, rows: Table) -> tuple[Table, list[Pair], list[Pair]]:
        """The rows that are really new; those that repeat a batch; those that count one again."""
        batches, faults = self.state.batches, Faults()
        told_apart = self.is_new_source and not self.sheet.layout.skip_known
        held = np.full(len(rows), -1) if told_apart else self._same_counts(rows)
        finishes = (held >= 0) & np.isin(batches["type"], OPEN)[held] & ~rows["open"]
        looks = self._later_looks(rows.take((held < 0) | finishes), faults)
        rest = ~np.isin(rows["of"], [now["of"] for _, now in looks])
        repeats = rest & (held >= 0)
        if not self.sheet.layout.skip_known:
            faults.add(
                rows["row"],
                repeats,
                lambda at: (
                    f"the ledger has this count, as batch {batches['batch'][held[at]]} of "
                    f"{quoted(self.state.lots[rows['lot'][at]].name)}. Pass over such rows with "
                    "--skip-known or, if they are other trays, give a new --source NAME"
                ),
            )
        faults.report()
        known = zip(batches.take(held[repeats]), rows.take(repeats), strict=True)
        return rows.take(rest & ~repeats), list(known), looks

    def _same_counts(self, rows: Table) -> Array:
        """For each row, the place of a batch with that count, or -1. Each batch serves one row."""
        batches, fields = self.state.batches, ("lot", "date", "tray", "successes", "trials")
        found, free = np.full(len(rows), -1), (batches["type"] != Kind.batch_voided) & ~self.own
        # First as the batches stand, then as they once were: an amended batch is the same tray.
        for versions in (batches, self.state.live_batch_events("batch", *fields)):
            held = np.searchsorted(batch_keys(batches), batch_keys(versions))
            usable = free[held] & (is_present(versions["date"]) | self.merged_in[held])
            if usable.any():
                left = np.flatnonzero(found < 0)
                sides = (versions.only(*fields).take(usable), rows.only(*fields).take(left))
                twin = twins(
                    *(fingerprints(t.with_columns(tray=labels(t)), *fields) for t in sides)
                )
                taken, first = np.unique(held[usable][twin[twin >= 0]], return_index=True)
                found[left[twin >= 0][first]], free[taken] = taken, False
        return found

    def _later_looks(self, rows: Table, faults: Faults) -> list[Pair]:
        batches, rows = self.state.batches, rows.take(is_present(rows["tray"]))
        usable = (batches["type"] != Kind.batch_voided) & is_present(batches["tray"]) & ~self.own
        batches = batches.take(usable & np.isin(batches["lot"], rows["lot"]))
        trays = {(row["lot"], names.tray_key(row["tray"])): row for row in batches}
        rows = rows.take(np.isin(rows["lot"], batches["lot"]))
        pairs, doubts = [], {}
        for row in rows:
            held = trays.get(key := (row["lot"], names.tray_key(row["tray"])))
            if held and self._may_be_a_look_at(held, row):
                if doubt := self._doubt(held, row):
                    doubts[row["row"]] = (
                        f"tray {quoted(held['tray'])} (batch {held['batch']}) {doubt}"
                    )
                else:
                    pairs.append((trays.pop(key), row))
        faults.add(
            rows["row"],
            np.isin(rows["row"], list(doubts)),
            lambda at: (
                f"{doubts[rows['row'][at]]}. If it is another tray, give a new --source NAME"
            ),
        )
        return pairs

    def _may_be_a_look_at(self, held: Row, row: Row) -> bool:
        layout, before, now = self.sheet.layout, _count(held), _count(row)
        is_open = held["type"] in OPEN
        if not follows(held, row):
            return False
        if self.is_new_source:  # no other sheet's trays are this one's, but the bench's may be
            return is_open and held["write"] not in self.imports and not self._doubt(held, row)
        if is_open or layout.separate or before.trials != now.trials:
            return is_open
        days = gap(held, row)
        if not layout.has_looks:
            return days == 0 or (0 < (days or 0) <= LONGEST_TEST and now > before)
        first = self.sheet.looks_of(row)[0]
        goes_on = (gap(held, first) or 0) > 0 and (
            layout.partial or first["successes"] >= before.successes
        )
        return goes_on or (bool(days) and before.successes in self._counts_then(held, row))

    def _counts_then(self, held: Row, row: Row) -> list[int]:
        """What the sheet has for the time of the batch's own last look."""
        return [look["successes"] for look in self.sheet.looks_of(row) if gap(held, look) == 0]

    def _doubt(self, held: Row, row: Row) -> str | None:
        layout, before, then = self.sheet.layout, _count(held), self._counts_then(held, row)
        if layout.partial and not then:
            return f"stands at {before}. If this adds to it, list its earlier looks here too"
        if then:
            is_plain = then == [before.successes]
        else:
            is_plain = held["type"] in OPEN or (
                layout.has_looks and (gap(held, row) or 0) <= LONGEST_TEST
            )
        if not (is_plain or layout.update):
            return f"stands at {before}. If this is a later look at it, add --update"
        reason = why_no_recount(before, _count(row))
        return reason and f"{reason}. Correct one of the two"


def _count(row: Row) -> Count:
    return Count(row["successes"], row["trials"])
