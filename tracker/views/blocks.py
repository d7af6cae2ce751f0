"""What a page is made of. The terminal, the notebook and the report each draw the same blocks."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tracker.model.table import Array, Row, Table

ROUTE_MARKS = "o+=x#%@&~^v$"
_LONGEST_TABLE, _ENDS = 2000, 50
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Title(NamedTuple):
    text: str


class Paste(NamedTuple):
    """A command, which is never wrapped."""

    text: str


class Span(NamedTuple):
    """An interval to draw beside its row."""

    low: float
    mean: float
    high: float


class Line(NamedTuple):
    cells: Sequence[str]
    span: Span | None = None
    remark: str | None = None  # goes under the row


class Listing(NamedTuple):
    """A heading that starts with > is aligned right. A column left empty is dropped."""

    headings: Sequence[str]
    lines: Sequence[Line]
    left_out: int = 0  # rows missing from the middle
    spare: Sequence[str] = ()  # headings to drop, in turn, where the table is too wide
    mark: float | None = None  # a rate to mark among the spans

    def columns(self) -> list[int]:
        return [p for p in range(len(self.headings)) if any(line.cells[p] for line in self.lines)]


class Paths(NamedTuple):
    """Running means to draw on one chart: for each route, the trials seen and the mean."""

    routes: Sequence[tuple[Array, Array]]
    end: str


Block = str | Title | Paste | Listing | Paths
Page = Iterator[Block]


def ends_of(table: Table) -> tuple[Table, int]:
    """A table short enough to read, and how many rows were taken from its middle."""
    if len(table) <= _LONGEST_TABLE:
        return table, 0
    return table.take(np.r_[:_ENDS, -_ENDS:0]), len(table) - 2 * _ENDS


def listing(
    headings: Sequence[str],
    table: Table,
    line: Callable[[Row], Line],
    spare: Sequence[str] = (),
) -> Listing:
    shown, left_out = ends_of(table)
    return Listing(headings, [line(row) for row in shown], left_out, spare)


def gap_notice(left_out: int) -> str:
    return f"... {left_out:,} rows left out; --format csv has them all ..."


def escape_controls(text: str) -> str:
    """With anything that could steer a terminal or break a line spelled out."""
    return _UNSAFE.sub(lambda found: repr(found[0])[1:-1], text)
