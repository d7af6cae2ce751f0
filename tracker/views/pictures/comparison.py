"""The picture of `compare`."""

from dataclasses import replace

import altair as alt

from tracker.analysis.comparison import Comparison
from tracker.views import formatting
from tracker.views.pages import phrases
from tracker.views.pages.comparison import pair_sentences
from tracker.views.pictures.forest import forest, shared_target
from tracker.views.pictures.style import BLUE, Panel


def comparison(result: Comparison) -> list[Panel]:
    scope, shared = result.evidence[0].scope, shared_target(lot.terms for lot in result.evidence)
    rows = []
    for lot, evidence in zip(result.lots, result.evidence, strict=True):
        date, successes, trials = evidence.newest
        tested = f"{successes}/{trials}" + (f" on {date}" if date else "")
        label = f"{lot['lot']}: {tested}; best with probability {formatting.chance(lot['p_best'])}"
        target = evidence.terms.target
        own = {"label": label, "mark": target.rate if target and not shared else None}
        rows.append({key: lot[key] for key in ("low", "mean", "high")} | own)
    notes = [
        f"Each lot's estimate on {scope.day}, with its {formatting.percent(scope.level)} interval."
    ]
    notes += map(str, phrases.window(scope))
    notes += pair_sentences(result) if len(result.pairs) == 1 else []
    notes += ["A black tick is a lot's target."] if any(row["mark"] for row in rows) else []
    drawn = forest(rows, {"color": alt.value(BLUE)}, scope.level, shared, *notes)
    names = [lot["lot"] for lot in result.lots]
    named = names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} more"]
    return [replace(drawn, title=f"{formatting.series(named)}, compared")]
