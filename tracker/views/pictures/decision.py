"""The picture of `decide`."""

import altair as alt
import numpy as np

from tracker.analysis.decision import Decision
from tracker.analysis.outlook import outlook
from tracker.model import figures
from tracker.views.pages import phrases
from tracker.views.pages.decision import verdict_sentence
from tracker.views.pictures import style
from tracker.views.pictures.style import BLUE, RED, Panel, data, panel


def decision(decision: Decision) -> list[Panel]:
    return [estimate_panel(decision), outlook_panel(decision)]


def estimate_panel(decision: Decision) -> Panel:
    evidence, estimate = decision.evidence, decision.estimate
    target, level = evidence.terms.target, figures.percent(evidence.scope.level)
    domain = style.rate_domain(*estimate.quantile([1e-4, 1 - 1e-4]), target=target)
    rates = np.union1d(
        np.linspace(domain[0], domain[1], 120), estimate.quantile(np.linspace(0.01, 0.99, 60))
    )
    rates = np.union1d(rates, [estimate.low, estimate.high]).clip(1e-12, 1 - 1e-12)
    # A lot that may be dead has an endless peak at 0, which is drawn only as far as is plain.
    top = estimate.pdf(estimate.quantile(np.linspace(0.1, 0.9, 40)).clip(1e-12, 1 - 1e-12)).max()
    heights = estimate.pdf(rates).clip(max=1.5 * top)
    rows = [{"rate": x, "height": y} for x, y in zip(rates.tolist(), heights.tolist(), strict=True)]
    x = style.rate_axis(alt.X, "rate", "Rate", domain)
    y = alt.Y("height:Q", title="Probability density", axis=alt.Axis(format=",.12~g"), stack=None)
    likely = data(row for row in rows if estimate.low <= row["rate"] <= estimate.high)
    layers = [
        likely.mark_area(color=BLUE, opacity=0.2).encode(x=x, y=y),
        data(rows).mark_line(color=BLUE).encode(x=x, y=y),
        *style.target_rule(target, domain, upright=True),
    ]
    words = f"{phrases.in_a_growers_words(evidence)} Shaded: the {level} interval."
    return panel(layers, "The estimate", style.title(evidence), words, verdict_sentence(decision))


def outlook_panel(decision: Decision) -> Panel:
    evidence, most = decision.evidence, int(decision.more["trials"].max())
    points = 100 if most <= 100_000 and decision.estimate.is_exact else 12
    sizes = np.unique(np.linspace(1, most, points).round().astype(int)).tolist()
    names = ["accept", "reject"]
    rows = [
        {"name": name, "trials": row["trials"], "chance": row[name]}
        for row in outlook(evidence, decision.confidence, sizes)
        for name in names
    ]
    x = style.whole_axis("trials", f"Further {style.short(evidence.terms.counted)}", 0, most)
    y = chance_axis("Chance of that verdict")
    lines = data(rows).mark_line().encode(x=x, y=y, **style.series(names, [BLUE, RED]))
    return panel([lines], f"Would more {evidence.terms.counted} settle it?")


def chance_axis(title: str) -> alt.Y:
    return alt.Y("chance:Q", title=title, scale=alt.Scale(domain=[0, 1]))
