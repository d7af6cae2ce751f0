"""The picture of `decide`."""

import altair as alt

from tracker.analysis.evidence import Evidence
from tracker.analysis.pooling import Footing
from tracker.analysis.verdicts import Decision, outlook_curve
from tracker.model.table import Row
from tracker.views.pages.verdicts import verdict_sentence
from tracker.views.pictures import style
from tracker.views.pictures.style import BLUE, RED, Chart, data, panel


def _chance_axis(title: str) -> alt.Y:
    return alt.Y("chance:Q", title=title, scale=alt.Scale(domain=[0, 1]))


def _bases(name: str, evidence: Evidence, footing: Footing) -> list[Row]:
    posteriors, rows = footing.posteriors(evidence.prior), []
    for basis, posterior in posteriors.items():
        low, high = posterior.interval(evidence.scope.level)
        label = f"{name}, {basis}" if len(posteriors) > 1 else name
        rows.append(
            {"name": name, "label": label, "low": low, "mean": posterior.mean, "high": high}
        )
    return rows


def decision(decision: Decision) -> list[Chart]:
    evidence, name = decision.evidence, style.short(decision.evidence.title)
    if not len(decision.more):
        rows, colour = _bases(name, evidence, decision.footing), {"color": alt.value(BLUE)}
        level, target = evidence.scope.level, evidence.terms.target
        return [style.forest(rows, colour, level, target, verdict_sentence(decision))]
    curve = outlook_curve(decision)
    names = ["accept", "reject"]
    rows = [
        {"name": end, "trials": row["trials"], "chance": row[end]} for row in curve for end in names
    ]
    x = style.whole_axis("trials", "Further trials", 0, int(curve["trials"].max()))
    lines = (
        data(rows)
        .mark_line()
        .encode(
            x=x,
            y=_chance_axis("Chance of that verdict"),
            tooltip=["trials:Q", "chance:Q"],
            **style.series(names, [BLUE, RED]),
        )
    )
    return [panel([lines], "Would more trials settle it?", f"{name}. {verdict_sentence(decision)}")]
