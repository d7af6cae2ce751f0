"""Rows that belong to batches which the ledger has, and the events that they come to."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from tracker.errors import Refusal
from tracker.model.columns import BATCH_COLUMNS, Action, as_row, batch_of
from tracker.model.table import Array, Table, is_present
from tracker.sheets import events, questions
from tracker.sheets.layout import Answers
from tracker.sheets.lookalikes import continuation
from tracker.sheets.matching import any_differs
from tracker.sheets.questions import Apart, Disagreement
from tracker.sheets.reconcile import Reconciled, reconcile
from tracker.sheets.revision import Revision, Said
from tracker.sheets.sheet import Sheet, dated
from tracker.sheets.sources import Sources

_AFTER = BATCH_COLUMNS | {"lot": "i8", "batch": "i8", "row": "i8", "looks": "O"}
_AFTER |= {"action": "i1", "carried": "i8"}
_TALLIED = {
    Action.COUNTED: "moved_on",
    Action.AMENDED: "corrected",
    Action.MATCHED: "known_elsewhere",
}


@dataclass
class Findings:
    """What an import has come to so far."""

    events: list[Table] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)  # what became of the rows
    apart: list[Apart] = field(default_factory=list)
    disagreements: list[Disagreement] = field(default_factory=list)
    needed: set[str] = field(default_factory=set)  # the answers whose questions arose


@dataclass(frozen=True)
class Reviser:
    sheet: Sheet
    answers: Answers
    ledger: Sources
    lot_names: questions.Names
    findings: Findings

    def own_batches(self, was: Table, now: Table, moves_on: bool) -> None:
        """Of the rows that this sheet gave before."""
        if not len(now):
            return
        held, layout, on = self.ledger.held(was["held"]), self.sheet.layout, self.answers.on
        pasts, own = self.ledger.pasts_elsewhere(held), set(self.ledger.this.writes)
        is_shared = np.isin(np.arange(len(now)), list(pasts))
        plain_held, plain_was, plain_now = (each.take(~is_shared) for each in (held, was, now))
        after = events.as_the_rows_say(plain_held, plain_was, plain_now, moves_on, on)
        self._store(plain_held, plain_now, after)

        held, was, now = (each.take(is_shared) for each in (held, was, now))
        revisions = [
            Revision(
                batch_of(batch),
                batch["action"] == Action.VOIDED,
                Said.of(old),
                Said.of(new),
                moves_on,
                reconcile(new, past, own, layout.partial, on),
                self.sheet,
                on,
            )
            for batch, old, new, past in zip(held, was, now, pasts.values(), strict=True)
        ]
        self._store(held, now, self._after(revisions, now, events.trails_to_store(was, now)))

    def other_batches(self, held: Table, rows: Table) -> None:
        """Of the rows that are new to this sheet, and are about batches from elsewhere."""
        is_news = any_differs(held, rows, *BATCH_COLUMNS, "looks")
        self.same_batches(held.take(~is_news), rows.take(~is_news))
        held, rows, on = held.take(is_news), rows.take(is_news), self.answers.on
        if not len(rows):
            return
        can_follow = continuation(self.sheet, held, dated(rows, on)).can_follow
        found = [Reconciled()] * len(rows)
        if self.sheet.layout.partial:  # what the batches had before has to be carried
            pasts = zip(rows, self.ledger.pasts_elsewhere(held).values(), strict=True)
            own = set(self.ledger.this.writes)
            found = [reconcile(row, past, own, True, on) for row, past in pasts]
        pairs = zip(held, rows, can_follow, found, strict=True)
        revisions = [Revision.by_a_new_row(*pair, self.sheet, on) for pair in pairs]
        self._store(held, rows, self._after(revisions, rows, rows["looks"]))

    def same_batches(self, held: Table, rows: Table) -> None:
        """Of the rows that leave their batches as they are."""
        self.findings.events.append(events.matched(held, rows))
        self.findings.tally["known_elsewhere"] += len(rows)

    def _after(self, revisions: list[Revision], rows: Table, own_trails: Array) -> Table:
        after = []
        for each, row, own_trail in zip(revisions, rows["row"].tolist(), own_trails, strict=True):
            self._check(each, row)
            trail = each.found.trail or (None if each.found.carried else own_trail)
            about = {
                "row": row,
                "looks": trail,
                "action": each.action,
                "carried": each.found.carried,
            }
            after.append(as_row(each.after) | about)
        return Table.typed(after, _AFTER)

    def _check(self, revision: Revision, row: int) -> None:
        held, after, lot = revision.held, revision.after, self.lot_names[revision.held.lot]
        if revision.is_in_doubt:
            self.findings.disagreements.append(Disagreement(row, lot, held, after))
        is_asked_for = revision.moves_on or self.answers.update or self.answers.update_known
        if is_asked_for and revision.action != Action.MATCHED:
            try:
                after.check()
            except Refusal as misfit:
                raise questions.NoLongerFits(row, lot, after, misfit) from None
        if revision.is_apart:
            becomes = None if revision.is_void else str(after.count)
            said = str(revision.now.batch.count)
            self.findings.apart.append(Apart(lot, held.number, said, str(held.count), becomes))

    def _store(self, held: Table, now: Table, after: Table) -> None:
        if not len(now):
            return
        if (~is_present(now["date"]) & (after["action"] == Action.COUNTED)).any():
            self.findings.needed.add("on")
        self.findings.tally.update(
            {name: int((after["action"] == each).sum()) for each, name in _TALLIED.items()}
        )
        self.findings.events.append(events.revised(self.sheet, held, now, after))
