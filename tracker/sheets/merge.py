"""Bringing a ledger up to date with a sheet, by the three rules.

A count is dropped, replaced or merged only on the user's word, and never on a likeness.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from tracker.errors import InputError, option, quoted
from tracker.model.batches import Look
from tracker.model.columns import BATCH_COLUMNS, Action, batch_keys
from tracker.model.fold import Fold
from tracker.model.outcomes import OUTCOMES
from tracker.model.table import Array, Table, is_first_of_its_kind, is_present, unfilled
from tracker.sheets import changes, lookalikes, questions, revisions
from tracker.sheets.layout import LONGEST_PAUSE, Answers
from tracker.sheets.matching import NO_PAIRS, Pairs, all_of, fingerprints
from tracker.sheets.memory import KnownSheet
from tracker.sheets.questions import Names
from tracker.sheets.revisions import Revision
from tracker.sheets.sheet import Sheet

_LONGEST_OPEN = 366  # days after which a row that names an open tray is asked about


class Context(NamedTuple):
    """What an import needs to know of the ledger."""

    fold: Fold
    known: KnownSheet
    all_known: list[KnownSheet]
    next_lot: int
    exported: Array  # the keys of the batches whose rows were set aside, as this ledger's export


class Merge:
    """One import. Its trays' lots are numbered as in the ledger."""

    def __init__(self, sheet: Sheet, answers: Answers, ledger: Context, lots: Names) -> None:
        self.sheet, self.answers, self.ledger, self.lot_names = sheet, answers, ledger, lots
        self.fold, self.known = ledger.fold, ledger.known
        self.tally: Counter[str] = Counter()  # what became of the rows
        self._needed: set[str] = set()  # the answers whose questions arose
        self._events: list[Table] = []

    @property
    def unused_answers(self) -> list[str]:
        answers = ("update", "new", "skip_known", "update_known", "on")
        return [a for a in answers if getattr(self.answers, a) and a not in self._needed]

    def events(self) -> Table:
        rows = self._against_the_rest(self._against_itself())
        self.tally["added"] = len(rows)
        if not is_present(rows["date"]).all():
            self._needed.add("on")
        added = revisions.added(self.sheet, self._dated(rows), self.fold)
        return Table.joined(*self._events, added) if any(map(len, self._events)) else added

    # The first rule, and the third

    def _against_itself(self) -> Table:
        """Gives the rows that are new to the sheet."""
        before = changes.rows_given(self.known, self.fold)
        before = before.take(~np.isin(batch_keys(before), self.ledger.exported))
        found = changes.compare(
            self.known, before, self.sheet.trays, self.fold, self.sheet.layout, self.answers.update
        )
        if self.answers.reused:
            self._check_is_not_the_last_import(found, before)
            self._ask_doubts(self.sheet.trays)
            return self.sheet.trays
        self._ask_doubts(found.with_news)
        has_changed = self.fold.batches["event"][before["held"]] > before["event"]
        self.tally.update(unchanged=found.same, changed_since=int(has_changed.sum()))
        self._revise_own(found, found.moved_on, moves_on=True)
        if len(found.missing):
            self._correct(found)
        return found.unmatched

    def _check_is_not_the_last_import(self, found: changes.Changes, before: Table) -> None:
        on, is_undated = self.answers.on, not is_present(self.sheet.trays["date"]).all()
        is_redated = on and is_undated and (before["date"] != np.datetime64(on)).all()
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

    def _correct(self, found: changes.Changes) -> None:
        alike, places = self._lookalikes(found.matcher.new), np.arange(len(found.matcher.new))
        marks = (np.isin(places, pairs.new) for pairs in (alike.in_doubt, alike.duplicates))
        corrected = changes.corrections(found, *marks).in_the_sheets_order()
        gone = self.fold.batches.take(found.missing["held"])
        is_kept = self._is_from_elsewhere_too(gone)
        if not self.answers.update:
            was, now = found.matcher.rows(corrected)
            in_common = found.same + len(found.moved_on.new) > 0
            name, lots = self.known.name, self.lot_names
            missing = found.missing.with_columns(is_kept=is_kept)
            raise questions.rows_changed(name, was, now, missing, in_common, lots)
        self._needed.add("update")
        self._revise_own(found, corrected, moves_on=False)
        self.tally.update(voided=int((~is_kept).sum()), kept=int(is_kept.sum()))
        self._events.append(revisions.removed(gone, is_kept))

    def _revise_own(self, found: changes.Changes, pairs: Pairs, moves_on: bool) -> None:
        was, now = found.matcher.rows(pairs)
        held, layout = self.fold.batches.take(was["held"]), self.sheet.layout
        # Newly germinated seeds add to the count as it was amended, or as this sheet found it.
        was_amended = (held["action"] == Action.AMENDED) & (moves_on and not layout.cumulative)
        was_joined = (held["write"] == was["write"]) & layout.partial
        adds = (was_amended | was_joined) & (layout.partial or layout.by_the_seed)
        carried = np.where(adds, held["successes"] - was["successes"], 0)
        self._revise(Revision(held, was, now, np.full(len(now), moves_on), carried))

    def _is_from_elsewhere_too(self, batches: Table) -> Array:
        """A row's batch does not go with it if it began elsewhere, or another sheet has it too."""
        events = self.fold.batch_events.only("write", "lot", "batch", "action")
        events = events.take(self.fold.is_live)
        claims = (events["action"] == Action.MATCHED) | is_first_of_its_kind(batch_keys(events))
        claims &= ~np.isin(events["write"], self.known.writes)
        return np.isin(batch_keys(batches), batch_keys(events)[claims])

    # The second rule

    def _against_the_rest(self, rows: Table) -> Table:
        """Gives the rows that are new to the ledger."""
        moving_on, in_doubt, _ = self._lookalikes(rows)
        if len(in_doubt.new):
            self._needed |= {"new", "skip_known", "update_known"}
        if self.answers.new:
            in_doubt = NO_PAIRS
        elif len(in_doubt.new):
            self._settle(rows, in_doubt.in_the_sheets_order())
        self._revise_others(self.fold.batches.take(moving_on.old), rows.take(moving_on.new))
        return rows.take(~np.isin(np.arange(len(rows)), all_of(moving_on, in_doubt).new))

    def _settle(self, new_rows: Table, in_doubt: Pairs) -> None:
        held, rows = self.fold.batches.take(in_doubt.old), new_rows.take(in_doubt.new)
        if self.answers.update_known:
            self._revise_others(held, rows)
            return
        if not self.answers.skip_known:
            raise questions.rows_known(held, rows, self._likely_sheet(new_rows), self.lot_names)
        is_equal = (held["successes"] == rows["successes"]) & (held["trials"] == rows["trials"])
        finishes = is_equal & held["open"] & ~rows["open"]
        self._events.append(revisions.matched(held, rows).take(~finishes))
        self.tally.update(known_elsewhere=int((~finishes).sum()))
        self._revise_others(held.take(finishes), rows.take(finishes))

    def _lookalikes(self, rows: Table) -> lookalikes.Lookalikes:
        longest_open = LONGEST_PAUSE if self.answers.new else _LONGEST_OPEN
        versions = self._versions(rows)
        return lookalikes.find_lookalikes(self.sheet, self._dated(rows), versions, longest_open)

    def _versions(self, rows: Table) -> Table:
        """The counts from elsewhere that these rows must be held against."""
        events, batches = self.fold.batch_events, self.fold.batches
        if not (len(rows) and len(batches)):
            return events.take(slice(0))
        ever, lately = (
            np.isin(batch_keys(batches), batch_keys(events)[np.isin(events["write"], writes)])
            for writes in (self.known.all_writes, self.known.writes)
        )
        is_own = (ever if self.answers.reused else lately) | ~np.isin(batches["lot"], rows["lot"])
        is_own |= np.isin(batch_keys(batches), self.ledger.exported)
        imports = [write for sheet in self.ledger.all_known for write in sheet.all_writes]
        return lookalikes.versions_elsewhere(self.fold, is_own, ever, imports)

    def _revise_others(self, held: Table, rows: Table) -> None:
        """A row changes a batch from elsewhere only in what it gives. A blank erases nothing."""
        dated = self._dated(rows)
        found = lookalikes.continuation(self.sheet, held, dated)
        batch, row = Look.of(held), Look.of(dated)
        is_earlier_look = row.is_before(batch) & (row.successes < batch.successes)
        is_later_look = found.can_follow & (held["open"] | (row.days_since(batch) > 0))
        gives = {name: is_present(rows[name]) for name in BATCH_COLUMNS}
        gives |= {name: rows[name] > 0 for name in OUTCOMES}
        gives["open"] = held["open"]  # a finished tray is not opened again
        was = {name: np.where(gives[name], held[name], rows[name]) for name in BATCH_COLUMNS}
        as_if_given = Table(**was, looks=unfilled("O", len(held)))
        carried = np.where(found.can_follow, found.carried, 0)
        self._revise(Revision(held, as_if_given, rows, is_later_look | is_earlier_look, carried))

    def _likely_sheet(self, rows: Table) -> str | None:
        """For a new sheet, the known one that has most of its counts: only a name to offer."""
        if self.known.writes:
            return None
        versions, alike = self._versions(rows), ("lot", "successes", "trials")
        is_alike = np.isin(fingerprints(versions.only(*alike)), fingerprints(rows.only(*alike)))
        by_write = Counter(versions["write"][is_alike].tolist())
        newest_first = reversed(self.ledger.all_known)
        shared = {each.name: sum(by_write[w] for w in each.writes) for each in newest_first}
        return max((name for name in shared if shared[name]), key=shared.__getitem__, default=None)

    # For both

    def _revise(self, revision: Revision) -> None:
        held, _, now, moves_on, _ = revision
        if not len(now):
            return
        after = revision.merged(self.answers.on)
        if (moves_on & ~is_present(now["date"])).any():
            self._needed.add("on")
        falls = moves_on & (after["successes"] < held["successes"])
        falls &= (held["action"] != Action.VOIDED) & ~Look.of(after).is_before(Look.of(held))
        if falls.any():
            if not self.answers.update:
                first = int(falls.argmax())
                raise questions.count_falls(held[first], after[first], self.lot_names)
            self._needed.add("update")
        events = revisions.revised(self.sheet, revision, after)
        moved_on, corrected = (
            len(np.unique(batch_keys(events)[events["action"] == action]))
            for action in (Action.COUNTED, Action.AMENDED)
        )
        as_they_were = len(now) - moved_on - corrected
        self.tally.update(moved_on=moved_on, corrected=corrected, known_elsewhere=as_they_were)
        self._events.append(events)

    def _dated(self, rows: Table) -> Table:
        if self.answers.on is None:
            return rows
        on = np.datetime64(self.answers.on)
        return rows.with_columns(
            **{n: np.where(is_present(rows[n]), rows[n], on) for n in ("date", "first_date")}
        )
