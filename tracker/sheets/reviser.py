"""Rows that belong to batches which the ledger has, and the events that they come to."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat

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
        held, on = self.ledger.held(was["held"]), self.answers.on
        is_shared = self.ledger.is_shared(held)
        plain_held, plain_was, plain_now = (each.take(~is_shared) for each in (held, was, now))
        after = events.as_the_rows_say(plain_held, plain_was, plain_now, moves_on, on)
        self._store(plain_held, plain_now, after)

        held, was, now = (each.take(is_shared) for each in (held, was, now))
        pairs = zip(held, was, now, self._reconciled(held, now), strict=True)
        revisions = (
            Revision(
                batch_of(batch),
                batch["action"] == Action.VOIDED,
                Said.of(old),
                Said.of(new),
                moves_on,
                found,
                self.sheet,
                on,
            )
            for batch, old, new, found in pairs
        )
        self._store(held, now, self._after(revisions, now, events.trails_to_store(was, now)))

    def other_batches(self, held: Table, rows: Table) -> None:
        """Of the rows that are new to this sheet, and are about batches from elsewhere."""
        is_news = any_differs(held, rows, *BATCH_COLUMNS, "looks")
        self.same_batches(held.take(~is_news), rows.take(~is_news))
        held, rows, on = held.take(is_news), rows.take(is_news), self.answers.on
        if not len(rows):
            return
        can_follow = continuation(self.sheet, held, dated(rows, on)).can_follow
        # Only a sheet of the newly germinated depends on what the batches had before.
        found = self._reconciled(held, rows) if self.sheet.layout.partial else repeat(Reconciled())
        pairs = zip(held, rows, can_follow, found, strict=False)
        revisions = (Revision.by_a_new_row(*pair, self.sheet, on) for pair in pairs)
        self._store(held, rows, self._after(revisions, rows, rows["looks"]))

    def same_batches(self, held: Table, rows: Table) -> None:
        """Of the rows that leave their batches as they are."""
        self.findings.events.append(events.matched(held, rows))
        self.findings.tally["known_elsewhere"] += len(rows)

    def _reconciled(self, held: Table, rows: Table) -> Iterator[Reconciled]:
        own, adds = set(self.ledger.this.writes), self.sheet.layout.partial
        for row, past in zip(rows, self.ledger.events_of_each(held), strict=True):
            yield reconcile(row, past, own, adds, self.answers.on)

    def _after(self, revisions: Iterator[Revision], rows: Table, own_trails: Array) -> Table:
        """A block at a time, so that a million revisions are never objects all at once."""
        blocks = [Table.blank(_AFTER)]
        for block in rows.only("row").with_columns(trail=own_trails).blocks():
            after = []
            for (row, own), each in zip(block.tuples("row", "trail"), revisions, strict=False):
                self._check(each, row)
                carried = each.found.carried
                trail = each.found.trail or (None if carried else own)
                about = {"row": row, "looks": trail, "action": each.action, "carried": carried}
                after.append(as_row(each.after) | about)
            blocks.append(Table.typed(after, _AFTER))
        return Table.joined(*blocks)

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
