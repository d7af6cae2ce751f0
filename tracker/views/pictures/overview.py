"""The pictures of `lots` and `due`."""

from dataclasses import replace

from tracker.analysis.overview import BY_NEED, Overview, WorkList
from tracker.errors import InputError, call
from tracker.model import figures
from tracker.model.table import Row
from tracker.views.pages import phrases
from tracker.views.pages.overview import how_they_are_seen
from tracker.views.pictures import style
from tracker.views.pictures.style import BLUE, GREY, ORANGE, PINK, RED, SKY, Panel

_MOST_LOTS = 30
VERDICT_COLOURS = dict(zip(BY_NEED, [RED, PINK, ORANGE, SKY, BLUE, GREY], strict=True))


def overview(result: Overview) -> list[Panel]:
    if not len(result.lots):
        raise InputError(f"There are no lots to draw. Open one:{call('new', 'lot-meridian')}")
    return [_worst(result, "Lots, in order of need")]


def work_list(result: WorkList) -> list[Panel]:
    if not len(result.lots):
        raise InputError(f"No lot is due by {result.by}, so there is nothing to draw.")
    return [_worst(result, f"Lots due by {result.by}")]


def _worst(result: Overview | WorkList, title: str) -> Panel:
    scope, lots = result.collection.scope, list(result.lots.take(slice(_MOST_LOTS)))
    rows: list[Row] = [
        {key: lot[key] for key in ("low", "mean", "high")}
        | {"label": _label(lot), "name": str(lot["verdict"])}
        | {"mark": lot["mark"] if lot["verdict"] else None}
        for lot in lots
    ]
    notes = [
        f"Each lot's estimate {phrases.day(scope.day, scope)}, with its "
        f"{figures.percent(scope.level)} interval. A black tick is its target.",
        *map(str, how_they_are_seen(result.collection)),
    ]
    if left_out := len(result.lots) - len(lots):
        notes.append(f"These are the first {len(lots)}; {left_out:,} more are left out.")
    names, palette = list(map(str, VERDICT_COLOURS)), list(VERDICT_COLOURS.values())
    colours = style.series(names, palette, dashed=False, legend=False)
    ends = (row[key] for row in rows for key in ("low", "high", "mark"))
    domain = style.rate_domain(*(end for end in ends if end is not None))
    drawn = style.forest(rows, colours, scope.level, None, *notes, domain=domain)
    return replace(drawn, title=title)


def _label(lot: Row) -> str:
    count = f"{lot['latest_successes']}/{lot['latest_trials']}" if lot["latest_trials"] else None
    tested = f"{count} on {lot['last_test']}" if lot["last_test"] else count
    details = ", ".join(filter(None, (lot["verdict"], tested)))
    return f"{lot['lot']}: {details}" if details else str(lot["lot"])
