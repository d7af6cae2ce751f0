"""Bringing a ledger up to date with a sheet, by the three rules.

A count is dropped, replaced or merged only on the user's word, and never on a likeness.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from tracker.errors import InputError, option, quoted
from tracker.model.batches import Look
from tracker.model.columns import BATCH_COLUMNS, Action, batch_keys
from tracker.model.fold import Fold
from tracker.model.table import Array, Table, is_first_of_its_kind, is_present, unfilled
from tracker.sheets import changes, lookalikes, questions, revisions
from tracker.sheets.layout import Answers
from tracker.sheets.matching import Pairs, fingerprints
from tracker.sheets.memory import KnownSheet
from tracker.sheets.sheet import Sheet


@dataclass
class Merge:
    """One import. Its trays' lots are numbered as in the ledger."""

    sheet: Sheet
    answers: Answers
    fold: Fold
    known: KnownSheet
    all_known: list[KnownSheet]
    lot_names: dict[int, str]
    exported: Array  # the keys of the batches whose rows were set aside, as this ledger's export
    tally: Counter[str] = field(default_factory=Counter)  # what became of the rows
    _events: list[Table] = field(default_factory=list)

    def events(self) -> Table:
        rows = self._against_itself()
        rows = self._against_the_rest(rows)
        self.tally["added"] = len(rows)
        added = revisions.added(self.sheet, self._dated(rows), self.fold)
        return Table.joined(*self._events, added) if any(map(len, self._events)) else added

    def _against_itself(self) -> Table:
        """The first rule, and then the third. Gives the rows that are new to the sheet."""
        before, batches = changes.rows_given(self.known, self.fold), self.fold.batches
        before = before.take(~np.isin(batch_keys(before), self.exported))
        found = changes.compare(self.known, before, self.sheet.trays, self.fold, self.sheet.layout)
        if self.answers.reused:
            self._check_is_not_the_last_import(found, before)
            self._ask_doubts(self.sheet.trays)
            return self.sheet.trays
        self._ask_doubts(
            found.now.take(
                found.matcher.new_is_free | np.isin(np.arange(len(found.now)), found.moved_on.new)
            )
        )
        self.tally["unchanged"] = found.same
        self.tally["changed_since"] = int(
            (batches["event"][before["held"]] != before["event"]).sum()
        )
        self._revise_own(found, found.moved_on, moves_on=True)
        if not len(found.missing):
            return found.unmatched

        has_lookalike = np.zeros(len(found.now), bool)
        has_lookalike[self._lookalikes(found.now).in_doubt.new] = True
        corrected = changes.corrections(found, has_lookalike)
        if not self.answers.update:
            corrected = corrected.take(np.argsort(corrected.new))
            was, now = found.before.take(corrected.old), found.now.take(corrected.new)
            in_common = found.same + len(found.moved_on.new) > 0
            raise questions.rows_changed(
                self.known.name, was, now, found.missing, in_common, self.lot_names
            )
        self._revise_own(found, corrected, moves_on=False)
        gone = batches.take(found.missing["held"])
        is_kept = self._is_from_elsewhere_too(gone)
        self.tally.update(voided=int((~is_kept).sum()), kept=int(is_kept.sum()))
        self._events.append(revisions.removed(gone, is_kept))
        return found.unmatched

    def _check_is_not_the_last_import(self, found: changes.Changes, before: Table) -> None:
        is_redated = self.answers.on and (before["date"] != np.datetime64(self.answers.on)).all()
        is_redated = is_redated and not is_present(self.sheet.trays["date"]).all()
        if found.same == len(before) == len(self.sheet.trays) and not is_redated:
            raise InputError(
                f"These are the very rows that {quoted(self.known.name)} gave last time, so "
                f"{option('reused')} would count them twice. Leave it out or, if they are undated "
                f"and really other trays, give their date with {option('on')}."
            )

    def _ask_doubts(self, new: Table) -> None:
        """Rows that the sheet has given before were settled then."""
        new_rows = np.concatenate([new["row"], self.sheet.looks_of(new)["row"]])
        for doubt in self.sheet.doubts:
            is_new = np.isin(doubt.rows, new_rows)
            is_answered = self.answers.separate or (self.sheet.layout.separate and not is_new.all())
            if is_new.any() and not is_answered:
                raise doubt.question

    def _revise_own(self, found: changes.Changes, pairs: Pairs, moves_on: bool) -> None:
        was, now = found.before.take(pairs.old), found.now.take(pairs.new)
        held = self.fold.batches.take(was["held"])
        # Newly germinated seeds add to the count as it was amended, or as this sheet found it.
        adds = (
            moves_on
            and not self.sheet.layout.cumulative
            and (self.sheet.layout.partial or self.sheet.layout.seeds_a_row == 1)
        )
        differs_for_good = ((held["action"] == Action.AMENDED) & adds) | (
            (held["write"] == was["write"]) & self.sheet.layout.partial
        )
        carried = (held["successes"] - was["successes"]) * differs_for_good
        self._revise(held, was, now, np.full(len(now), moves_on), carried)

    def _revise(self, held: Table, was: Table, now: Table, moves_on: Array, carried: Array) -> None:
        self.tally.update(moved_on=int(moves_on.sum()), corrected=int((~moves_on).sum()))
        if len(now):
            on = np.full(len(now), self.answers.on, "M8[D]")
            self._events.append(
                revisions.revised(self.sheet, held, was, now, moves_on, carried, on)
            )

    def _is_from_elsewhere_too(self, batches: Table) -> Array:
        """A row's batch does not go with it if it began elsewhere, or another sheet has it too."""
        events = self.fold.batch_events.only("write", "lot", "batch", "action").take(
            self.fold.is_live
        )
        claims = events["action"] == Action.MATCHED
        claims |= is_first_of_its_kind(batch_keys(events))
        claims &= ~np.isin(events["write"], self.known.writes)
        return np.isin(batch_keys(batches), batch_keys(events)[claims])

    def _against_the_rest(self, rows: Table) -> Table:
        """The second rule. Gives the rows that are new to the ledger."""
        moving_on, in_doubt = self._lookalikes(rows)
        in_doubt = in_doubt.take(np.argsort(in_doubt.new))
        held, doubtful = self.fold.batches.take(in_doubt.old), rows.take(in_doubt.new)
        taken = np.concatenate([moving_on.new, in_doubt.new[: 0 if self.answers.new else None]])
        if self.answers.update_known:
            self._revise_others(held, doubtful)
        elif self.answers.skip_known:
            same_count = (held["successes"] == doubtful["successes"]) & (
                held["trials"] == doubtful["trials"]
            )
            finishes = same_count & held["open"] & ~doubtful["open"]
            self._revise_others(held.take(finishes), doubtful.take(finishes))
            self._events.append(revisions.matched(held, doubtful).take(~finishes))
            self.tally["known_elsewhere"] = int((~finishes).sum())
        elif len(doubtful) and not self.answers.new:
            raise questions.rows_known(held, doubtful, self._likely_sheet(rows), self.lot_names)
        self._revise_others(self.fold.batches.take(moving_on.old), rows.take(moving_on.new))
        return rows.take(~np.isin(np.arange(len(rows)), taken))

    def _lookalikes(self, rows: Table) -> lookalikes.Lookalikes:
        return lookalikes.find_lookalikes(self.sheet, self._dated(rows), self._versions(rows))

    def _versions(self, rows: Table) -> Table:
        events, batches = self.fold.batch_events, self.fold.batches
        is_own = ~np.isin(batches["lot"], rows["lot"]) | np.isin(batch_keys(batches), self.exported)
        if len(rows):
            own = batch_keys(events)[np.isin(events["write"], self.known.all_writes)]
            is_own |= np.isin(batch_keys(batches), own)
        imports = [write for sheet in self.all_known for write in sheet.all_writes]
        return lookalikes.versions_elsewhere(self.fold, is_own, imports)

    def _revise_others(self, held: Table, rows: Table) -> None:
        """A row changes a batch from elsewhere only in what it gives. A blank erases nothing."""
        found = lookalikes.sequel(self.sheet, held, self._dated(rows))
        batch, row = Look.of(held), Look.of(self._dated(rows))
        is_earlier_look = row.is_before(batch) & (row.successes < batch.successes)
        is_later_look = found.can_follow & (
            held["open"] | (batch.is_before(row) & (row.days_since(batch) != 0))
        )
        gives = {
            n: rows[n] > 0 if kind == "i8" else is_present(rows[n])
            for n, kind in BATCH_COLUMNS.items()
        }
        gives["successes"] = gives["trials"]
        gives["open"] = held["open"]  # a finished tray is not opened again
        was = held.with_columns(
            **{name: np.where(gives[name], held[name], rows[name]) for name in BATCH_COLUMNS},
            looks=unfilled("O", len(held)),
        )
        self._revise(
            held, was, rows, is_later_look | is_earlier_look, found.carried * found.can_follow
        )

    def _likely_sheet(self, rows: Table) -> str | None:
        """For a new sheet, the known one that has most of its counts: only a name to offer."""
        if self.known.writes:
            return None
        versions, alike = self._versions(rows), ("lot", "successes", "trials")
        is_alike = np.isin(fingerprints(versions.only(*alike)), fingerprints(rows.only(*alike)))
        by_write = Counter(versions["write"][is_alike].tolist())
        shared = {each.name: sum(by_write[w] for w in each.writes) for each in self.all_known[::-1]}
        return max((name for name in shared if shared[name]), key=shared.__getitem__, default=None)

    def _dated(self, rows: Table) -> Table:
        if self.answers.on is None:
            return rows
        on = np.datetime64(self.answers.on)
        return rows.with_columns(
            **{n: np.where(is_present(rows[n]), rows[n], on) for n in ("date", "first_date")}
        )
