"""The page of `import`."""

from collections.abc import Iterator

from tracker.errors import plural, quoted
from tracker.model.table import Array, Row
from tracker.model.terms import DEFAULT
from tracker.sheets.plan import ImportSummary
from tracker.sheets.questions import Apart
from tracker.views import formatting
from tracker.views.blocks import Line, Page, Paste, Title, listing
from tracker.views.commands import flags, shell_words
from tracker.views.pages import phrases

_MOST_APART = 12


def import_summary(result: ImportSummary) -> Page:
    def line(lot: Row) -> Line:
        seen = formatting.seen(lot["successes"], lot["trials"])
        cells = [lot["lot"], "new" * lot["new"], f"{lot['batches']:,}", phrases.count(lot), seen]
        return Line([*cells, str(lot["open_trays"] or "")])

    source = quoted(result.source)
    yield Title(f"The sheet {source} again" if result.known else f"A new sheet, {source}")
    if result.remembered:
        yield "Read as it was last time:"
        yield Paste(shell_words(flags(result.options)))
    if result.other_tabs:
        yield f"read the tab {result.tab}, and not: {', '.join(result.other_tabs)}"
    for role, headings in result.columns.items():
        if headings:
            shown = headings if len(headings) <= 12 else [*headings[:5], "...", *headings[-5:]]
            yield f"{role if role == 'ignored' else f'read as {role}'}: {', '.join(shown)}"
    if result.encoding and not result.encoding.lower().startswith(("utf-8", "ascii")):
        yield f"The text was read as {result.encoding}. If names look wrong, give --encoding."
    if len(result.lots):
        yield listing(
            ["lot", "", ">batches", ">in this sheet", ">seen", ">open"], result.lots, line
        )
    yield from _terms(result)
    for name, near in list(result.close_names.items())[:20]:
        yield f"The new name {quoted(name)} is close to {quoted(near)}. Is it a slip?"
    if result.finished_at_last_look:
        yield f"{plural(result.finished_at_last_look, 'tray')} taken as finished at the last look."
    passed_over = {"as totals": result.totals_rows, "as blank": result.blank_rows}
    for why, rows in (passed_over | {"on your word": result.skipped_rows}).items():
        if len(rows):
            yield f"Passed over {why}: {_row_numbers(rows)}."
    yield from batches_apart(result.apart, "would" if result.dry_run else "will")
    if result.changed_since:
        yield f"Changed in the ledger since the last import: {plural(result.changed_since, 'row')}."
    yield _outcome(result)
    if result.unused_answers:
        yield f"No row needed {' or '.join(flags(dict.fromkeys(result.unused_answers, True)))}."
    is_plainly_the_same_sheet = result.moved_on or result.corrected or result.voided
    if result.has_undated_rows and result.unchanged and not is_plainly_the_same_sheet:
        fix = "add --reused and a new --on"
        if result.added and not result.dry_run:
            fix = f"undo this import, and {fix}"
        yield f"If the file was filled in again with equal counts, {fix}."


def batches_apart(batches: list[Apart], will: str) -> Iterator[str]:
    for each in batches[:_MOST_APART]:
        becomes = f"stay at {each.before}"
        if each.after != each.before:
            becomes = f"go from {each.before} to {each.after}" if each.after else "stay void"
        yield (
            f"Batch {each.batch} of {quoted(each.lot)} has been counted or changed elsewhere too. "
            f"The sheet says {each.in_the_sheet}, and the batch {will} {becomes}."
        )
    if len(batches) > _MOST_APART:
        yield f"So have {len(batches) - _MOST_APART:,} more, which --format json lists."
    if batches:
        yield "If a total is wrong, put it right with `tracker amend`."


def _terms(result: ImportSummary) -> Page:
    terms, is_new = result.terms, result.lots["new"]
    if is_new.any():
        target = f" and the target {terms.target}" if terms.target else ""
        yield f"New lots get the prior {terms.prior}{target}."
    if terms != DEFAULT and not is_new.all():
        yield "Lots that were in the ledger already keep their terms. `tracker set` changes them."


def _row_numbers(rows: Array) -> str:
    more = f" and {len(rows) - 20:,} more" if len(rows) > 20 else ""
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:20]))}{more}"


def _outcome(result: ImportSummary) -> str:
    changes = {
        "added": result.added,
        "moved on": result.moved_on,
        "corrected": result.corrected,
        "voided": result.voided,
        "gone from this sheet but kept, as they came from elsewhere too": result.kept,
        "already imported": result.unchanged,
        "already known from elsewhere": result.known_elsewhere,
        "exported from this ledger, so not counted again": result.exported_rows,
    }
    said = ", ".join(f"{n:,} {what}" for what, n in changes.items() if n or what == "added")
    return (
        f"Dry run, so nothing was stored. Batches: {said}."
        if result.dry_run
        else f"Batches: {said}."
    )
