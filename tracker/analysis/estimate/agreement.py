"""Do a lot's batches give evidence of differing? The prior has no say in this."""

from typing import NamedTuple

import numpy as np
from scipy import special

from tracker.analysis.estimate.tests import Tests
from tracker.model.table import Array, Table, objects

# How often each of the four checks may raise a false alarm.
SPREAD_ALARMS, OUTLIER_ALARMS, DRIFT_ALARMS, FALL_ALARMS = 0.15, 0.005, 0.05, 0.08
FEW = 5  # a few trays or tests can hide much; past these, alarms of spread or fall grow rarer


class Agreement(NamedTuple):
    """A value for each lot."""

    differ: Array
    drift: Array  # a p-value
    fall: Array  # another
    correlation: Array  # of two seeds in one tray, if the luck of trays explained all the spread

    @property
    def kind(self) -> Array:
        drifts = (self.drift < DRIFT_ALARMS) | (self.fall < FALL_ALARMS)
        kinds = np.select([drifts, self.differ], [0, 1], 2)
        found: Array = objects(["drift", "spread", None])[kinds]
        return found


class _Misfit(NamedTuple):
    """Two measures of how far counts lie from a rate. Both are chi-square, for large counts.

    Pearson's is too quick to alarm where an outcome is rare, and the deviance where trays are
    tiny, so only the smaller is believed.
    """

    pearson: Array
    deviance: Array

    @classmethod
    def of(cls, successes: Array, trials: Array, rate: Array) -> "_Misfit":
        pearson, deviance = np.zeros((2, len(trials)))
        for seen, share in ((successes, rate), (trials - successes, 1 - rate)):
            expected = np.maximum(trials * share, 1e-300)
            pearson += (seen - expected) ** 2 / expected
            deviance += 2 * seen * np.log(np.maximum(seen, 1e-300) / expected)
        return cls(pearson, deviance)


def agreement(batches: Table, tests: Tests) -> Agreement:
    lot, trials = batches["lot"], batches["trials"]
    misfit = _Misfit.of(batches["successes"], trials, tests.total.rate[lot])
    is_tray = trials > 1  # single seeds cannot show that trays differ

    def over_trays(column: Array | int) -> Array:
        return np.bincount(lot, column * is_tray, tests.lots)

    trays, pearson = over_trays(1), over_trays(misfit.pearson)
    freedom, seeds = np.maximum(trays - 1, 1), np.maximum(tests.total.trials, 1)
    spread = np.minimum(pearson, over_trays(misfit.deviance)) * (seeds - 1) / seeds
    too_spread = (trays > 1) & (
        special.chdtrc(freedom, spread) < SPREAD_ALARMS / np.maximum(trays / FEW, 1)
    )

    # One odd batch can hide among many sound ones, so the worst is also judged alone.
    worst = _largest(np.minimum(*misfit), lot, tests.lots)
    has_outlier = special.chdtrc(1, worst) * np.bincount(lot, None, tests.lots) < OUTLIER_ALARMS

    drift, fall = _drift(tests), _fall(tests)
    changes = (drift < DRIFT_ALARMS) | (fall < FALL_ALARMS)
    differ = (too_spread | has_outlier | changes) & (tests.total.trials > 0)
    pairs = np.maximum(over_trays(trials - 1) * freedom / (freedom + 1), 1)
    return Agreement(differ, drift, fall, np.maximum(pearson - freedom, freedom / 2) / pairs)


def _drift(tests: Tests) -> Array:
    """A p-value against the tests up to some date differing from those after it."""
    cut, total = ~tests.by_lot.is_last, tests.total
    lot = tests.lot[cut]
    successes, trials = (tests.by_lot.running_sum(c)[cut] for c in (tests.successes, tests.trials))
    rate, seeds = total.rate[lot], total.trials[lot]
    before = _Misfit.of(successes, trials, rate)
    after = _Misfit.of(total.successes[lot] - successes, seeds - trials, rate)
    misfit = np.minimum(before.pearson + after.pearson, before.deviance + after.deviance)
    largest = _largest(misfit * (seeds - 1) / seeds, lot, tests.lots)
    # Neighbouring cuts say nearly the same, so many of them count as fewer chances of an alarm.
    cuts = np.maximum(np.bincount(lot, None, tests.lots), 1)
    chances = np.minimum(cuts, 1 + 5 * np.log(cuts))
    p_value: Array = special.chdtrc(1, largest) * chances
    return p_value


def _fall(tests: Tests) -> Array:
    """A one-sided p-value for the slope of the rate against the date (Cochran and Armitage)."""

    def over_tests(column: Array) -> Array:
        return np.bincount(tests.lot, column, tests.lots)

    years, rate = tests.years_since_first, tests.total.rate
    middle = over_tests(tests.trials * years) / np.maximum(tests.total.trials, 1)
    offset = years - middle[tests.lot]
    variance = rate * (1 - rate) * over_tests(tests.trials * offset**2)
    score = over_tests(tests.successes * offset) / np.sqrt(np.where(variance > 0, variance, np.inf))
    p_value: Array = special.ndtr(score) * np.maximum(tests.per_lot / FEW, 1)
    return p_value


def _largest(values: Array, lot: Array, lots: int) -> Array:
    largest = np.zeros(lots)
    np.maximum.at(largest, lot, values)
    return largest
