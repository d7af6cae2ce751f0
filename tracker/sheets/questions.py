"""The questions of the first two rules, each with the rows that raise it."""

from collections.abc import Mapping

from tracker.errors import Blank, Choice, InputError, listed, option, plural, quoted
from tracker.model import trails
from tracker.model.outcomes import OUTCOMES, Outcomes
from tracker.model.table import Row, Table

_MOST_LISTED = 12
Names = Mapping[int, str]  # of the lots, by number


def rows_changed(
    sheet: str, was: Table, now: Table, gone: Table, in_common: bool, lots: Names
) -> InputError:
    first = slice(_MOST_LISTED)
    lines = [
        f"row {new['row']}: {_in_words(new, lots)} was {_in_words(old, lots)}"
        for old, new in zip(was.take(first), now.take(first), strict=True)
    ]
    lines += [f"gone: {_in_words(row, lots)}, batch {row['batch']}" for row in gone.take(first)]
    kept = int(gone["is_kept"].sum())
    effects = {"amend": len(was), "void": len(gone) - kept, "keep": kept}
    said = " and ".join(f"{effect} {number:,}" for effect, number in effects.items() if number)
    update = Choice(f"they are corrections ({said})", {"update": True})
    reused = Choice("the file was filled in again for other trays (keep both)", {"reused": True})
    total = len(was) + len(gone)
    return InputError(
        f"The sheet {quoted(sheet)} has {plural(total, 'row')} changed or missing since it was "
        f"imported:{listed(lines, total, _MOST_LISTED)}",
        *([update, reused] if in_common else [reused, update]),
        Choice("this is another sheet, which needs a name", {"source": Blank("NAME")}),
    )


def rows_known(held: Table, rows: Table, likely_sheet: str | None, lots: Names) -> InputError:
    first = slice(_MOST_LISTED)
    lines = [
        f"row {row['row']}: {_in_words(row, lots)} may be batch {batch['batch']}, "
        + _in_words(batch, None)
        for batch, row in zip(held.take(first), rows.take(first), strict=True)
    ]
    choices = [
        Choice("they are other trays (add them)", {"new": True}),
        Choice("they are the same counts (keep the ledger's)", {"skip_known": True}),
        Choice("they correct those trays, or are later looks at them", {"update_known": True}),
    ]
    if likely_sheet:
        choices.append(
            Choice(f"this is the sheet {quoted(likely_sheet)}, renamed", {"source": likely_sheet})
        )
    mixed = f"\nIf only some are, leave those out with {option('skip_rows')}."
    return InputError(
        f"The ledger may have {plural(len(rows), 'row')} of this sheet already:"
        + listed(lines, len(rows), _MOST_LISTED)
        + (mixed if len(rows) > 1 else ""),
        *choices,
    )


def count_falls(held: Row, row: Row, lots: Names) -> InputError:
    return InputError(
        f"Row {row['row']} makes it {_in_words(row, lots)}, but batch {held['batch']} stands at "
        f"{_in_words(held, None)}, and a count cannot fall. If the sheet is wrong, correct it.",
        Choice("the sheet is right", {"update": True}),
    )


def _in_words(row: Row, lots: Names | None) -> str:
    details = [
        row["date"],
        row["tray"] and f"tray {quoted(row['tray'])}",
        row["open"] and "open",
        row["looks"] and f"looks {trails.totals(row['looks'])}",
        str(Outcomes(*(row[name] for name in OUTCOMES))),
        row["sown_on"] and f"sown {row['sown_on']}",
        row["note"] and quoted(row["note"]),
    ]
    lot = f"{quoted(lots[row['lot']])} " if lots else ""
    said = ", ".join(map(str, filter(None, details)))
    return f"{lot}{row['successes']}/{row['trials']}" + (f" ({said})" if said else "")
