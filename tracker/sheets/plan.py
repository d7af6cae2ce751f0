"""An import as a whole: its new lots, its events, and the summary of both."""

from dataclasses import dataclass, field

import numpy as np

from tracker.model import lots as lot_rules
from tracker.model import names
from tracker.model.events import LOT_OPENED, Draft, LotEvent
from tracker.model.fold import State
from tracker.model.table import Array, Table, objects, sums
from tracker.model.terms import Terms
from tracker.result import Result
from tracker.sheets.known import Known, lot_numbers, recognised
from tracker.sheets.merging import merge
from tracker.sheets.pairing import Pairing
from tracker.sheets.sheet import Sheet


@dataclass(frozen=True)
class ImportSummary(Result):
    """What an import stored or, in a dry run, would store."""

    rows_field = "lots"

    source: str
    known: bool
    dry_run: bool
    columns: dict[str, list[str]]
    encoding: str | None
    lots: Table  # as the sheet has them
    added: int
    unchanged: int
    moved_on: int
    corrected: int
    voided: int
    known_elsewhere: int
    exported_rows: int
    changed_since: int  # rows whose batches have since been changed by hand or by another sheet
    finished_at_last_look: int
    totals_rows: Array
    blank_rows: Array
    terms: Terms = field(repr=False)
    close_names: dict[str, str] = field(default_factory=dict)


def plan(
    sheet: Sheet, state: State, found: list[Known], terms: Terms, next_lot: int, imports: set[int]
) -> tuple[Draft, ImportSummary]:
    known = recognised(found, sheet.layout.source)
    others = [
        each for each in found if each is not known and (each.is_proven or each.holds_the_file)
    ]
    name = known.name if known else sheet.layout.source or sheet.file or f"rows {len(imports) + 1}"

    trays, numbers = sheet.trays, known.lots if known else lot_numbers(sheet, state)
    used = np.bincount(trays["lot"], minlength=len(numbers)) > 0
    fresh = np.flatnonzero(used & (numbers < 1))
    new_names = [sheet.lots[place] for place in fresh.tolist()]
    if not sheet.layout.keep_case:
        _check_case(new_names, state)
    opened = [LotEvent(lot, LOT_OPENED, new, terms) for lot, new in enumerate(new_names, next_lot)]
    final = numbers.copy()
    final[fresh] = next_lot + np.arange(len(fresh))

    pairing = known.pairing if known else Pairing(trays.with_columns(lot=numbers[trays["lot"]]))
    lot = pairing.added["lot"]
    pairing.added = pairing.added.with_columns(lot=np.where(lot < 1, final[(-lot).clip(0)], lot))
    events, tally = merge(sheet, state, pairing, known, others, imports)
    summary = ImportSummary(
        source=name,
        known=known is not None,
        dry_run=sheet.layout.dry_run,
        columns=sheet.columns,
        encoding=sheet.encoding,
        lots=_lots(sheet, state, numbers).take(used),
        exported_rows=len(sheet.exported),
        changed_since=int((known.rows["touched"] > 0).sum()) if known else 0,
        finished_at_last_look=int((~trays["open"]).sum()) if sheet.layout.has_looks else 0,
        totals_rows=sheet.totals_rows,
        blank_rows=sheet.blank_rows,
        terms=terms,
        **tally,  # type: ignore[arg-type]
    )
    return Draft(opened, events, name, sheet.file), summary


def _lots(sheet: Sheet, state: State, numbers: Array) -> Table:
    trays, size, done = sheet.trays, len(numbers), ~sheet.trays["open"]
    held = zip(map(state.lots.get, numbers.tolist()), sheet.lots, strict=True)
    return Table(
        lot=objects([lot.name if lot else typed for lot, typed in held]),
        new=numbers < 1,
        batches=sums(done, trays["lot"], size),
        successes=sums(trays["successes"] * done, trays["lot"], size),
        trials=sums(trays["trials"] * done, trays["lot"], size),
        open_trays=sums(trays["open"], trays["lot"], size),
    )


def _check_case(new_names: list[str], state: State) -> None:
    taken = {names.key(lot.name): lot.name for lot in state.lots.values()}
    for name in new_names:
        if (other := taken.setdefault(names.key(name), name)) != name:
            raise lot_rules.case_clash(name, other)
