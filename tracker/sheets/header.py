"""Finding the header: under which separator or on which tab, and below how many title rows."""

import itertools
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from tracker.errors import Choice, InputError, option, quoted
from tracker.sheets.grid import Tab, cell_text
from tracker.sheets.layout import Layout
from tracker.sheets.roles import MissingColumns, roles_of

_TITLE_ROWS = 200


class Header(NamedTuple):
    tab: Tab
    title: list[list[str]]
    fits: bool  # it has every heading that is needed
    evenness: float  # how much like a table it and the rows below it are
    has_numbers: bool


def find_header(tabs: Sequence[Tab], layout: Layout) -> Header:
    """The first row that has the needed headings; failing that, the likeliest one."""
    headers = [header for tab in tabs if (header := _header(tab, layout))]
    if not headers:
        raise InputError(
            "The sheet is empty. It needs a header and a row for each tray. "
            f"A hidden tab is read only if {option('sheet')} names it."
        )
    likely = [h for h in headers if h.fits] or [h for h in headers if h.has_numbers] or headers
    if len(names := [header.tab.name for header in likely if header.tab.name]) > 1:
        raise InputError(
            "The workbook has several tabs that may hold counts. Import one at a time.",
            *(Choice(f"you mean the tab {quoted(name)}", {"sheet": name}) for name in names),
        )
    return max(likely, key=lambda header: header.evenness)


def _header(tab: Tab, layout: Layout) -> Header | None:
    top: list[list[str]] = []
    try:
        top.extend([*map(cell_text, row)] for row in itertools.islice(tab.rows(), _TITLE_ROWS))
    except InputError:
        if not top:  # otherwise it is reported later, if this is the tab chosen
            raise
    # The first cell always counts, since R and pandas leave the heading of their row names empty.
    widths = {place: 1 + sum(map(bool, row[1:])) for place, row in enumerate(top) if any(row)}
    if not widths:
        return None
    fitting = (place for place, row in enumerate(top) if _fits(row, layout))
    usual = statistics.median_low(widths.values())
    wide = (place for place, width in widths.items() if width >= usual)
    place = next(itertools.chain(fitting, wide))
    below = [len(row) == len(top[place]) for row in top[place:] if any(row)]
    evenness = statistics.mean(below) * min(sum(map(bool, top[place])), 3)
    has_numbers = any(cell.isdecimal() for row in top[place + 1 :] for cell in row)
    return Header(tab, top[:place], _fits(top[place], layout), evenness, has_numbers)


def _fits(row: list[str], layout: Layout) -> bool:
    try:
        roles_of(layout, row)
    except InputError as error:
        return not isinstance(error, MissingColumns)
    return True
