"""Reading from the journal just what a sheet's import depends on."""

from dataclasses import replace
from typing import Any

from tracker.ledger.lookup import all_names, namesakes
from tracker.model import lots, names, parse
from tracker.model.events import Draft
from tracker.model.fold import State
from tracker.model.keywords import check_keywords
from tracker.model.terms import DEFAULT, TermOptions, Terms
from tracker.sheets import export, known
from tracker.sheets.files import Source
from tracker.sheets.grid import Progress
from tracker.sheets.layout import Layout
from tracker.sheets.plan import ImportSummary, plan
from tracker.sheets.sheet import Sheet, read_sheet
from tracker.store.journal import Journal

_AS_IMPORTED = ("day", "looks")


def sheet_and_terms(
    file: Source, options: dict[str, Any], progress: Progress
) -> tuple[Sheet, Terms]:
    given: Any = {key: options.pop(key, None) for key in TermOptions.__annotations__}
    check_keywords(options, Layout.__annotations__)
    options["source"] = parse.label(options.get("source"), "A source's name")
    if options.get("into") is not None:
        options["into"] = parse.name(options["into"])
    terms = DEFAULT.changed(given)
    return read_sheet(file, Layout(**options), progress), terms


def decide(journal: Journal, sheet: Sheet, terms: Terms) -> tuple[Draft, State, ImportSummary]:
    layout = sheet.layout
    if "export id" in sheet.columns:
        events = export.events_exported(sheet.trays, journal.writes())
        sheet = export.without_own_rows(sheet, events, journal.state()) if events.any() else sheet
    into = not layout.keep_case and layout.into
    if into and (lot := lots.find(into, namesakes(journal, into))):
        sheet = replace(sheet, lots=[lot.name])

    imports, needed = journal.imports(), journal.lots_ever_named(sheet.lots)
    if numbers := {names.as_number(name) for name in sheet.lots if name[:1].isdigit()}:
        needed |= {lot.lot for lot in journal.lots() if names.as_number(lot.name) in numbers}
    state = journal.state(needed, also=_AS_IMPORTED)
    found = known.candidates(sheet, layout.source, state, imports)
    # A sheet that this may be can have rows in lots that the file does not mention.
    touched = journal.lots_touched([write for each in found for write in each.writes])
    if touched - {event.lot for event in state.lot_events}:
        state = journal.state(needed | touched, also=_AS_IMPORTED)
        found = known.candidates(sheet, layout.source, state, imports)

    draft, summary = plan(
        sheet, state, found, terms, journal.next_lot(), {each.write for each in imports}
    )
    new_names = [lot.name for lot in draft.lots]
    close = names.slips(new_names, all_names(journal)) if new_names else {}
    return draft, state, replace(summary, close_names=close)
