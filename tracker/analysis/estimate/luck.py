"""The luck of a tray, measured as the correlation between two of its seeds."""

from typing import NamedTuple

import numpy as np
from scipy import special

from tracker.analysis.estimate.agreement import Agreement
from tracker.analysis.estimate.tests import Tests
from tracker.model.table import Array

NO_LUCK = 1e-30  # in place of 0, which would need formulas of its own
A_SEASON = 0.5  # years; over longer than this, time may be why trays differ
# Priors on luck: the chance of none, and its usual size otherwise. A lone test that nothing
# contradicts is mostly taken at its word, so that it leaves the exact Beta gently as it ages.
_IF_UNLIKE, _IF_RETESTED, _IF_LONE = (0.1, 0.045), (0.2, 0.025), (0.8, 0.03)
_LUCK_SPREAD = 0.65  # the scale of a logistic distribution for its log-odds
_STEP = 4.0  # in odds, from each level of luck to the next
_STEPS_FROM_ANCHOR = np.array([-1, 0, 1, 2])


class Worth(NamedTuple):
    """Lucky trays, as the fewer seeds of one rate that would tell as much.

    Their likelihood is taken to be exp(log_scale) x rate^successes x (1 - rate)^failures.
    """

    successes: Array
    failures: Array
    log_scale: Array


def levels_of_luck(found: Agreement, tests: Tests, years: Array) -> tuple[Array, Array]:
    """The levels to try, and the prior chance of each: a row for a level, a column for a lot.

    So few levels would fit many trays badly, so one is put at the spread that the lot shows.
    """
    rate = rough_rate(tests.total.successes, tests.total.trials)
    is_unlike = found.differ & (years < A_SEASON)
    case = np.select([is_unlike, tests.per_lot > 1], [0, 1], 2)
    no_luck, usual = np.array([_IF_UNLIKE, _IF_RETESTED, _IF_LONE])[case].T
    usual = usual * np.minimum(10 * rate * (1 - rate), 1)  # a rare outcome has less room
    shown = np.minimum(found.correlation, 0.9)
    anchor = np.emath.logn(_STEP, np.where(found.differ, shown / (1 - shown), usual))
    # Rounded, so that the last bits of a sum, which depend on the order logged, do not matter.
    anchor = np.round(8 * anchor) / 8
    anchor -= np.ceil(np.maximum(anchor + 2, 0))  # by whole steps, until the top level's odds are 1
    odds = _STEP ** (anchor + _STEPS_FROM_ANCHOR[:, None])
    levels, distance = odds / (1 + odds), np.log(odds / usual) / _LUCK_SPREAD
    density = special.expit(distance) * special.expit(-distance)
    chances = (1 - no_luck) * density / density.sum(axis=0)
    return np.insert(levels, 0, NO_LUCK, axis=0), np.insert(chances, 0, no_luck, axis=0)


def rough_rate(successes: Array, trials: Array) -> Array:
    """The observed rate, kept off 0 and 1."""
    rates: Array = (successes + 0.5) / (trials + 1)
    return rates


def worth(successes: Array, trials: Array, luck: Array, rate: Array, trays: Array | int) -> Worth:
    """Of single trays, each from a test with that rough rate and that many trays.

    It is a tray's beta-binomial likelihood at that rate, and close to it nearby.
    """
    failures = trials - successes
    strength = 1 / luck - 1
    # n seeds count as n / (1 + (n - 1) luck). But a test in which next to none or all succeeded
    # tells up to three times as much, since even luck seldom gives that.
    extreme = 1 / (1 + 4 * trays * strength * rate * (1 - rate)) ** 2
    share = 1 / (1 + (trials - 1) / (1 + strength * (1 + 2 * extreme)))
    exact = log_chance(strength * rate, strength * (1 - rate), successes, failures)
    unscaled = share * (successes * np.log(rate) + failures * np.log1p(-rate))
    return Worth(share * successes, share * failures, (exact - unscaled) * (trials > 1))


def log_chance(alpha: Array, beta: Array, successes: Array, failures: Array) -> Array:
    """Of these outcomes, in one given order, at a rate drawn from Beta(alpha, beta)."""
    both = _log_rising(alpha + beta, successes + failures)
    chance: Array = _log_rising(alpha, successes) + _log_rising(beta, failures) - both
    return chance


def _log_rising(start: Array, steps: Array) -> Array:
    """log(Gamma(start + steps) / Gamma(start)) to within 0.0004, by Stirling's series.

    A difference of scipy's `gammaln` is several times slower, and has no digits left at 1e15.
    """
    low = start + 2  # the series is poor below 2, so it starts there and two factors are put back
    high = low + steps
    series = (low - 0.5) * np.log1p(steps / low) + steps * (
        np.log(high) - 1 - 1 / (12 * low * high)
    )
    logs: Array = series + np.log(start * (start + 1) / ((start + steps) * (high - 1)))
    return logs
