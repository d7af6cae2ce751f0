"""Drawing a page as HTML, for a notebook or a web page."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from tracker.views import page
from tracker.views.blocks import Block, Listing, Paste, Title, escape_controls, gap_notice

_DATE_OR_BETA = re.compile(r"(?<![\w/-])\d{4}-\d\d-\d\d\b|Beta\([\d., ]{4,24}\)")
_NUMBERS = re.compile(r"(Beta|to|[\d\We]){1,36}")  # 68/100, 2026-03-03, Beta(2, 2), 0.5 to 0.8


def as_html(result: object) -> str:
    return f"<div>{marked_up(page(result))}</div>"


def marked_up(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Listing):
            parts.append(_table(block))
        elif isinstance(block, Title | Paste):
            parts.append(element("h3" if isinstance(block, Title) else "pre", block.text))
        elif isinstance(block, str) and block:
            parts.append(element("p", block))
    return "\n".join(parts)


def element(tag: str, text: str, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{prose(text)}</{tag}>"


def prose(text: str) -> str:
    """Text as HTML. A browser would break a line inside a date or a Beta, so each is held whole."""
    return _DATE_OR_BETA.sub(
        r'<span style="white-space:nowrap">\g<0></span>', escape(escape_controls(text))
    )


def _table(listing: Listing) -> str:
    def least_width(cell: str) -> int:
        return len(cell) if _NUMBERS.fullmatch(cell) else max(map(len, cell.split(" ")))

    widths = (
        max(least_width(row.cells[p]) for row in listing.lines) + 2 for p in listing.columns()
    )
    kind = "broad" if sum(widths) > 38 else "slim"  # broad is too wide for a phone
    rows = "".join(_rows(listing))
    return f'<div style="overflow-x:auto"><table class="{kind}">{rows}</table></div>'


def _rows(listing: Listing) -> Iterator[str]:
    places = listing.columns()

    def cell(tag: str, place: int, text: str) -> str:
        heading = listing.headings[place]
        style = "text-align:right" if heading.startswith(">") else "text-align:left"
        if _NUMBERS.fullmatch(text):
            style += ";white-space:nowrap"
        # On a phone the style sheet stacks a broad row's cells, each under its own heading.
        label = escape(escape_controls(heading.removeprefix(">")))
        return element(tag, text, f' style="{style}" data-heading="{label}"')

    def across(text: str) -> str:
        attributes = f' class="remark" colspan="{len(places)}" style="text-align:left"'
        return f"<tr>{element('td', text, attributes)}</tr>"

    headings = (cell("th", place, listing.headings[place].removeprefix(">")) for place in places)
    yield f"<thead><tr>{''.join(headings)}</tr></thead>"
    for number, line in enumerate(listing.lines):
        if listing.left_out and number == len(listing.lines) // 2:
            yield across(gap_notice(listing.left_out))
        yield f"<tr>{''.join(cell('td', place, line.cells[place]) for place in places)}</tr>"
        if line.remark:
            yield across(line.remark)
