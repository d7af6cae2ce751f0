"""A sheet's cells under their headings. Each distinct cell is kept, and later parsed, once."""

import datetime as dt
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tracker.errors import InputError
from tracker.model import limits
from tracker.model.table import Array
from tracker.sheets.cells import UNCALCULATED
from tracker.sheets.roles import Roles, columns_in

Progress = Callable[[str], None]
Rows = Iterator[Sequence[Any]]
_UNHEADED_COLUMNS = 50


class Tab(NamedTuple):
    """One tab of a workbook, or a text file under one separator."""

    rows: Callable[[], Rows]
    length: int
    name: str | None = None
    encoding: str | None = None
    separator: str | None = None
    merged: Sequence[tuple[int, int, int]] = ()  # cells merged downward: column, first and last row
    counts_from_1904: bool = False
    others: Sequence[str] = ()  # the names of the workbook's other tabs, hidden or not


@dataclass(frozen=True, eq=False)
class Column:
    heading: str
    texts: list[str]
    codes: Array  # for each row, the place of its cell in `texts`

    def where(self, test: Callable[[str], object]) -> Array:
        return np.fromiter(map(test, self.texts), bool, len(self.texts))[self.codes]

    def read(self, cell: Callable[[str], Any], kind: Any) -> Array:
        """Every row's value, in a column of that NumPy type."""
        values: Array = np.array(list(map(cell, self.texts)), kind)[self.codes]
        return values

    def text(self, place: int) -> str:
        return str(self.texts[self.codes[place]])

    def take(self, kept: Array) -> "Column":
        used, codes = np.unique(self.codes[kept], return_inverse=True)
        return Column(self.heading, [self.texts[c] for c in used.tolist()], codes.astype(np.int32))


@dataclass(frozen=True)
class Grid:
    tab: Tab
    title: list[list[str]]  # the rows above the header
    width: int  # of the header; columns past it have no heading
    columns: list[Column]
    rows: Array  # numbered as a spreadsheet shows them

    @property
    def headings(self) -> list[str]:
        return [column.heading for column in self.columns]

    @property
    def filled_headings(self) -> list[str]:
        return [column.heading for column in self.columns if column.heading and any(column.texts)]

    def in_roles(self, roles: Roles, *wanted: str) -> list[Column]:
        return [self.columns[place] for place in columns_in(roles, *wanted)]

    def unused(self, roles: Roles) -> list[Column]:
        used = self.in_roles(roles, *roles)
        return [column for column in self.columns if column.heading and column not in used]

    def without(self, mask: Array) -> "Grid":
        if mask.all():
            raise InputError("The sheet has a header but no rows of counts under it.")
        if not mask.any():
            return self
        return replace(self, columns=[c.take(~mask) for c in self.columns], rows=self.rows[~mask])

    def filled_down(self, places: Sequence[int]) -> "Grid":
        """In these columns, each row of a merged cell has that cell's value."""
        columns = list(self.columns)
        for place in {cell[0] for cell in self.tab.merged} & set(places):
            codes = columns[place].codes.copy()
            for _, first, last in (cell for cell in self.tab.merged if cell[0] == place):
                start, end = np.searchsorted(self.rows, [first, last + 1])
                if start < end and self.rows[start] == first:
                    codes[start:end] = codes[start]
            columns[place] = replace(columns[place], codes=codes)
        return replace(self, columns=columns)


class _Coder:
    """Builds a column from blocks of cells, giving each distinct cell a code."""

    def __init__(self, blank_rows: int) -> None:
        self._codes: defaultdict[Any, int] = defaultdict(itertools.count(1).__next__, {"": 0})
        self._blocks: list[Array] = [np.zeros(blank_rows, np.int32)]

    def add(self, cells: Sequence[Any]) -> None:
        try:
            self._blocks.append(np.fromiter(map(self._codes.__getitem__, cells), np.int32))
        except TypeError:  # a frame's cell may be a list, which cannot be a key
            self.add(list(map(cell_text, cells)))

    def column(self, heading: str) -> Column:
        column = Column(heading, list(map(cell_text, self._codes)), np.concatenate(self._blocks))
        del self._codes, self._blocks  # before the next column is made
        return column


def read_grid(tab: Tab, title: list[list[str]], progress: Progress) -> Grid:
    if tab.length - len(title) - 1 > limits.IMPORT_ROWS:
        raise InputError(
            f"The sheet is past the limit of {limits.IMPORT_ROWS:,} rows in an import. Split it."
        )
    rows: Rows = itertools.islice(tab.rows(), len(title), None)
    headings = [cell_text(cell) for cell in next(rows)]
    width = max(place for place, heading in enumerate(headings) if heading) + _UNHEADED_COLUMNS
    is_rectangle = len(headings) > width  # as a workbook with a stray cell far to the right is
    del headings[width:]
    coders: list[_Coder] = []
    size = 0
    while block := list(itertools.islice(rows, 2000)):
        if max(map(len, block)) > width:  # one long row must not widen every other
            block = [
                [*row[:width], "" if is_rectangle else "".join(map(str, row[width:]))]
                for row in block
            ]
        widest = max(len(headings), *map(len, block))
        coders += [_Coder(size) for _ in range(len(coders), widest)]
        columns_of_block, blanks = itertools.zip_longest(*block, fillvalue=""), [""] * len(block)
        for coder in coders:
            coder.add(next(columns_of_block, blanks))
        size += len(block)
        progress(f"Reading row {size:,} of about {tab.length:,}")
    all_headings = itertools.chain(headings, itertools.repeat(""))
    columns = [coder.column(heading) for coder, heading in zip(coders, all_headings, strict=False)]
    empty = np.ones(size, bool)
    for column in columns:
        empty &= column.where(("", UNCALCULATED).__contains__)
    numbers = np.arange(size, dtype=np.int32) + len(title) + 2
    spent = tab._replace(rows=lambda: iter(()))  # which lets go of the file's bytes
    return Grid(spent, title, len(headings), columns, numbers).without(empty)


def cell_text(cell: Any) -> str:
    """A cell as it would stand in a text file."""
    if isinstance(cell, str):
        return cell.strip()
    if cell is None or str(cell) in ("nan", "NaT", "<NA>"):
        return ""
    if isinstance(cell, dt.datetime) and cell.time() == dt.time():
        return str(cell.date())
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
