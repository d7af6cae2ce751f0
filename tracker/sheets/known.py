"""Is this file a sheet that the ledger has seen before?"""

import re
import shlex
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tracker.errors import InputError, quoted
from tracker.model import names
from tracker.model.events import OPEN, Kind, Write
from tracker.model.fold import State, batch_keys, newest
from tracker.model.table import Array, Table, firsts, is_present
from tracker.sheets.pairing import STORED_FIELDS, Pairing, fingerprints, pair, twins
from tracker.sheets.sheet import Sheet


@dataclass(frozen=True)
class Known:
    name: str
    writes: list[int]
    by_name: bool
    rows: Table  # as they were imported
    lots: Array  # for each lot of the file, its number here; less than 1 for a new one
    pairing: Pairing

    @property
    def mostly_reappears(self) -> bool:
        return 2 * (self.pairing.reappearing + len(self.pairing.grown)) > len(self.rows)

    @property
    def is_proven(self) -> bool:
        shared = self.pairing.reappearing
        return 2 * shared > len(self.rows) and (shared > 2 or self.pairing.dated)

    @property
    def holds_the_file(self) -> bool:
        """Every row of the file is in it: an extract, perhaps."""
        return self.pairing.same > 2 and not len(self.pairing.added)


def sheet_key(name: str) -> str:
    """A sheet keeps its name when it is saved in another format."""
    return re.sub(r"\.(csv|tsv|txt|xlsx|xlsm|xlsb|xls|ods)(?=/|$)", "", names.key(name))


def lot_numbers(sheet: Sheet, state: State, own: Collection[int] = ()) -> Array:
    """A sheet's `own` lots answer to every name that they have had, so a rename survives.

    They also answer to the number that a spreadsheet makes of their name, and the reverse.
    """
    numbers = {lot.name: number for number, lot in state.lots.items()}
    ever = {event.name: event.lot for event in state.live_lot_events if event.lot in own}
    numbers |= ever | {state.lots[lot].name: lot for lot in own}
    unclaimed = set(own) - {numbers.get(name) for name in sheet.lots}
    alike = {names.as_number(name): lot for name, lot in ever.items() if lot in unclaimed}
    found = (
        numbers.get(name) or (alike and alike.get(names.as_number(name))) for name in sheet.lots
    )
    return np.array([number or -place for place, number in enumerate(found)], np.int64)


def candidates(sheet: Sheet, source: str | None, state: State, imports: list[Write]) -> list[Known]:
    """The sheets that have this name, or whose rows in `state` are much like the file's."""
    writes: dict[str, list[int]] = defaultdict(list)
    aliases: dict[str, set[str]] = defaultdict(set)
    for write in imports:
        if write.sheet and write.write not in state.undone:
            writes[write.sheet].append(write.write)
            aliases[write.sheet] |= {write.sheet} if source else {write.sheet, write.file or ""}
    wanted, found = sheet_key(source or sheet.file or ""), []
    for name, numbers in writes.items():
        by_name = bool(wanted) and wanted in map(sheet_key, aliases[name])
        is_its_own = np.isin(state.batch_events["write"], numbers)
        rows = _as_imported(state, is_its_own, sheet.exported)
        if by_name or _may_overlap(rows, sheet):
            fed = state.batch_events["lot"][is_its_own]
            lots = lot_numbers(sheet, state, set(fed[firsts(fed)].tolist()))
            trays = sheet.trays.with_columns(lot=lots[sheet.trays["lot"]])
            pairing = pair(rows, trays, sheet.layout.seeds_a_row == 1)
            found.append(Known(name, numbers, by_name, rows, lots, pairing))
    return [each for each in found if each.by_name or each.mostly_reappears or each.holds_the_file]


def _may_overlap(rows: Table, sheet: Sheet) -> bool:
    """A quick look, which spares most sheets the pairing."""
    if len(rows) < 2 * len(sheet.trays):
        undated = np.isnat(rows["date"]) | np.isnat(sheet.dates).any()
        alike = undated | np.isin(rows["date"], sheet.dates) | is_present(rows["day"])
        return bool(2 * alike.sum() > len(rows))
    fields = ("date", "tray", "successes", "trials")
    return bool((twins(fingerprints(rows, *fields), fingerprints(sheet.trays, *fields)) >= 0).all())


def _as_imported(state: State, among: Array, exported: Array) -> Table:
    """Without the batches that the file has as rows of an export: those are accounted for."""
    events, batches = state.batch_events, state.batches
    places = newest(events, among)
    rows = events.only("event", "lot", "batch", "type", *STORED_FIELDS)
    rows = rows.take(places[events["type"][places] != Kind.batch_voided])
    rows = rows.take(~np.isin(batch_keys(rows), exported))
    held = np.searchsorted(batch_keys(batches), batch_keys(rows))
    void = batches["type"][held] == Kind.batch_voided
    touched = (batches["event"][held] != rows["event"]).astype(np.int8) + void
    is_open = np.isin(rows["type"], [*OPEN, Kind.tray_matched])
    return rows.with_columns(open=is_open, held=held, void=void, touched=touched)


def recognised(found: list[Known], source: str | None) -> Known | None:
    if source:
        return next((known for known in found if known.by_name), None)

    def likelihood(known: Known) -> tuple[int, ...]:
        named = known.by_name
        return named and known.mostly_reappears, known.is_proven, named, known.pairing.reappearing

    best = max(
        (each for each in found if each.by_name or each.mostly_reappears),
        key=likelihood,
        default=None,
    )
    if best and not (best.by_name or best.is_proven):
        raise InputError(
            f"This may be the sheet {quoted(best.name)} again, but too few rows are in common to "
            f"tell. If it is, add --source {shlex.quote(best.name)}; "
            "if it is another sheet, give it a name of its own with --source NAME."
        )
    return best
