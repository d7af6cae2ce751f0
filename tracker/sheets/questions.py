"""What the first two rules ask, each with the rows that raise the question."""

from collections.abc import Mapping

from tracker.errors import Refusal
from tracker.model.table import Row, Table
from tracker.sheets.revisions import Apart

Names = Mapping[int, str]  # of the lots, by number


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


class CountsDisagree(Refusal):
    held: Row
    after: Row  # if the sheet is right
    lots: Names


class NoLongerFits(Refusal):
    after: Row
    lots: Names


class TwoLabels(Refusal):
    own: Row  # whose batch has been given the new row's label
    new: Row


class SameRowsAgain(Refusal):
    sheet: str
