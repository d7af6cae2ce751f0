"""The one pipeline from a file to trays."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tracker.errors import InputError
from tracker.model.table import Array, Row, Table, is_present, sums
from tracker.sheets import files, recounts, trays
from tracker.sheets.grid import Faults, Progress, read_grid
from tracker.sheets.header import check_title, find_header
from tracker.sheets.layout import Layout, MissingColumns, count_role
from tracker.sheets.proposal import with_proposal
from tracker.sheets.rows import BLANK, Reader, read_rows
from tracker.sheets.totals import totals_rows

_MAY_BE_MERGED = ("lot", "tray", "date", "day", "sown", "note")  # a count is never shared


@dataclass(frozen=True)
class Sheet:
    file: str | None  # its base name, with the tab where a workbook has several
    layout: Layout
    encoding: str | None
    columns: dict[str, list[str]]  # the headings read in each role, and those "ignored"
    lots: list[str]  # a tray's lot is a place in this list
    trays: Table
    earlier_looks: Table
    totals_rows: Array
    blank_rows: Array
    # The keys of the batches whose rows were set aside, as the ledger's own export.
    exported: Array = field(default_factory=lambda: np.zeros(0, np.int64))

    def looks_of(self, tray: Row) -> list[Row]:
        start, end = np.searchsorted(self.earlier_looks["of"], [tray["of"], tray["of"] + 1])
        return [*self.earlier_looks.take(slice(start, end)), tray]

    @cached_property
    def dates(self) -> Array:
        return np.union1d(self.trays["date"], self.earlier_looks["date"])


def read_sheet(source: files.Source, layout: Layout, progress: Progress) -> Sheet:
    header = find_header(files.readings(source, layout), layout)
    reading = header.reading
    grid, faults = read_grid(reading, len(header.above), progress), Faults()
    try:
        roles = layout.roles(grid.headings)
    except MissingColumns as missing:
        raise with_proposal(missing, grid, layout, source) from None
    check_title(header, roles)
    shared = [place for role in _MAY_BE_MERGED for place in roles.get(role, [])]
    grid.fill_down(cell for cell in reading.merged if cell[0] in shared)
    progress(f"Checking {len(grid.rows):,} rows")
    totals = totals_rows(grid, roles, layout, faults)
    reader = Reader(grid.without(totals), roles, layout, faults)
    lots, rows, counts = read_rows(reader)
    across = _is_across(reader)
    looks, blank_rows = _without_blanks(_as_looks(reader, rows, counts, across), reader, lots)
    looks = _counted(looks, reader, across)
    name = files.file_name(source)
    columns = {role: reader.columns(role) for role in roles} | {"ignored": reader.ignored()}
    return Sheet(
        name and (f"{name}/{reading.tab}" if reading.tab else name),
        layout,
        reading.encoding,
        {role: [column.heading for column in each] for role, each in columns.items()},
        lots,
        *trays.trays_and_earlier_looks(looks),
        grid.rows[totals],
        blank_rows,
    )


def _is_across(reader: Reader) -> bool:
    """Whether a row holds all the looks of its tray, as opposed to one of them."""
    layout, roles, role = reader.layout, reader.roles, count_role(reader.roles)
    several = len(roles[role]) > 1
    if several and not (layout.has_looks or (layout.separate and not layout.remaining)):
        raise InputError(
            "Each row has several counts. Add --cumulative if they are one tray's running totals, "
            "--partial if each is only the seeds that came up since the last, or --separate "
            "(with --sown) if each is a replicate of its own."
        )
    if layout.weight and layout.seeds_a_row != 1:
        raise InputError("--weight is for rows of single seeds, 0 or 1. Give it with --sown 1.")
    a_run = several or any(".." in name for name in layout.named(role))
    if a_run and layout.has_looks and "day" in roles:
        raise InputError("Days run across (several count columns) or down (--day), not both.")
    return layout.has_looks and (a_run or not ("date" in roles or "day" in roles))


def _as_looks(reader: Reader, rows: Table, counts: list[Array], across: bool) -> Table:
    """A row for each count, with the tray that it is `of`."""
    if across:
        headings = [column.heading for column in reader.columns(count_role(reader.roles))]
        return trays.looks_across(rows, counts, headings, reader.layout)
    if reader.layout.has_looks:
        return trays.looks_down(
            rows.with_columns(successes=counts[0]), reader.layout, reader.faults
        )
    rows = rows.take(np.repeat(np.arange(len(rows)), len(counts)))
    return rows.with_columns(successes=np.column_stack(counts).ravel(), of=np.arange(len(rows)))


def _without_blanks(looks: Table, reader: Reader, lots: list[str]) -> tuple[Table, Array]:
    layout, faults = reader.layout, reader.faults
    size = looks["weight" if layout.weight else "remaining" if layout.remaining else "trials"]
    counted = looks["successes"] != BLANK
    uncounted = (sums(counted, looks["of"], 0) == 0)[looks["of"]]
    blank = uncounted | (counted & (size == BLANK))
    if not layout.skip_blank:
        fix = "and blank is not zero. Fill it in, or pass over such rows with --skip-blank"
        faults.add(looks["row"], uncounted, lambda _: f"has no count, {fix}")
        faults.add(looks["row"], blank, lambda _: f"has no number sown, {fix}")
    nameless = np.array([not name for name in lots], bool)[looks["lot"]] & ~blank
    faults.add(looks["row"], nameless, lambda _: "has no lot. Fill in its name on every row")
    sound = ~blank & ~np.isin(looks["row"], list(faults.rows))
    return looks.take(sound), np.unique(looks["row"][blank])


def _counted(looks: Table, reader: Reader, across: bool) -> Table:
    """Each counted look as germinated so far of sown, and whether its tray is left open."""
    layout, unsummed = reader.layout, looks
    if layout.seeds_a_row == 1 and not layout.has_looks:
        looks = trays.seeds_summed(looks, layout)
    looks = looks.with_columns(open=trays.open_marks(looks, layout, across))
    looks = trays.running_totals(looks, layout, across, reader.faults)
    reader.faults.report()
    one_look_each = len(reader.columns(count_role(reader.roles))) == 1 and (
        across or not layout.has_looks
    )
    if one_look_each and not layout.separate:
        typed_in = looks.take(looks["export_id"] == "") if "export id" in reader.roles else looks
        recounts.check_named_trays(typed_in)
        if not is_present(typed_in["tray"]).all():
            recounts.check_ignored_columns(
                reader, unsummed if layout.seeds_a_row == 1 else typed_in
            )
    return looks
