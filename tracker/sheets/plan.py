"""An import as a whole: its lots, its events, and the summary of both."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from tracker.errors import Options
from tracker.model import limits, names
from tracker.model.batches import check_lot_trials
from tracker.model.columns import COUNT, Action
from tracker.model.events import LotOpened, Settings
from tracker.model.fold import Fold, newest
from tracker.model.groups import sums
from tracker.model.rules.lots import CaseClash
from tracker.model.table import Array, Table, is_present, objects
from tracker.model.terms import Terms
from tracker.result import Result
from tracker.sheets.layout import Answers
from tracker.sheets.merge import Merge
from tracker.sheets.questions import Apart
from tracker.sheets.sheet import Sheet
from tracker.sheets.sources import Sources


@dataclass(frozen=True)
class ImportSummary(Result):
    """What an import stored or, in a dry run, would store. The numbers count batches."""

    rows_field = "lots"

    source: str
    known: bool
    dry_run: bool
    options: Options  # how the sheet was read
    columns: dict[str, list[str]]
    encoding: str | None
    lots: Table  # as the sheet has them
    totals_rows: Array
    blank_rows: Array
    skipped_rows: Array
    finished_at_last_look: int
    exported_rows: int
    terms: Terms = field(repr=False)  # of the new lots
    unused_answers: list[str] = field(repr=False)  # given, though no row raised their question
    has_undated_rows: bool = field(repr=False)
    tab: str | None
    other_tabs: Sequence[str]
    apart: list[Apart]
    added: int = 0
    unchanged: int = 0
    moved_on: int = 0
    corrected: int = 0
    voided: int = 0
    kept: int = 0  # their rows have gone, but the bench or another sheet has them too
    known_elsewhere: int = 0
    changed_since: int = 0  # by hand or by another sheet, since this one was last imported
    remembered: bool = False  # some of the options are those of the last import
    close_names: dict[str, str] = field(default_factory=dict)


class Plan(NamedTuple):
    opened: list[LotOpened]
    batch_events: Table
    summary: ImportSummary


def plan(sheet: Sheet, answers: Answers, terms: Terms, ledger: Sources, next_lot: int) -> Plan:
    fold, trays = ledger.fold, sheet.trays
    used = np.bincount(trays["lot"], minlength=len(sheet.lots)) > 0
    numbers = _lot_numbers(sheet, ledger)
    is_new = used & (numbers == 0)
    numbers[is_new] = next_lot + np.arange(is_new.sum())
    new_lots = [Settings(int(numbers[at]), sheet.lots[at], terms) for at in np.flatnonzero(is_new)]
    if not sheet.layout.keep_case:
        _check_case(new_lots, fold.lots.values())
    lot_names = {lot.number: lot.name for lot in (*fold.lots.values(), *new_lots)}

    numbered = replace(sheet, trays=trays.with_columns(lot=numbers[trays["lot"]]))
    merge = Merge(numbered, answers, ledger, lot_names)
    events = merge.events()
    _check_limit(fold, events)

    lots = _totals_by_lot(trays, objects([lot_names.get(n) for n in numbers.tolist()]), is_new)
    summary = ImportSummary(
        source=ledger.this.name,
        known=bool(ledger.this.writes),
        dry_run=answers.dry_run,
        options=sheet.layout.options,
        columns=sheet.columns,
        encoding=sheet.tab.encoding,
        tab=sheet.tab.name,
        other_tabs=sheet.tab.others,
        unused_answers=merge.unused_answers,
        lots=lots.take(used),
        totals_rows=sheet.passed_over.totals,
        blank_rows=sheet.passed_over.blank,
        skipped_rows=sheet.passed_over.skipped,
        finished_at_last_look=int(lots["batches"].sum()) if sheet.layout.has_looks else 0,
        exported_rows=len(ledger.exported),
        terms=terms,
        apart=merge.findings.apart,
        has_undated_rows=not is_present(trays["date"]).all(),
    )
    tally: Options = dict(merge.findings.tally)
    return Plan(list(map(LotOpened, new_lots)), events, replace(summary, **tally))


def _totals_by_lot(trays: Table, lots: Array, is_new: Array) -> Table:
    finished = trays.only("lot", *COUNT).take(~trays["open"])
    return Table(
        lot=lots,
        new=is_new,
        batches=np.bincount(finished["lot"], minlength=len(lots)),
        **{name: sums(finished[name], finished["lot"], len(lots)) for name in COUNT},
        open_trays=sums(trays["open"], trays["lot"], len(lots)),
    )


def _lot_numbers(sheet: Sheet, ledger: Sources) -> Array:
    """Each lot's number in the ledger, or 0 for one that is new.

    A sheet's own lots answer to every name that they have had, so that a rename survives. They also
    answer to the number that a spreadsheet makes of their name, and the reverse.
    """
    fold, events = ledger.fold, ledger.fold.batch_events
    own = events.only("lot").take(events.has("write", ledger.this.all_writes)).distinct("lot")
    ever = (each.event.settings for each in fold.live_lot_events)
    former = {lot.name: lot.number for lot in ever if lot.number in own}
    numbers = {lot.name: lot.number for lot in fold.lots.values()}
    numbers |= former | {fold.lots[lot].name: lot for lot in own}
    unclaimed = own - {numbers.get(name) for name in sheet.lots}
    alike = {names.as_number(name): lot for name, lot in former.items() if lot in unclaimed}
    if alike:
        numbers = {name: alike.get(names.as_number(name), 0) for name in sheet.lots} | numbers
    return np.array([numbers.get(name, 0) for name in sheet.lots], np.int32)


def _check_case(new: list[Settings], existing: Collection[Settings]) -> None:
    taken = {names.loose_key(lot.name): lot.name for lot in existing} if new else {}
    for lot in new:
        if (other := taken.setdefault(names.loose_key(lot.name), lot.name)) != lot.name:
            raise CaseClash(lot.name, other)


def _check_limit(fold: Fold, events: Table) -> None:
    if fold.batch_events.total("trials") + events.total("trials") > limits.LOT_TRIALS:
        before = fold.batches.only("lot", "batch", "action", "trials")
        both = Table.joined(before, events)
        batches = newest(both, both["action"] != Action.MATCHED)
        standing = batches.take(batches["action"] != Action.VOIDED)
        check_lot_trials(int(sums(standing["trials"], standing["lot"], 1).max()))
