"""What the first two rules ask, each with the rows that raise the question."""

from collections.abc import Mapping

from tracker.errors import Refusal
from tracker.model.table import Row, Table

Names = Mapping[int, str]  # of the lots, by number


class RowsChanged(Refusal):
    sheet: str
    was: Table
    now: Table  # beside those that they would correct
    gone: Table
    kept: int  # of those gone, the batches that came from elsewhere too
    has_rows_in_common: bool
    lots: Names


class RowsKnown(Refusal):
    held: Table
    rows: Table
    likeliest_sheet: str | None
    lots: Names


class LookDoesNotFit(Refusal):
    held: Row
    row: Row
    lots: Names


class SameRowsAgain(Refusal):
    sheet: str
