"""Where the headings are unknown: ways to read the sheet, each tried before it is offered."""

import itertools
import re
from collections.abc import Iterator

import numpy as np

from tracker.errors import Blank, Choice, InputError, Options, given_only, listed, option, quoted
from tracker.model.outcomes import OUTCOMES
from tracker.sheets.grid import Grid
from tracker.sheets.guesses import first_value, guesses, seeds_or_zero
from tracker.sheets.layout import (
    COLUMN_OPTIONS,
    COUNTS,
    SIZES,
    Layout,
    layout_of,
    row_numbers,
)
from tracker.sheets.recounts import splits_a_lot
from tracker.sheets.roles import MissingColumns, columns_named, heading_key, roles_of
from tracker.sheets.sheet import read_sheet

_FORM = {"lot": Blank("COLUMN"), "germinated": Blank("COLUMN"), "sown": Blank("COLUMN_OR_NUMBER")}


def with_proposal(missing: MissingColumns, grid: Grid, given: Layout, name: str) -> MissingColumns:
    columns = [column for column in grid.columns if column.heading]
    usable = _usable(given, grid) | ({"sheet": grid.tab.name} if grid.tab.others else {})
    likeliest = itertools.islice(guesses(columns, usable, name), 4)
    proposals = [each for guess in likeliest for each in _tried(grid, guess, [])]
    notes = []
    if any(_are_looks_in_time(grid, each.options) for each in proposals):
        proposals = [each for each in proposals if "separate" not in each.options]
        notes.append(f"If every count is really new seeds, say {option('separate')} instead.")
    if proposals and (treatments := _treatments(grid, proposals[0].options)):
        first = proposals[0].options
        lots = first.get("lot") or [c.heading for c in columns if heading_key(c.heading) == "lot"]
        apart = first | {"into": None, "lot": [*lots, *treatments]}
        proposals += itertools.islice(_tried(grid, apart, []), 1)
        notes.append(
            f"A lot has several values under {' and '.join(map(quoted, treatments))}. If those are "
            f"treatments, keep them apart by naming each such column as a {option('lot')} too."
        )
    if grid.tab.others:
        notes.append(f"Other tabs were not read: {', '.join(map(quoted, grid.tab.others))}.")
    samples = [f"{quoted(c.heading)}, such as {quoted(first_value(c))}" for c in columns]
    unset = dict.fromkeys(given.options)
    form = {n: v for n, v in usable.items() if n not in ("into", *COUNTS, *SIZES)} | _FORM
    return MissingColumns(
        "\n".join([f"{missing.message} The columns are:{listed(samples, most=40)}", *notes]),
        *(Choice(meaning, unset | options) for meaning, options in proposals[:7]),
        Choice("you will name the columns yourself", unset | form),
    )


def _usable(given: Layout, grid: Grid) -> Options:
    """The options given, less those that name a column which is not there."""
    usable = given.options
    for role in (*COLUMN_OPTIONS, *OUTCOMES):
        try:
            columns_named(given.named(role), grid.headings)
        except MissingColumns:
            usable.pop("rest" if role in OUTCOMES else role, None)
    return usable


def _tried(grid: Grid, guess: Options, answered: list[str]) -> Iterator[Choice]:
    """The guess with each answer to each question that it meets, wherever the sheet then reads."""
    guess = given_only(guess)
    try:
        layout = layout_of(guess | _stand_in_for_sown(grid, guess))
        sheet = read_sheet(grid, layout, row_numbers(guess.get("skip_rows")))
        if sheet.doubts and not layout.separate:
            raise sheet.doubts[0].question
    except InputError as error:
        for meaning, options in error.choices if len(answered) < 4 else []:
            if _is_worth_trying(options, guess, grid):
                yield from _tried(grid, guess | options, [*answered, meaning])
        return
    said = ["it is all one lot"] if "into" in guess else []
    if layout.by_the_seed:
        said.append("a row is a seed")
    for role in ("lot", *COUNTS, *SIZES):
        if headings := sheet.columns.get(role):
            said.append(f"{role} is {' and '.join(map(quoted, layout.named(role) or headings))}")
    yield Choice(", ".join(said + answered), guess)


def _stand_in_for_sown(grid: Grid, guess: Options) -> Options:
    """Where only the user knows the number sown, a number that the counts fit."""
    if not isinstance(guess.get("sown"), Blank):
        return {}
    if "germinated" not in guess:
        return {"sown": 10_000}
    read = (grid.columns[place] for place in columns_named(guess["germinated"], grid.headings))
    return {"sown": 2 + sum(int(seeds_or_zero(column).max()) for column in read)}


def _is_worth_trying(answer: Options, guess: Options, grid: Grid) -> bool:
    """Not one that takes back an earlier answer, nor one that leaves out more than a few rows."""
    takes_back = any(answer.get(name, True) is None for name in guess.keys() - COUNTS)
    return not takes_back and len(row_numbers(answer.get("skip_rows"))) <= len(grid.rows) / 10


def _are_looks_in_time(grid: Grid, options: Options) -> bool:
    headings = set(map(heading_key, grid.headings))
    is_timed = options.keys() & {"date", "day"} or headings & {"date", "day", "days"}
    is_run = ".." in "".join(options.get("germinated", ()))
    return bool(options.keys() & {"partial", "cumulative"} and (is_timed or is_run))


def _treatments(grid: Grid, options: Options) -> list[str]:
    """The unused columns of text that split a lot, and are not just a name for each row."""
    roles = roles_of(layout_of(options).changed({"sown": 1}), grid.headings)
    lot = next((c.codes for c in grid.in_roles(roles, "lot")), np.zeros(len(grid.rows), int))
    return [
        column.heading
        for column in grid.unused(roles)
        if re.search(r"[^\W\d]|\d-\d", first_value(column))
        and len(np.unique(column.codes)) < len(grid.rows)
        and splits_a_lot(lot, column.codes)
    ]
