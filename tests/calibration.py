"""Simulated lots, to see whether the estimate means what it says. As a script, it prints the
tables in docs/methods.md."""

import numpy as np
from scipy import special

from tracker.analysis.chances import beta_binomial
from tracker.analysis.estimate.fit import Fit
from tracker.analysis.estimate.record import Record
from tracker.model.beta import Beta, quantile
from tracker.model.table import Table
from tracker.model.terms import DEFAULT

TODAY = np.datetime64("2026-03-06")
# The rate, trays, seeds in each, and the correlation that a tray's luck gives them.
TRAYS = [
    (0.9, 4, 100, 0),
    (0.65, 8, 25, 0),
    (0.5, 2, 50, 0),
    (0.8, 40, 5, 0),
    (0.005, 40, 200, 0),
    (0.7, 4, 100, 0.03),
    (0.7, 8, 25, 0.1),
    (0.5, 30, 50, 0.2),
]
# The years from the first test to the fifth, and the most that a lot loses by then, in probits.
AGEING = {
    "a freezer: 15 to 50 years": ((15, 50), 1),
    "a cold room: 10 to 40 years": ((10, 40), 4),
    "a shed: 4 to 10 years": ((4, 10), 4),
    "a damp shed: 1 to 4 years": ((1, 4), 4),
    "an experiment: 20 to 300 days": ((0.055, 0.82), 4),
}
# The days of five tests, the usual day on which half are dead, and whether a plateau comes first.
SCHEDULES = {
    "days 0, 2, 10, 15 and 30": ((0, 2, 10, 15, 30), 20, False),
    "every 4 years": (range(0, 6000, 1461), 4400, False),
    "every 4 years, with a plateau": (range(0, 6000, 1461), 4400, True),
}


def fitted(successes, trials, dates=None):
    """A row of `successes` for each lot."""
    lots, each = successes.shape
    batches = Table(
        lot=np.arange(lots).repeat(each),
        successes=successes.ravel(),
        trials=np.full(successes.size, trials),
        date=np.full(successes.size, None, "M8[D]") if dates is None else dates.ravel(),
    )
    return Fit(Record(batches, lots), [DEFAULT] * lots)


def lucky_counts(random, rates, trials, luck):
    strength = 1 / luck - 1 if luck else 1e12
    return random.binomial(trials, random.beta(rates * strength, (1 - rates) * strength))


def outside_forecast(rates, counts, trials):
    trays, pmf = rates.of_a_new_tray(), np.zeros((rates.lots, trials + 1))
    for lot, weight, alpha, beta in zip(
        trays.lot, trays.weight, trays.alpha, trays.beta, strict=True
    ):
        pmf[lot] += weight * beta_binomial(Beta(alpha, beta), trials)
    low, high = ((pmf.cumsum(axis=1) < mass).sum(axis=1) for mass in (0.025, 0.975))
    return (counts < low) | (counts > high)


def trays(rate, number, sown, luck, lots):
    """The share given the exact Beta, the width beside it, and how often each interval holds."""
    counts = lucky_counts(np.random.default_rng(1), np.full((lots, number + 1), rate), sown, luck)
    fit, days = fitted(counts[:, 1:], sown), np.full(lots, TODAY)
    low, high = fit.on(days).interval(0.95)
    successes = counts[:, 1:].sum(axis=1)
    ends = [quantile(2.0 + successes, 2.0 + number * sown - successes, m) for m in (0.025, 0.975)]
    return {
        "exact": fit.is_one_rate(days).mean(),
        "width": ((high - low) / (ends[1] - ends[0])).mean(),
        "holds the rate": ((low < rate) & (rate < high)).mean(),
        "the Beta would": ((ends[0] < rate) & (rate < ends[1])).mean(),
        "holds the next tray": 1 - outside_forecast(fit.on(days), counts[:, 0], sown).mean(),
    }


def retests(span, most_lost, lots, sown=50, variance=3):
    """Five tests at uneven times."""
    random = np.random.default_rng(1)
    shares = np.cumsum(random.uniform(0.5, 1.5, (lots, 5)) * [0, 1, 1, 1, 1], axis=1)
    shares /= shares[:, -1:]
    years = shares * np.exp(random.uniform(*np.log(span), (lots, 1)))
    dates = TODAY + (365.25 * years).round().astype(int)
    probits = random.normal(1.8, 0.5, (lots, 1)) - random.uniform(0, most_lost, (lots, 1)) * shares
    rates = special.ndtr(probits).clip(1e-4, 1 - 1e-4)
    counts = lucky_counts(random, rates, sown, (variance - 1) / (sown - 1))
    return forecast_in_turn(rates, counts, dates, sown)


def scheduled(days, half_dead, has_plateau, lots, sown=42, variance=1.5):
    """Lots that die sooner or later than usual, all tested on the same days."""
    random = np.random.default_rng(1)
    left = 1 - np.array(days) / random.lognormal(np.log(half_dead), 0.7, (lots, 1))
    start = random.normal(1.9, 0.6, (lots, 1)).clip(0.3)
    rates = (
        special.ndtr(start) * special.ndtr(3.5 * left)
        if has_plateau
        else special.ndtr(start * left)
    )
    rates = rates.clip(1e-4, 1 - 1e-4)
    counts = lucky_counts(random, rates, sown, (variance - 1) / (sown - 1))
    return forecast_in_turn(
        rates, counts, np.broadcast_to(TODAY + np.array(days), counts.shape), sown
    )


def forecast_in_turn(rates, counts, dates, sown):
    """Each of the last four tests is forecast from those before it."""
    missed, exact, holds = [], [], []
    for known in range(1, 5):
        fit, days = fitted(counts[:, :known], sown, dates[:, :known]), dates[:, known]
        missed.append(outside_forecast(fit.on(days), counts[:, known], sown))
        exact.append(fit.is_one_rate(days))
        low, high = fit.on(days).interval(0.95)
        holds.append((low < rates[:, known]) & (rates[:, known] < high))
    return {
        "holds the rate": np.mean(holds),
        "holds the next test": 1 - np.mean(missed),
        "misses by the exact Beta": np.mean(np.array(missed) & exact),
    }


if __name__ == "__main__":
    for design in TRAYS:
        print(design, {name: round(float(x), 3) for name, x in trays(*design, 4000).items()})
    for name, design in AGEING.items():
        print(name, {name: round(float(x), 3) for name, x in retests(*design, 1000).items()})
    for name, design in SCHEDULES.items():
        print(name, {name: round(float(x), 3) for name, x in scheduled(*design, 1000).items()})
