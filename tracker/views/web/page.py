"""What all web pages share, and the page for a result that has none of its own."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

import jinja2
from markupsafe import Markup

from tracker.views import page
from tracker.views.blocks import Title, escape_controls
from tracker.views.markup import marked_up, prose
from tracker.views.pictures.panels import panels_of, svg_of
from tracker.views.pictures.style import Panel

_CLIP_NAME = re.compile(r'(<clipPath id="|<[^<>]* clip-path="url\(#)clip\d+')


def render(template: str, **values: object) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("tracker.views.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: escape_controls(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    numbers = itertools.count()
    templates.filters["blocks"] = lambda blocks: Markup(marked_up(blocks))
    templates.filters["prose"] = lambda text: Markup(prose(text))
    templates.filters["svg"] = lambda panel, width: _inline(panel, width, numbers)
    return templates.get_template(template).render(values)


def _inline(panel: Panel, width: int, numbers: Iterator[int]) -> Markup:
    """Drawings in one page share its ids, so each gets its own for the frame it is clipped to."""
    return Markup(_CLIP_NAME.sub(rf"\1frame{next(numbers)}", svg_of(panel, width)))


def picture_page(result: Any) -> str:
    """The picture, and under it the answer in words and numbers."""
    panels, (first, *rest) = panels_of(result), page(result)
    if isinstance(first, Title):
        return render("picture.html", title=first.text, panels=panels, blocks=rest)
    return render("picture.html", title=panels[0].title, panels=panels, blocks=[first, *rest])
