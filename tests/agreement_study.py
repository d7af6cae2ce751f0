"""Measures the agreement test by seeded simulation: python tests/agreement_study.py

A lot counts as flagged if the test fires after any one of its first 300 batches, or at any of
180 checks after that, spaced evenly on a log scale.
"""

import numpy as np

from tracker.analysis.evidence import Scope
from tracker.analysis.pooling import Footing, doubts
from tracker.model.table import Table, is_present

UNEQUAL = (1, 2, 5, 20, 100, 400)
# Batches, the sizes that a tray may have, the rate, and how many batches there are to a year.
ONE_RATE = [
    (2, (25,), 0.5, None),
    (4, (100,), 0.9, None),
    (10, (25,), 0.5, None),
    (10, (5,), 0.8, None),
    (40, (1,), 0.5, None),
    (300, (1,), 0.95, None),
    (40, (50,), 0.99, None),
    (40, (200,), 0.005, None),
    (40, UNEQUAL, 0.5, None),
    (40, UNEQUAL, 0.98, None),
    (300, (25,), 0.7, None),
    (40, (100,), 0.85, 1),
    (200, (50,), 0.85, 4),
    (300, (25,), 0.7, 30),
    (10_000, UNEQUAL, 0.9, None),
]
UNLIKE = {
    "falls from 0.9 to 0.7 over 5 x 50": (np.linspace(0.9, 0.7, 5), 50),
    "falls from 0.9 to 0.5 over 5 x 50": (np.linspace(0.9, 0.5, 5), 50),
    "falls from 0.9 to 0.7 over 20 x 50": (np.linspace(0.9, 0.7, 20), 50),
    "falls from 0.9 to 0.3 over 100 single seeds": (np.linspace(0.9, 0.3, 100), 1),
    "one tray at 0.75 among 4 x 100 at 0.9": (np.array([0.9, 0.75, 0.9, 0.9]), 100),
    "one tray at 0.5 among 10 x 25 at 0.9": (np.array([0.9] * 4 + [0.5] + [0.9] * 5), 25),
}


def flagged(successes, trials, a_year=None):
    """The share of lots (rows) that `show` or `decide` ever flags."""
    lots, batches = trials.shape
    years = np.arange(batches) // (a_year or batches)
    dates = (np.datetime64("1950", "Y") + years.astype("m8[Y]")).astype("M8[D]")
    fired = np.zeros(lots, bool)
    later = np.geomspace(min(batches, 300), batches, 180).round().astype(int)
    for seen in np.union1d(np.arange(2, min(batches, 300)), later):
        table = Table(
            lot=np.repeat(np.arange(lots), seen),
            successes=successes[:, :seen].ravel(),
            trials=trials[:, :seen].ravel(),
            date=np.tile(dates[:seen], lots),
        )
        disagreement = doubts(table, Footing.of(table, lots, Scope()))
        fired |= is_present(disagreement)
    return fired.mean()


def false_alarms(batches, sizes, rate, a_year, lots):
    chance = np.random.default_rng(1)
    trials = chance.choice(sizes, (lots, batches))
    return flagged(chance.binomial(trials, rate), trials, a_year)


def power(rates, size, lots):
    trials = np.full((lots, len(rates)), size)
    return flagged(np.random.default_rng(1).binomial(trials, rates), trials)


if __name__ == "__main__":
    print(
        "| batches | seeds in each | rate | lots simulated | ever flagged |\n|---|---|---|---|---|"
    )
    for batches, sizes, rate, a_year in ONE_RATE:
        lots = 20_000 if batches <= 40 else 4000 if batches <= 300 else 1000
        size = sizes[0] if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]}"
        pace = f", {a_year} a year" if a_year else ""
        share = false_alarms(batches, sizes, rate, a_year, lots)
        print(f"| {batches:,}{pace} | {size} | {rate} | {lots:,} | {share:.1%} |", flush=True)
    print("\n| the rate | flagged, of 20,000 lots |\n|---|---|")
    for name, (rates, size) in UNLIKE.items():
        print(f"| {name} | {power(rates, size, 20_000):.0%} |")
