"""The picture of `decide`."""

import altair as alt
import numpy as np

from tracker.analysis.decision import Decision
from tracker.analysis.outlook import outlook
from tracker.analysis.verdicts import OUT_OF_TOLERANCE
from tracker.views.pages.decision import verdict_sentence
from tracker.views.pictures import style
from tracker.views.pictures.estimate import likely_rates
from tracker.views.pictures.style import GREEN, RED, Panel, data, panel


def decision(decision: Decision) -> list[Panel]:
    evidence = decision.evidence
    notes = style.title(evidence), style.standing(evidence), verdict_sentence(decision)
    rates = likely_rates(evidence, *notes)
    return [rates] if decision.reason == OUT_OF_TOLERANCE else [rates, _outlook(decision)]


def _outlook(decision: Decision) -> Panel:
    evidence, most = decision.evidence, int(decision.more["trials"].max())
    points = 100 if most <= 100_000 and decision.estimate.is_exact else 12
    sizes = np.unique(np.linspace(1, most, points).round().astype(int)).tolist()
    names = ["accept", "reject"]
    rows = [
        {"name": name, "trials": row["trials"], "chance": row[name]}
        for row in outlook(evidence, decision.confidence, sizes)
        for name in names
    ]
    x = style.whole_axis("trials", f"Further {evidence.terms.units}", 0, most)
    y = chance_axis("Chance of that verdict")
    lines = data(rows).mark_line().encode(x=x, y=y, **style.series(names, [GREEN, RED]))
    return panel([lines], f"Would more {evidence.terms.units} settle it?", height=280)


def chance_axis(title: str) -> alt.Y:
    return alt.Y("chance:Q", title=title, scale=alt.Scale(domain=[0, 1]))
