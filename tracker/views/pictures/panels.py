"""Which picture each answer has."""

import altair as alt

from tracker.analysis.history import History
from tracker.analysis.replay import Replay
from tracker.errors import InputError
from tracker.views import view_of
from tracker.views.pictures.replay import classroom
from tracker.views.pictures.style import CONFIG, Chart


def panels_of(result: object) -> list[Chart]:
    if (draw := view_of(result, "pictures")) is None:
        raise InputError("This result has no picture. Try a lot's history(), show() or replay().")
    return list(draw(result))


def styled(chart: Chart) -> Chart:
    return chart.properties(config=CONFIG)


def chart_of(result: object, interactive: bool = False) -> Chart:
    if interactive and isinstance(result, Replay):
        whole = classroom(result)
    else:
        whole = (alt.hconcat if isinstance(result, History) else alt.vconcat)(*panels_of(result))
    return styled(whole.resolve_scale(color="independent", strokeDash="independent"))
