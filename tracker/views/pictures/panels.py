"""A result's panels, put together as one chart or drawn one by one for a page."""

from typing import Any

import altair as alt
import vl_convert

from tracker.errors import InputError
from tracker.views import view_of
from tracker.views.pictures.style import Chart, Panel, data, theme, wrapped


def panels_of(result: object) -> list[Panel]:
    if (draw := view_of(result, "pictures")) is None:
        raise InputError("This result has no picture. Try a lot's history(), show() or replay().")
    return list(draw(result))


def chart_of(result: object) -> Chart:
    panels = panels_of(result)
    if len(panels) == 2:  # side by side, with captions of one length so that their tops are level
        lines = max(len(_caption(panel)) for panel in panels)
        whole: Chart = alt.hconcat(*(_titled(panel, lines) for panel in panels))
    else:
        whole = alt.vconcat(*map(_titled, panels))
    apart: Any = dict.fromkeys(("color", "strokeDash", "shape"), "independent")
    # An SVG may be shown in a wider font than it was measured in, so the margins are generous.
    margins = {"left": 24, "top": 18, "right": 44, "bottom": 18}
    return whole.resolve_scale(**apart).properties(config=theme(15, 560), padding=margins)


def image_of(result: object, suffix: str) -> bytes:
    spec = _spec(chart_of(result))
    if suffix == ".png":
        return vl_convert.vegalite_to_png(spec, scale=1.5)
    if suffix == ".pdf":
        return vl_convert.vegalite_to_pdf(spec)
    return vl_convert.vegalite_to_svg(spec).encode()


def svg_of(panel: Panel, width: int) -> str:
    """The panel without its caption, laid out to be `width` pixels wide with its axes."""
    height = panel.height if panel.has_rows else min(panel.height, width * 2 // 3)
    chart = panel.chart.properties(
        width=width, height=height, autosize="fit-x", config=theme(14, width - 50), padding=6
    )
    return vl_convert.vegalite_to_svg(_spec(chart))


def _caption(panel: Panel) -> list[str]:
    return [line for note in panel.notes for line in wrapped(note, 68)]


def _titled(panel: Panel, lines: int = 0) -> Chart:
    notes = _caption(panel)
    notes += [" "] * (lines - len(notes))
    title = alt.Title(wrapped(panel.title, 42), subtitle=notes or alt.Undefined)
    # Every panel keeps the room that a target's label takes, and so lines up.
    room = data([{}]).mark_text(text="|", x=0, y=-10, opacity=0, aria=False)
    return (panel.chart + room).properties(title=title, width=560, height=panel.height)


def _spec(chart: Chart) -> dict[str, Any]:
    spec: dict[str, Any] = chart.to_dict(validate=False)  # the tests validate every picture
    return spec
