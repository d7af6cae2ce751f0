"""The pictures of `predict` and `compare`."""

import altair as alt

from tracker.analysis.curves import binned, sowing_curve
from tracker.analysis.forecasts import Comparison, Forecast, Sowing
from tracker.model import figures, limits
from tracker.model.table import Row
from tracker.views.pictures import style
from tracker.views.pictures.style import BLUE, GREY, INK, ORANGE, Chart, data, panel
from tracker.views.pictures.verdicts import _bases, _chance_axis


def forecast(forecast: Forecast) -> list[Chart]:
    answers, panels = forecast.each_answer("expected", "low", "high", "pmf"), []
    level = figures.percent(forecast.evidence.scope.level)
    for each in answers:
        names = [f"in the {level} interval", "outside it"]
        bars: list[Row] = [
            bar
            | {
                "left": bar["first"] - 0.45,
                "right": bar["last"] + 0.45,
                "name": names[not each["low"] <= bar["last"] or bar["first"] > each["high"]],
            }
            for bar in binned(each["pmf"], 120)
        ]
        x = style.whole_axis(
            "left",
            f"Count among the next {forecast.trials:,} trials",
            bars[0]["left"],
            bars[-1]["right"],
        )
        drawn = (
            data(bars)
            .mark_rect()
            .encode(
                x=x,
                x2="right:Q",
                y=alt.Y(
                    "chance:Q", title="Probability of each count", axis=alt.Axis(format=",.12~g")
                ),
                y2=alt.datum(0),
                tooltip=["first:Q", "last:Q", "chance:Q"],
                **style.series(names, [BLUE, ORANGE], dashed=False),
            )
        )
        note = (
            f"{style.short(forecast.evidence.title)}: expect {figures.amount(each['expected'])}, "
            f"{level} interval {each['low']:,} to {each['high']:,}."
        )
        title = "The forecast" + f": {each['basis']}" * (len(answers) > 1)
        panels.append(panel([drawn], title, note, height=360 if len(answers) == 1 else 170))
    return panels


def sowing(sowing: Sowing) -> list[Chart]:
    evidence = sowing.evidence
    answers = [each for each in sowing.answers or list(sowing.rows)[:1] if each["sow"]]
    most = max((each["sow"] for each in answers), default=limits.FORECAST_TRIALS)
    most += max((most - sowing.want) // 2, 3)
    rates = sowing.footing.posteriors(evidence.prior)
    rows = [
        row | {"name": basis}
        for basis, rate in rates.items()
        for row in sowing_curve(rate, sowing.want, most)
    ]
    x = style.whole_axis("sown", "Seeds sown", sowing.want, most)
    y = _chance_axis(f"Chance of at least {sowing.want:,}")
    marked = {each["sow"]: each["chance"] for each in answers}
    if sowing.usual_sow and sowing.usual_sow <= most:
        marked[sowing.usual_sow] = sowing.usual_chance
    picks = data(
        {"sown": sow, "chance": chance, "text": f"sow {sow:,}: {figures.chance(chance)}"}
        for sow, chance in marked.items()
    ).encode(x=x, y=y)
    layers = [
        data([{"chance": sowing.confidence}]).mark_rule(color=GREY, strokeDash=[6, 4]).encode(y=y),
        data(rows)
        .mark_line()
        .encode(
            x=x,
            y=y,
            tooltip=["sown:Q", "chance:Q"],
            **style.series(list(rates), legend=len(rates) > 1),
        ),
        picks.mark_circle(color=INK, size=160, opacity=1),
        picks.mark_text(color=INK, align="left", dx=6, dy=20, fontWeight="bold").encode(
            text="text:N"
        ),
    ]
    note = (
        f"{style.short(evidence.title)}. Dashed: {figures.percent(sowing.confidence)} confidence."
    )
    return [panel(layers, f"How many to sow for {sowing.want:,}", note)]


def comparison(result: Comparison) -> list[Chart]:
    names = style.labels([result.first, result.second])
    rows = [
        row
        for each in zip(names, result.evidence, result.footings, strict=True)
        for row in _bases(*each)
    ]
    note = "The batches disagree, so there is no single answer."
    if result.p_first_higher is not None:
        note = f"The first is higher with probability {figures.chance(result.p_first_higher)}."
    colours = style.series(names, dashed=False, legend=False)
    return [style.forest(rows, colours, result.evidence[0].scope.level, None, note)]
