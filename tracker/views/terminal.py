"""Drawing a page in the terminal."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tracker.views import formatting, page
from tracker.views.blocks import (
    ROUTE_MARKS,
    Block,
    Listing,
    Paste,
    Paths,
    Span,
    Title,
    escape_controls,
    gap_notice,
)

_COLOURS = (34, 33, 35, 31, 36, 32)
_CHART_ROWS = 13


class Screen(NamedTuple):
    width: int = 80
    unicode: bool = True
    colour: bool = False

    def glyph(self, which: str) -> str:
        return which if self.unicode else which.translate(str.maketrans("─●│└┊", "-*|+:"))

    def styled(self, text: str, code: int) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour else text


def as_text(result: object, screen: Screen | None = None) -> str:
    return drawn(page(result), screen or Screen())


def drawn(blocks: Iterable[Block], screen: Screen) -> str:
    """Sentences follow one another line by line; anything else has room around it."""
    lines: list[str] = []
    for block in blocks:
        if isinstance(block, str):
            lines += _wrapped(block, screen.width) or [""]
        elif isinstance(block, Paste):
            lines.append(f"  {escape_controls(block.text)}")
        elif isinstance(block, Title):
            lines += [
                "",
                *(screen.styled(line, 1) for line in _wrapped(block.text, screen.width)),
                "",
            ]
        else:
            body = _table(block, screen) if isinstance(block, Listing) else _chart(block, screen)
            lines += ["", *body, ""]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip("\n")


def _wrapped(text: str, width: int, indent: str = "") -> list[str]:
    # A Beta is read as one word, so the space in it is hidden while the lines are broken.
    glued = re.sub(r"(Beta\([\d.]+,) ", "\\1\0", escape_controls(text))
    lines = textwrap.wrap(
        glued,
        min(width, 100),
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace("\0", " ") for line in lines]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # only here, to spare plain text its loading time

    return wcswidth(text)


def _table(listing: Listing, screen: Screen) -> Iterator[str]:
    rows = [[heading.removeprefix(">") for heading in listing.headings]]
    rows += [[escape_controls(cell) for cell in line.cells] for line in listing.lines]
    widths = {place: max(_width(row[place]) for row in rows) for place in listing.columns()}
    spans = [line.span for line in listing.lines if line.span]

    def room() -> int:
        return screen.width - sum(widths.values()) - 2 * len(widths)

    for heading in listing.spare:
        if room() < (11 if spans else -2):
            widths.pop(rows[0].index(heading), None)

    def laid_out(row: list[str]) -> str:
        cells = []
        for place, width in widths.items():
            gap = " " * (width - _width(row[place]))
            cells.append(
                gap + row[place] if listing.headings[place][:1] == ">" else row[place] + gap
            )
        return "  ".join(cells)

    axis = _Axis(spans, min(max(room(), 11), 41), listing.mark, screen) if spans else None
    yield screen.styled(f"{laid_out(rows[0])}  {axis.heading() if axis else ''}".rstrip(), 1)
    for place, (line, row) in enumerate(zip(listing.lines, rows[1:], strict=True)):
        if listing.left_out and place == len(listing.lines) // 2:
            yield gap_notice(listing.left_out)
        yield f"{laid_out(row)}  {axis.bar(line.span) if axis and line.span else ''}"
        yield from _wrapped(line.remark or "", screen.width, indent="    ")


class _Axis:
    """From 0 to 1, unless every interval would then be a dot."""

    def __init__(self, spans: list[Span], width: int, mark: float | None, screen: Screen) -> None:
        low, high = min(span.low for span in spans), max(span.high for span in spans)
        is_clear_of_zero = low > high / 100  # or else nobody could see the gap
        self.low: float = low if 0 < high - low < 0.15 and is_clear_of_zero else 0
        self.high: float = high if 0 < high - low < 0.15 else 1
        self.width, self.mark, self.screen = width, mark, screen

    def heading(self) -> str:
        left, right = f"{self.low:.3g}", f"{self.high:.3g}"
        return left + " " + right.rjust(self.width - len(left) - 1)

    def _place(self, rate: float) -> int:
        share = (rate - self.low) / (self.high - self.low)
        return round(min(max(share, 0), 1) * (self.width - 1))

    def bar(self, span: Span) -> str:
        cells = [" "] * self.width
        if self.mark is not None and self.low <= self.mark <= self.high:
            cells[self._place(self.mark)] = "┊"
        for place in range(self._place(span.low), self._place(span.high) + 1):
            cells[place] = "─"
        cells[self._place(span.mean)] = "●"
        return self.screen.styled(self.screen.glyph("".join(cells).rstrip()), 36)


def _chart(paths: Paths, screen: Screen) -> Iterator[str]:
    low = min(float(means.min()) for _, means in paths.routes)
    high = max(float(means.max()) for _, means in paths.routes)
    decimals = max(formatting.places(low, high), formatting.apart(low, high))
    labels = {0: formatting.rate(high, decimals), _CHART_ROWS - 1: formatting.rate(low, decimals)}
    margin, trials = max(map(len, labels.values())), int(paths.routes[0][0][-1])
    width = max(min(screen.width, 100) - margin - min(len(paths.end), 24) - 4, 20)

    def row_of(mean: float) -> int:
        return round((high - mean) / (high - low or 1) * (_CHART_ROWS - 1))

    canvas = [[" "] * width for _ in range(_CHART_ROWS)]
    for number, (seen, means) in enumerate(paths.routes):
        mark = screen.styled(
            ROUTE_MARKS[number % len(ROUTE_MARKS)], _COLOURS[number % len(_COLOURS)]
        )
        # Routes take turns at the columns, so that those which run together all show.
        columns = np.arange(number % 2, width, 1 if number == len(paths.routes) - 1 else 2)
        along = np.interp(columns * trials / (width - 1), seen, means)
        extremes = [means.argmin(), means.argmax()]
        corners = zip((seen[extremes] / trials * (width - 1)).round(), means[extremes], strict=True)
        for column, mean in [*zip(columns, along, strict=True), *corners]:
            canvas[row_of(mean)][int(column)] = mark
    first, last = (float(paths.routes[0][1][end]) for end in (0, -1))
    canvas[row_of(first)][0] = canvas[row_of(last)][-1] = screen.glyph("●")
    labels = {row_of(mean): formatting.rate(mean, decimals) for mean in (first, last)} | labels

    yield "running mean"
    for row, cells in enumerate(canvas):
        end = f" {paths.end}" if row == row_of(last) and len(paths.end) <= 24 else ""
        yield f"{labels.get(row, ''):>{margin}} {screen.glyph('│')}{''.join(cells)}{end}"
    yield " " * (margin + 1) + screen.glyph("└" + "─" * width)
    yield f"{'':{margin + 2}}0{'trials seen':^{width - 1 - len(str(trials))}}{trials}"
