"""An import: reading the file as its sheet is remembered, then reading the ledger for the plan."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from tracker.errors import Choice, InputError, Options, option
from tracker.ledger.lookup import all_names, namesakes
from tracker.model import names
from tracker.model.events import Write
from tracker.model.rules import lots
from tracker.model.table import Table, is_present
from tracker.model.terms import Terms
from tracker.sheets import export, files, memory
from tracker.sheets.faults import Faults
from tracker.sheets.grid import Grid, Progress, Tab, read_grid
from tracker.sheets.header import find_header
from tracker.sheets.layout import Answers, Layout, answers_of, layout_of
from tracker.sheets.memory import Memo
from tracker.sheets.new_columns import check_no_column_is_missed
from tracker.sheets.plan import Plan, plan
from tracker.sheets.proposal import with_proposal
from tracker.sheets.roles import MissingColumns
from tracker.sheets.sheet import Sheet, read_sheet
from tracker.sheets.sources import Sources
from tracker.sheets.strays import Skipped
from tracker.store.journal import Journal

# An import holds the sheet and the ledger at once, so it reads the ledger in narrow types.
_TEXT = np.dtypes.StringDType(na_object=None)
_AS_IMPORTED = {"looks": object, "tray": _TEXT}
_AS_IMPORTED |= dict.fromkeys(("write", "lot", "batch", "successes", "trials"), np.int32)


class Planned(NamedTuple):
    plan: Plan
    about: Options | None  # what its write says of itself, or None if nothing would change


class SheetRead(NamedTuple):
    sheet: Sheet
    answers: Answers
    file: str | None
    headings: list[str]
    remembered: Options  # the layout, if any of it came from the sheet's memory


def read_file(
    source: files.Source, options: Options, imports: Sequence[Write], tell: Progress
) -> SheetRead:
    """Done before any lock is taken, since a large file takes a while."""
    given, answers, file = layout_of(options), answers_of(options), files.file_name(source)
    sheet_for = partial(memory.sheet_for, memory.known_sheets(imports), answers.source, file)
    layout = sheet_for(given.sheet).layout_with(given)
    if answers.reused and layout.sowing_date and not given.sown_on:
        layout = replace(layout, sown_on=None)  # that was when the earlier trays were sown
    grid, layout = _grid(source, layout, given, tell)
    tell(f"Checking {len(grid.rows):,} rows")
    remembered = layout.options if layout != given else {}
    known = sheet_for(_among_several(grid.tab))
    memo = Memo() if answers.reused or answers.skip_none else known.memo
    skipped_before = Skipped(memo.skipped, memo.skipped_under)
    try:
        if remembered:
            check_no_column_is_missed(grid, layout, known.memo.headings)
        sheet = read_sheet(grid, layout, answers.skip_rows, skipped_before)
    except MissingColumns as missing:
        raise with_proposal(missing, grid, given, known.name) from None
    except InputError as error:
        raise _in_full(error, remembered) from None
    return SheetRead(sheet, answers, file, grid.filled_headings, remembered)


def _grid(
    source: files.Source, layout: Layout, given: Layout, tell: Progress
) -> tuple[Grid, Layout]:
    """The cells, with the remembered `layout` or, if only that fits them, the `given` one."""
    tabs = files.tabs_of(source, layout)
    if given.sheet and tabs and tabs[0].separator:
        raise InputError(f"{option('sheet')} picks a tab of a workbook, and this file is text.")
    header = find_header(tabs, layout)
    if not header.fits and layout != given and (plain := find_header(tabs, given)).fits:
        header, layout = plain, given
    return read_grid(header.tab, header.title, tell), layout


def _in_full(error: InputError, remembered: Options) -> InputError:
    """A choice that names a column replaces the remembered layout, so it must repeat the rest."""
    error.offers = [
        Choice(meaning, remembered | options if memory.names_columns(options) else options)
        for meaning, options in error.offers
    ]
    return error


def decide(journal: Journal, read: SheetRead, terms: Terms) -> Planned:
    answers, all_known = read.answers, memory.known_sheets(journal.imports())
    tab = _among_several(read.sheet.tab)
    known = memory.sheet_for(all_known, answers.source, read.file, tab)
    sheet, exported = _without_own_export(journal, read)
    into = not sheet.layout.keep_case and sheet.layout.into
    if into and (lot := lots.find(into, namesakes(journal, into))):
        sheet = replace(sheet, lots=[lot.name])

    needed = journal.lots_ever_named(sheet.lots) | journal.lots_touched(known.all_writes)
    fold = journal.fold(needed, also=_AS_IMPORTED)
    sources = Sources(fold, known, all_known, exported)
    try:
        made = plan(sheet, answers, terms, sources, journal.next_lot())
    except InputError as error:
        raise _in_full(error, read.remembered) from None
    new_names = [event.settings.name for event in made.opened]
    close = names.near_misses(new_names, all_names(journal)) if new_names else {}
    summary = replace(made.summary, close_names=close, remembered=bool(read.remembered))

    memo = Memo(
        options=sheet.layout.options,
        headings=read.headings,
        tab=sheet.tab.name,
        skipped=sheet.skipped.rows,
        skipped_under=sheet.skipped.under,
        on=str(answers.on) if answers.on else None,
        reused=answers.reused,
        renamed=bool(answers.source and known.is_new_file(read.file)),
    )
    has_news = len(made.batch_events) or (known.writes and not memo.adds_nothing_to(known.memo))
    about = {"sheet": known.name, "file": read.file, "layout": memo.stored}
    return Planned(made._replace(summary=summary), about if has_news else None)


def _without_own_export(journal: Journal, read: SheetRead) -> tuple[Sheet, Table]:
    """The sheet less the rows that this ledger exported, and those rows' batches."""
    sheet = read.sheet
    if is_present(sheet.trays["export_id"]).any():
        events = export.events_exported(sheet.trays, journal.writes())
        if events.any():
            faults = Faults(read.answers.skip_rows)
            trays, exported = export.without_own_rows(sheet.trays, events, journal.fold(), faults)
            return replace(sheet, trays=trays), exported
    return sheet, Table.blank({"lot": "i8", "batch": "i8"})


def _among_several(tab: Tab) -> str | None:
    """A workbook's only tab is the workbook, whatever it is called."""
    return tab.name if tab.others else None
