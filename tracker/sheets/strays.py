"""Rows that are not what they seem: those to skip, second headers, and a header out of place."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tracker.errors import InputError, option
from tracker.model.table import Array, Table, objects
from tracker.sheets.faults import Faults
from tracker.sheets.grid import Column, Grid
from tracker.sheets.matching import fingerprints
from tracker.sheets.roles import Roles, columns_in, count_role

# A skipped row is remembered by its cells, since rows move. With them go how many rows with those
# cells were kept, and how many skipped, so that deleting a duplicate does not lose the original.
SkippedRow = tuple[Sequence[str], int, int]


class Skipped(NamedTuple):
    rows: Sequence[SkippedRow] = ()
    under: Sequence[str] = ()  # the headings of those cells


NONE_SKIPPED = Skipped()


def rows_to_skip(
    grid: Grid, roles: Roles, numbers: Sequence[int], before: Skipped
) -> tuple[Array, Skipped]:
    """Marks the rows with these numbers or skipped `before`, and says how to remember them."""
    top, bottom = int(grid.rows[0]), int(grid.rows[-1])
    if absent := [number for number in numbers if not top <= number <= bottom]:
        raise InputError(
            f"Row {min(absent)} cannot be skipped: the rows under the header are {top} to {bottom}."
        )
    skip = np.isin(grid.rows, numbers)
    if not (numbers or before.rows):
        return skip, NONE_SKIPPED
    columns = grid.in_roles(roles, *sorted(roles))
    prints = _row_prints(_as_before(grid, columns, before.under))
    for cells, kept, skipped in before.rows:
        alike = np.flatnonzero(prints == _prints([objects([cell]) for cell in cells])[0])
        if not skip[alike].any():  # rows that are named now take the place of those remembered
            skip[alike[kept : kept + skipped]] = True
    if skip.all():
        raise InputError(
            "That skips every row. To take back the rows skipped before, give "
            + option("skip_rows", "none")
        )
    return skip, _remembered(columns, skip)


def _as_before(grid: Grid, columns: list[Column], under: Sequence[str]) -> list[Column]:
    """If other columns are read now, a skipped row is still known by those that were read then."""
    is_same = list(under) == [column.heading for column in columns]
    if is_same or not under or not set(under) <= set(grid.headings):
        return columns
    return [grid.columns[grid.headings.index(heading)] for heading in under]


def _remembered(columns: list[Column], skip: Array) -> Skipped:
    prints = _row_prints(columns)
    kept_alike = Counter(prints[~skip & np.isin(prints, prints[skip])].tolist())
    _, first, times = np.unique(prints[skip], return_index=True, return_counts=True)
    examples = sorted(zip(np.flatnonzero(skip)[first].tolist(), times.tolist(), strict=True))
    rows = [([c.text(at) for c in columns], kept_alike[prints[at]], n) for at, n in examples]
    return Skipped(rows, [column.heading for column in columns])


def _row_prints(columns: list[Column]) -> Array:
    return _prints([objects(column.texts)[column.codes] for column in columns])


def _prints(columns: list[Array]) -> Array:
    return fingerprints(Table(**{str(place): cells for place, cells in enumerate(columns)}))


def repeated_headers(grid: Grid, roles: Roles, faults: Faults) -> Array:
    """Marks the rows that repeat the header. One that may begin another table is a question."""
    again = np.ones(len(grid.rows), bool)
    for column in grid.columns:
        if again.any():
            again &= column.where(column.heading.__eq__)
    after_a_gap = np.diff(grid.rows, prepend=grid.rows[0]) > 1
    if again.any() and ((again & after_a_gap).any() or "sown" not in roles):
        first, last = grid.rows[again][0], grid.rows[-1]
        raise InputError(
            f"Row {first} repeats the header, so a second table may begin there.",
            faults.skipping(grid.rows[again], "the rows under it are more counts of the same kind"),
            faults.skipping(range(first, last + 1), "they are something else, to be left out"),
        )
    return again


def check_header(grid: Grid, roles: Roles) -> None:
    """Sorting a sheet can leave its header among the rows, and a header can have a second row."""
    after = roles[count_role(roles)][-1] + 1
    has_unheaded_cell = any(c.text(0) and not c.heading for c in grid.columns[after : after + 1])
    naming = grid.in_roles(roles, "lot", "sown") or grid.columns[:1]
    if has_unheaded_cell and not any(column.text(0) for column in naming):
        raise InputError(
            f"The header seems to go on in row {grid.rows[0]}. Give each column one heading, in "
            "one row, as in D7 and D14."
        )
    numbers = columns_in(roles, count_role(roles), "sown")
    for number, row in enumerate(grid.title, 1):
        cells = dict(enumerate(row))
        named = all(cells.get(place) for place in roles.get("lot", []))
        if named and all(cells.get(place, "").isdecimal() for place in numbers):
            raise InputError(
                f"Row {number} looks like counts, but is above the header. Move it down."
            )
