"""What the first two rules ask, each with the rows that raise the question."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tracker.errors import Refusal
from tracker.model.batches import Batch
from tracker.model.table import Row, Table

Names = Mapping[int, str]  # of the lots, by number


@dataclass(frozen=True)
class Apart:
    """A batch whose count is not simply that of its row, before an import or after it."""

    lot: str
    batch: int
    in_the_sheet: str
    before: str
    after: str | None  # None for a void batch


class RowsChanged(Refusal):
    sheet: str
    was: Table
    now: Table  # beside those that they would correct
    gone: Table
    kept: int  # of those gone, the batches that came from elsewhere too
    apart: list[Apart]
    has_rows_in_common: bool
    lots: Names


class RowsKnown(Refusal):
    held: Table
    rows: Table
    likeliest_sheet: str | None
    lots: Names


class Disagreement(NamedTuple):
    row: int
    lot: str
    held: Batch
    after: Batch  # if the sheet is right


class CountsDisagree(Refusal):
    batches: list[Disagreement]
    is_partial: bool


class NoLongerFits(Refusal):
    row: int
    lot: str
    after: Batch
    cause: Refusal


class TwoLabels(Refusal):
    own: Row  # whose batch has been given the new row's label
    new: Row


class SameRowsAgain(Refusal):
    sheet: str
