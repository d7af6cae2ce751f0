"""Drawing a page as HTML, for a notebook or the report."""

from collections.abc import Iterable, Iterator
from html import escape

from tracker.views import page
from tracker.views.blocks import Block, Listing, Paste, Title, gap_notice, inert


def as_html(result: object) -> str:
    return f"<div>{marked_up(page(result))}</div>"


def marked_up(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Listing):
            parts.append(
                f'<div style="overflow-x:auto"><table>{"".join(_rows(block))}</table></div>'
            )
        elif isinstance(block, Title | Paste):
            parts.append(element("h3" if isinstance(block, Title) else "pre", block.text))
        elif isinstance(block, str) and block:
            parts.append(element("p", block))
    return "\n".join(parts)


def element(tag: str, text: str, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{escape(inert(text))}</{tag}>"


def _rows(listing: Listing) -> Iterator[str]:
    places = listing.columns()

    def row(tag: str, cells: list[str]) -> str:
        sides = ("right" if listing.headings[place][:1] == ">" else "left" for place in places)
        pairs = zip(places, sides, strict=True)
        return f"<tr>{''.join(element(tag, cells[p], _ALIGNED % side) for p, side in pairs)}</tr>"

    def across(text: str) -> str:
        attributes = f' class="remark" colspan="{len(places)}"' + _ALIGNED % "left"
        return f"<tr>{element('td', text, attributes)}</tr>"

    yield f"<thead>{row('th', [heading.removeprefix('>') for heading in listing.headings])}</thead>"
    for place, line in enumerate(listing.lines):
        if listing.left_out and place == len(listing.lines) // 2:
            yield across(gap_notice(listing.left_out))
        yield row("td", list(line.cells))
        if line.remark:
            yield across(line.remark)


_ALIGNED = ' style="text-align:%s"'
