"""The questions that an import asks about rows which the ledger has, or may have."""

from itertools import islice

from tracker.errors import Blank, Choice, InputError, listed, option, plural, quoted
from tracker.model import trails
from tracker.model.batches import Batch
from tracker.model.columns import batch_of
from tracker.model.table import Row
from tracker.sheets import questions
from tracker.views.pages.plan import batches_apart

_MOST_LISTED = 12


def rows_changed(why: questions.RowsChanged) -> InputError:
    lines = [
        f"row {new['row']}: {_in_words(new, why.lots)} was {_in_words(old, why.lots)}"
        for old, new in islice(zip(why.was, why.now, strict=True), _MOST_LISTED)
    ]
    gone = islice(why.gone, _MOST_LISTED)
    lines += [f"gone: {_in_words(row, why.lots)}, batch {row['batch']}" for row in gone]
    effects = {"amend": len(why.was), "void": len(why.gone) - why.kept, "keep": why.kept}
    said = " and ".join(f"{effect} {number:,}" for effect, number in effects.items() if number)
    update = Choice(f"they are corrections ({said})", {"update": True})
    reused = Choice("the file was filled in again for other trays (keep both)", {"reused": True})
    total = len(why.was) + len(why.gone)
    return InputError(
        f"The sheet {quoted(why.sheet)} has {plural(total, 'row')} changed or missing since it was "
        f"imported:{listed(lines, total, _MOST_LISTED)}"
        + "".join(f"\n{line}" for line in batches_apart(why.apart, "would")),
        *([update, reused] if why.has_rows_in_common else [reused, update]),
        Choice("this is another sheet, which needs a name", {"source": Blank("NAME")}),
    )


def rows_known(why: questions.RowsKnown) -> InputError:
    lines = [
        f"row {row['row']}: {_in_words(row, why.lots)} may be batch {held['batch']}, {_count(held)}"
        for held, row in islice(zip(why.held, why.rows, strict=True), _MOST_LISTED)
    ]
    choices = [
        Choice("they are other trays (add them)", {"new": True}),
        Choice("they are the same counts (keep the ledger's)", {"skip_known": True}),
        Choice("they correct those trays, or are later looks at them", {"update_known": True}),
    ]
    if sheet := why.likeliest_sheet:
        choices.append(Choice(f"this is the sheet {quoted(sheet)}, renamed", {"source": sheet}))
    mixed = f"\nIf only some are, leave those out with {option('skip_rows')}."
    return InputError(
        f"The ledger may have {plural(len(why.rows), 'row')} of this sheet already:"
        + listed(lines, len(why.rows), _MOST_LISTED)
        + (mixed if len(why.rows) > 1 else ""),
        *choices,
    )


def counts_disagree(why: questions.CountsDisagree) -> InputError:
    lines = [
        f"row {row}: batch {held.number} of {quoted(lot)} is {_told(held)}, "
        f"and would be {_told(after)}"
        for row, lot, held, after in why.batches[:_MOST_LISTED]
    ]
    meaning = "the sheet is right" + ", and its counts include every seed" * why.is_partial
    return InputError(
        "The sheet and what was counted or corrected elsewhere do not agree on every look:"
        f"{listed(lines, len(why.batches), _MOST_LISTED)}\n"
        "If the sheet lacks one of those looks or has it wrong, put that right.",
        Choice(meaning, {"update": True}),
    )


def no_longer_fits(why: questions.NoLongerFits) -> InputError:
    return InputError(
        f"Row {why.row} does not fit what batch {why.after.number} of {quoted(why.lot)} was given "
        f"elsewhere, which amend can change. {why.cause.message}"
    )


def two_labels(why: questions.TwoLabels) -> InputError:
    label, old = quoted(why.new["tray"]), why.own["tray"]
    return InputError(
        f"Row {why.new['row']} is of tray {label}. So is batch {why.own['batch']}, which this "
        f"sheet still {f'calls {quoted(old)}' if old else 'gives no label'}. If they are one tray, "
        f"give all of its rows the label {label}.",
        Choice("they are two trays", {"new": True}),
    )


def same_rows_again(why: questions.SameRowsAgain) -> InputError:
    return InputError(
        f"These are the very rows that {quoted(why.sheet)} gave last time, so {option('reused')} "
        "would count them twice. Leave it out or, if they are undated and really other trays, "
        f"give their date with {option('on')}."
    )


def _in_words(row: Row, lots: questions.Names) -> str:
    return f"{quoted(lots[row['lot']])} {_count(row)}"


def _count(row: Row) -> str:
    batch = batch_of({"batch": 0} | row)  # a row that is not yet a batch has no number
    return _told(batch, row["looks"])


def _told(batch: Batch, trail: str | None = None) -> str:
    details = [
        batch.date,
        batch.tray and f"tray {quoted(batch.tray)}",
        batch.open and "open",
        trail and f"looks {trails.totals(trail)}",
        str(batch.rest),
        batch.sown_on and f"sown {batch.sown_on}",
        batch.note and quoted(batch.note),
    ]
    said = ", ".join(map(str, filter(None, details)))
    return f"{batch.count} ({said})" if said else str(batch.count)
