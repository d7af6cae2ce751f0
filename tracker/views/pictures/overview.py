"""The pictures of `lots` and `due`."""

from dataclasses import replace

from tracker.analysis.overview import BY_NEED, Overview, WorkList
from tracker.errors import InputError, call
from tracker.model.table import Row
from tracker.views import formatting
from tracker.views.pages.overview import against_mark, how_they_are_seen
from tracker.views.pictures import style
from tracker.views.pictures.forest import forest, shared_target
from tracker.views.pictures.style import BLUE, GREEN, GREY, ORANGE, RED, Panel, data, panel

_MOST_LOTS = 25
_COLOURS = dict(zip(BY_NEED, [RED, ORANGE, BLUE, GREY, GREEN, GREY], strict=True))


def overview(result: Overview) -> list[Panel]:
    if not len(result.lots):
        raise InputError(f"There are no lots to draw. Open one:{call('new', 'lot-meridian')}")
    return [_worst(result, "Lots, in order of need")]


def work_list(result: WorkList) -> list[Panel]:
    if not len(result.lots):
        seen = map(str, how_they_are_seen(result.collection))
        return [panel([data([]).mark_point()], f"No lot is due by {result.by}", *seen, height=20)]
    return [_worst(result, f"Lots due by {result.by}")]


def _worst(result: Overview | WorkList, title: str) -> Panel:
    scope, lots = result.collection.scope, list(result.lots.take(slice(_MOST_LOTS)))
    shared = shared_target(result.collection.terms)
    rows: list[Row] = [
        {key: lot[key] for key in ("low", "mean", "high")}
        | {"label": _label(lot), "name": str(lot["verdict"])}
        | {"mark": lot["mark"] if lot["verdict"] and not shared else None}
        for lot in lots
    ]
    notes = [
        f"Each lot's estimate on {scope.day}, with its "
        f"{formatting.percent(scope.level)} interval, and its newest test.",
        "A black tick is a lot's target." if any(row["mark"] for row in rows) else "",
        *map(str, how_they_are_seen(result.collection)),
    ]
    if left_out := len(result.lots) - len(lots):
        notes.append(f"These are the first {len(lots)}; {left_out:,} more are left out.")
    names, palette = list(map(str, _COLOURS)), list(_COLOURS.values())
    colours = style.series(names, palette, dashed=False, legend=False)
    drawn = forest(rows, colours, scope.level, shared, *notes, columns=66)
    return replace(drawn, title=title)


def _label(lot: Row) -> str:
    count = f"{lot['latest_successes']}/{lot['latest_trials']}" if lot["latest_trials"] else None
    tested = f"{count} on {lot['last_test']}" if lot["last_test"] else count
    details = ", ".join(filter(None, (lot["verdict"] or against_mark(lot), tested)))
    return f"{lot['lot']}: {details}" if details else str(lot["lot"])
