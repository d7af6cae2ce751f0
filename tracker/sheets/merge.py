"""Bringing a ledger up to date with a sheet, by the three rules.

A count is dropped, replaced or merged only on the user's word, and never on a likeness.
"""

import numpy as np

from tracker.model.columns import is_about
from tracker.model.table import Table, is_present
from tracker.sheets import changes, events, questions
from tracker.sheets.changes import Changes
from tracker.sheets.layout import LONGEST_PAUSE, Answers
from tracker.sheets.lookalikes import Lookalikes, find_lookalikes
from tracker.sheets.matching import NO_PAIRS, Matcher, Pairs, all_of
from tracker.sheets.reviser import Findings, Reviser
from tracker.sheets.sheet import Sheet, dated
from tracker.sheets.sources import Sources

_LONGEST_OPEN = 366  # days after which a row that names an open tray is asked about


class Merge:
    """One import. Its trays' lots are numbered as in the ledger."""

    def __init__(
        self, sheet: Sheet, answers: Answers, ledger: Sources, lots: questions.Names
    ) -> None:
        self.sheet, self.answers, self.ledger, self.lot_names = sheet, answers, ledger, lots
        self.findings = Findings()
        self._revise = Reviser(sheet, answers, ledger, lots, self.findings)

    @property
    def unused_answers(self) -> list[str]:
        answers = ("update", "new", "skip_known", "update_known", "on")
        return [a for a in answers if getattr(self.answers, a) and a not in self.findings.needed]

    def events(self) -> Table:
        rows = self._new_to_the_ledger(self._new_to_the_sheet())
        if self.findings.disagreements:
            if not self.answers.update:
                raise questions.CountsDisagree(
                    self.findings.disagreements, self.sheet.layout.partial
                )
            self.findings.needed.add("update")
        self.findings.tally["added"] = len(rows)
        if not is_present(rows["date"]).all():
            self.findings.needed.add("on")
        added = events.added(self.sheet, dated(rows, self.answers.on), self.ledger.fold)
        revised = [each for each in self.findings.events if len(each)]
        return Table.joined(*revised, added) if revised else added

    # The first rule, and the third

    def _new_to_the_sheet(self) -> Table:
        """Deals with the rows that the sheet gave before, and gives the others."""
        before = self.ledger.rows_given
        found = changes.compare(self.ledger.this, before, self.sheet, self.answers.update)
        if self.answers.reused:
            self._check_is_not_the_last_import(found, before)
            self._ask_doubts(self.sheet.trays)
            return self.sheet.trays
        self._ask_doubts(found.with_news)
        self.findings.tally.update(
            unchanged=found.same, changed_since=before.total("has_changed_since")
        )
        self._revise.own_batches(*found.matcher.rows(found.moved_on), moves_on=True)
        if len(found.missing):
            self._correct(found)
        self._check_relabelled_trays(before, found)
        return found.unmatched

    def _check_relabelled_trays(self, before: Table, found: Changes) -> None:
        """A tray that was relabelled by hand must not be in the sheet under both labels."""
        still_there = before.take(before["has_changed_since"] & ~is_about(before, found.missing))
        trays, rows = self.ledger.relabelled(still_there), found.unmatched
        old, new = Matcher(trays, rows).pair("label", "trials")
        if len(new):
            self.findings.needed.add("new")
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
        was, now = found.matcher.rows(corrected)
        self._revise.own_batches(was, now, moves_on=False)
        gone = self.ledger.held(found.missing["held"])
        is_kept = self.ledger.is_from_elsewhere_too(gone)
        kept = int(is_kept.sum())
        if not self.answers.update:
            name, in_common = self.ledger.this.name, found.same + len(found.moved_on.new) > 0
            raise questions.RowsChanged(
                name, was, now, found.missing, kept, self.findings.apart, in_common, self.lot_names
            )
        self.findings.needed.add("update")
        self.findings.tally.update(voided=len(gone) - kept, kept=kept)
        self.findings.events.append(events.removed(gone, is_kept))

    # The second rule

    def _new_to_the_ledger(self, rows: Table) -> Table:
        """Deals with the rows that the ledger has from elsewhere, and gives the others."""
        moving_on, in_doubt, _ = self._lookalikes(rows)
        if len(in_doubt.new):
            self.findings.needed |= {"new", "skip_known", "update_known"}
        if self.answers.new:
            in_doubt = NO_PAIRS
        elif len(in_doubt.new):
            self._settle(rows, in_doubt)
        self._revise.other_batches(self.ledger.held(moving_on.old), rows.take(moving_on.new))
        return rows.take(~all_of(moving_on, in_doubt).marks_among(rows))

    def _lookalikes(self, rows: Table) -> Lookalikes:
        if not len(rows):
            return Lookalikes()
        counts = self.ledger.counts_elsewhere(rows["lot"], self.answers.reused)
        longest_open = LONGEST_PAUSE if self.answers.new else _LONGEST_OPEN
        return find_lookalikes(self.sheet, dated(rows, self.answers.on), counts, longest_open)

    def _settle(self, new_rows: Table, in_doubt: Pairs) -> None:
        held, rows = self.ledger.held(in_doubt.old), new_rows.take(in_doubt.new)
        if self.answers.update_known:
            self._revise.other_batches(held, rows)
            return
        if not self.answers.skip_known:
            likeliest = self.ledger.likeliest_sheet(new_rows)
            raise questions.RowsKnown(held, rows, likeliest, self.lot_names)
        is_equal = (held["successes"] == rows["successes"]) & (held["trials"] == rows["trials"])
        finishes = is_equal & held["open"] & ~rows["open"]
        self._revise.same_batches(held.take(~finishes), rows.take(~finishes))
        self._revise.other_batches(held.take(finishes), rows.take(finishes))
