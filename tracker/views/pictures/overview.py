"""The picture of `lots`."""

from tracker.analysis.overview import ATTENTION, Overview
from tracker.errors import InputError
from tracker.views.pictures import style
from tracker.views.pictures.style import BLUE, GREY, ORANGE, PINK, RED, SKY, Chart

_MOST_LOTS = 60


def overview(result: Overview) -> list[Chart]:
    lots = result.by_attention().take(slice(_MOST_LOTS))
    if not len(lots):
        raise InputError("There are no lots to draw. Open one with: tracker new LOT")
    rows = []
    for name, lot in zip(style.labels(lots["lot"].tolist()), lots, strict=True):
        label = f"{name} ({lot['verdict']})" if lot["verdict"] else name
        rows.append(
            {key: lot[key] for key in ("low", "mean", "high")}
            | {"label": label, "name": str(lot["verdict"])}
        )
    palette = [PINK, RED, ORANGE, SKY, BLUE, GREY]
    colours = style.series(list(map(str, ATTENTION)), palette, dashed=False, legend=False)
    notes = ["Every batch of each lot, pooled."]
    if len(lots) < len(result.lots):
        notes.append(f"The {len(lots)} of {len(result.lots):,} lots that most need attention.")
    return [style.forest(rows, colours, result.scope.level, None, *notes)]
