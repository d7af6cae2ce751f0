"""The page of `export`."""

from tracker.sheets.export import Export
from tracker.views.blocks import Line, Page, listing


def export(result: Export) -> Page:
    headings = list(result.rows.columns)[:-1]
    yield listing(
        headings,
        result.rows,
        lambda row: Line(["" if row[h] is None else str(row[h]) for h in headings]),
    )
