"""The pictures of `predict`."""

import altair as alt

from tracker.analysis.curves import binned, spaced
from tracker.analysis.forecasts import Forecast, Sowing
from tracker.model.table import Row
from tracker.views import formatting
from tracker.views.pages import phrases
from tracker.views.pages.forecasts import forecast_sentence, sowing_sentence
from tracker.views.pictures import style
from tracker.views.pictures.decision import chance_axis
from tracker.views.pictures.style import BLUE, GREY, INK, ORANGE, Panel, data, panel


def forecast(forecast: Forecast) -> list[Panel]:
    evidence = forecast.evidence
    inside, outside = names = [
        f"in the {formatting.percent(evidence.scope.level)} interval",
        "outside",
    ]
    bars: list[Row] = [
        {
            "left": bar["first"] - 0.45,
            "right": bar["last"] + 0.45,
            "chance": bar["chance"],
            "name": inside
            if forecast.low <= bar["last"] and bar["first"] <= forecast.high
            else outside,
        }
        for bar in binned(forecast.pmf, 120)
    ]
    among = f"Count, of {phrases.so_many(forecast.trials, evidence.terms)}"
    target, domain = evidence.terms.target, [bars[0]["left"], bars[-1]["right"]]
    goal = target._replace(rate=target.rate * forecast.trials) if target else None  # as a count
    if goal:
        domain = [min(domain[0], goal.rate), max(domain[1], goal.rate)]
    rule = style.target_rule(goal, domain, upright=True, label=f"target rate: {target}")
    drawn = (
        data(bars)
        .mark_rect()
        .encode(
            x=style.whole_axis("left", among, *domain),
            x2="right:Q",
            y=alt.Y("chance:Q", title="Probability of each count", axis=alt.Axis(format=",.12~g")),
            y2=alt.datum(0),
            **style.series(names, [BLUE, ORANGE], dashed=False),
        )
    )
    notes = style.title(evidence), style.standing(evidence), forecast_sentence(forecast)
    return [panel([drawn, *rule], "The forecast", *notes)]


def sowing(sowing: Sowing) -> list[Panel]:
    evidence, want, estimate = sowing.evidence, sowing.want, sowing.estimate
    sensible = None if sowing.is_too_uncertain else sowing.sow
    most = sensible or 10 * (sowing.usual_sow or want)
    most += max((most - want) // 2, 3)
    sizes = (want + spaced(most - want + 1, 80 if estimate.is_exact else 40)).tolist()
    curve = data({"sown": n, "chance": estimate.chance_of_enough(want, n)} for n in sizes)
    x = style.whole_axis("sown", f"Number of {evidence.terms.units}", want, most)
    y = chance_axis(f"Chance of at least {want:,}")
    marked = {sowing.usual_sow: sowing.usual_chance, sowing.sow: sowing.chance}
    picks = data(
        {"sown": sown, "chance": chance, "text": f"{sown:,}: {formatting.chance(chance)}"}
        for sown, chance in marked.items()
        if sown and chance and sown <= most
    ).encode(x=x, y=y)
    layers = [
        data([{"chance": sowing.confidence}]).mark_rule(color=GREY, strokeDash=[6, 4]).encode(y=y),
        curve.mark_line(color=BLUE).encode(x=x, y=y),
        picks.mark_circle(color=INK, size=160, opacity=1),
        picks.mark_text(color=INK, align="left", dx=6, dy=20, fontWeight="bold").encode(
            text="text:N"
        ),
    ]
    notes = style.title(evidence), style.standing(evidence), sowing_sentence(sowing)
    dashed = f"Dashed: {formatting.percent(sowing.confidence)} confidence."
    return [panel(layers, f"How many for {want:,}", *notes, dashed)]
