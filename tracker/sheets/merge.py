"""Bringing a ledger up to date with a sheet, by the three rules.

A count is dropped, replaced or merged only on the user's word, and never on a likeness.
"""

from collections import Counter

import numpy as np

from tracker.model.columns import Action, batch_keys, is_about
from tracker.model.table import Array, Table, is_present
from tracker.sheets import changes, events, questions
from tracker.sheets.changes import Changes
from tracker.sheets.layout import LONGEST_PAUSE, Answers
from tracker.sheets.lookalikes import Lookalikes, find_lookalikes
from tracker.sheets.matching import NO_PAIRS, Matcher, Pairs, all_of
from tracker.sheets.revisions import Apart, Revision
from tracker.sheets.sheet import Sheet, dated
from tracker.sheets.sources import Sources

_LONGEST_OPEN = 366  # days after which a row that names an open tray is asked about


class Merge:
    """One import. Its trays' lots are numbered as in the ledger."""

    def __init__(
        self, sheet: Sheet, answers: Answers, ledger: Sources, lots: questions.Names
    ) -> None:
        self.sheet, self.answers, self.ledger, self.lot_names = sheet, answers, ledger, lots
        self.tally: Counter[str] = Counter()  # what became of the rows
        self.apart: list[Apart] = []
        self._needed: set[str] = set()  # the answers whose questions arose
        self._events: list[Table] = []

    @property
    def unused_answers(self) -> list[str]:
        answers = ("update", "new", "skip_known", "update_known", "on")
        return [a for a in answers if getattr(self.answers, a) and a not in self._needed]

    def events(self) -> Table:
        rows = self._new_to_the_ledger(self._new_to_the_sheet())
        self.tally["added"] = len(rows)
        if not is_present(rows["date"]).all():
            self._needed.add("on")
        added = events.added(self.sheet, dated(rows, self.answers.on), self.ledger.fold)
        return Table.joined(*self._events, added) if any(map(len, self._events)) else added

    # The first rule, and the third

    def _new_to_the_sheet(self) -> Table:
        """Deals with the rows that the sheet gave before, and gives the others."""
        before = self.ledger.rows_given()
        found = changes.compare(self.ledger.this, before, self.sheet, self.answers.update)
        if self.answers.reused:
            self._check_is_not_the_last_import(found, before)
            self._ask_doubts(self.sheet.trays)
            return self.sheet.trays
        self._ask_doubts(found.with_news)
        self.tally.update(unchanged=found.same, changed_since=before.total("has_changed_since"))
        self._revise(self._of_own(found, found.moved_on, moves_on=True))
        if len(found.missing):
            self._correct(found)
        self._check_no_label_is_its_own(before, found)
        return found.unmatched

    def _check_no_label_is_its_own(self, before: Table, found: Changes) -> None:
        """A tray that was relabelled by hand must not be in the sheet under both labels."""
        stay = before.take(before["has_changed_since"] & ~is_about(before, found.missing))
        trays, rows = self.ledger.relabelled(stay), found.unmatched
        old, new = Matcher(trays, rows).pair("label", "trials")
        if len(new):
            self._needed.add("new")
            if not self.answers.new:
                raise questions.TwoLabels(trays.take(old)[0], rows.take(new)[0])

    def _check_is_not_the_last_import(self, found: Changes, before: Table) -> None:
        on, is_undated = self.answers.on, not is_present(self.sheet.trays["date"]).all()
        is_redated = on and is_undated and (before["date"] != np.datetime64(on)).all()
        if found.same == len(before) == len(self.sheet.trays) and not is_redated:
            raise questions.SameRowsAgain(self.ledger.this.name)

    def _ask_doubts(self, new: Table) -> None:
        """Rows that the sheet has given before were settled then."""
        new_rows = np.concatenate([new["row"], self.sheet.looks_of(new)["row"]])
        for doubt in self.sheet.doubts:
            is_new = np.isin(doubt.rows, new_rows)
            is_answered = self.answers.separate or (self.sheet.layout.separate and not is_new.all())
            if is_new.any() and not is_answered:
                raise doubt.question

    def _correct(self, found: Changes) -> None:
        corrected = changes.corrections(found, self._lookalikes(found.matcher.new))
        gone = self._held(found.missing["held"])
        is_kept = self.ledger.is_from_elsewhere_too(gone)
        kept = int(is_kept.sum())
        revision = self._of_own(found, corrected, moves_on=False)
        if not self.answers.update:
            was, now = found.matcher.rows(corrected)
            name, apart = self.ledger.this.name, revision.apart(self.lot_names)
            in_common = found.same + len(found.moved_on.new) > 0
            raise questions.RowsChanged(
                name, was, now, found.missing, kept, apart, in_common, self.lot_names
            )
        self._needed.add("update")
        self._revise(revision)
        self.tally.update(voided=len(gone) - kept, kept=kept)
        self._events.append(events.removed(gone, is_kept))

    def _of_own(self, found: Changes, pairs: Pairs, moves_on: bool) -> Revision:
        was, now = found.matcher.rows(pairs)
        return Revision.of_own(self.sheet, self.ledger, was, now, moves_on, self.answers.on)

    # The second rule

    def _new_to_the_ledger(self, rows: Table) -> Table:
        """Deals with the rows that the ledger has from elsewhere, and gives the others."""
        moving_on, in_doubt, _ = self._lookalikes(rows)
        if len(in_doubt.new):
            self._needed |= {"new", "skip_known", "update_known"}
        if self.answers.new:
            in_doubt = NO_PAIRS
        elif len(in_doubt.new):
            self._settle(rows, in_doubt)
        self._revise_others(self._held(moving_on.old), rows.take(moving_on.new))
        return rows.take(~all_of(moving_on, in_doubt).marks_among(rows))

    def _lookalikes(self, rows: Table) -> Lookalikes:
        if not len(rows):
            return Lookalikes()
        counts = self.ledger.counts_elsewhere(rows["lot"], self.answers.reused)
        longest_open = LONGEST_PAUSE if self.answers.new else _LONGEST_OPEN
        return find_lookalikes(self.sheet, dated(rows, self.answers.on), counts, longest_open)

    def _settle(self, new_rows: Table, in_doubt: Pairs) -> None:
        held, rows = self._held(in_doubt.old), new_rows.take(in_doubt.new)
        if self.answers.update_known:
            self._revise_others(held, rows)
            return
        if not self.answers.skip_known:
            likeliest = self.ledger.likeliest_sheet(new_rows)
            raise questions.RowsKnown(held, rows, likeliest, self.lot_names)
        is_equal = (held["successes"] == rows["successes"]) & (held["trials"] == rows["trials"])
        finishes = is_equal & held["open"] & ~rows["open"]
        self._events.append(events.matched(held, rows).take(~finishes))
        self.tally.update(known_elsewhere=int((~finishes).sum()))
        self._revise_others(held.take(finishes), rows.take(finishes))

    def _revise_others(self, held: Table, rows: Table) -> None:
        if len(rows):
            self._revise(Revision.of_others(self.sheet, held, rows, self.answers.on))

    # For both

    def _held(self, places: Array) -> Table:
        return self.ledger.fold.batches.take(places)

    def _revise(self, revision: Revision) -> None:
        if not len(revision.now):
            return
        if revision.has_no_date.any():
            self._needed.add("on")
        held, after = revision.held, revision.after
        if (in_doubt := revision.is_in_doubt).any():
            if not self.answers.update:
                raise questions.CountsDisagree(
                    held.take(in_doubt)[0], after.take(in_doubt)[0], self.lot_names
                )
            self._needed.add("update")
        if (unsound := revision.is_unsound).any():
            raise questions.NoLongerFits(after.take(unsound)[0], self.lot_names)
        self.apart += revision.apart(self.lot_names)
        made = revision.events()
        moved_on, corrected = (
            len(np.unique(batch_keys(made.where(action=action))))
            for action in (Action.COUNTED, Action.AMENDED)
        )
        as_they_were = len(revision.now) - moved_on - corrected
        self.tally.update(moved_on=moved_on, corrected=corrected, known_elsewhere=as_they_were)
        self._events.append(made)
