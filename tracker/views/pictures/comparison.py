"""The picture of `compare`."""

import altair as alt

from tracker.analysis.comparison import Comparison
from tracker.model import figures
from tracker.views.pages import phrases
from tracker.views.pages.comparison import pair_sentences
from tracker.views.pictures import style
from tracker.views.pictures.style import BLUE, Panel


def comparison(result: Comparison) -> list[Panel]:
    rows = []
    for lot, evidence in zip(result.lots, result.evidence, strict=True):
        date, successes, trials = evidence.newest
        tested = f"{successes}/{trials}" + (f" on {date}" if date else "")
        label = f"{lot['lot']}: {tested}; best with probability {figures.chance(lot['p_best'])}"
        rows.append({key: lot[key] for key in ("low", "mean", "high")} | {"label": label})
    scope, targets = result.evidence[0].scope, {each.terms.target for each in result.evidence}
    notes = [f"Each lot's estimate {phrases.day(scope.day, scope)}, and its newest test."]
    notes += map(str, phrases.window(scope))
    notes += pair_sentences(result) if len(result.pairs) == 1 else []
    shared = targets.pop() if len(targets) == 1 else None
    return [style.forest(rows, {"color": alt.value(BLUE)}, scope.level, shared, *notes)]
