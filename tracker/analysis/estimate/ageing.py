"""How belief about a rate moves with time, and with each test: one step of the filter."""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from tracker.analysis.estimate.luck import Worth, log_chance
from tracker.model.table import Array

# The paces tried, in log-odds lost a year. From 95%, a pace of 0.3 leaves half alive in ten years.
PACES = np.array([0, 0.02, 0.08, 0.32, 1.3, 5, 20, 80, 320])
_PACE_CHANCES = {
    "room": (0.01, 0.03, 0.24, 0.64, 0.08, 0.002, 0, 0, 0),
    "cool": (0.08, 0.35, 0.52, 0.045, 0.005, 0, 0, 0, 0),
    "frozen": (0.2, 0.66, 0.13, 0.009, 0.001, 0, 0, 0, 0),
    "unknown": (0.1, 0.35, 0.38, 0.15, 0.012, 0.001, 0, 0, 0),
    "none": (1, 0, 0, 0, 0, 0, 0, 0, 0),
}
# Seed can die in weeks, in an ageing experiment or a damp shed. Where a lot's tests suggest a fall,
# each pace that would give a visible fall over their span, and no more than a whole one, gets
# this much more weight.
_CHANCE_IF_SUSPECTED = {"room": 0.3, "cool": 0.05, "frozen": 0.02, "unknown": 0.3, "none": 0}
VISIBLE_FALL, WHOLE_FALL = 0.25, 16  # in log-odds
PACE_DOUBT = 0.35  # a pace's sd as a share of it, so that each covers the gap to its neighbours
# Seed holds up for a time and then goes quickly. So at each test a pace grows by this share of the
# log-odds lost since the last, counted up to 1.
QUICKENING = 0.35
# Variances, in log-odds, by which an ageing lot strays from its straight line.
STRAY_BETWEEN_TESTS = 0.1  # tests made years apart differ by more than their trays do
STRAY_A_YEAR = 0.003
STRAY_WITH_FALL = 0.4  # for each unit of log-odds lost
JUMP_CHANCE = 0.03  # that the rate starts afresh between tests a year or more apart
_DEAD = -40.0  # log-odds below which a rate is not followed


def pace_chances(storage: Array, suspicion: Array, years_tested: Array) -> Array:
    """The prior weight of each pace: a row for a pace, a column for a lot."""
    usual = np.array([_PACE_CHANCES[each] for each in storage]).T
    extra = np.array([_CHANCE_IF_SUSPECTED[each] for each in storage]) * suspicion
    fall = PACES[:, None] * years_tested
    chances: Array = usual + extra * ((fall > VISIBLE_FALL) & (fall < WHOLE_FALL))
    return chances


class Belief(NamedTuple):
    """Each element is one hypothesis about one lot: a level of luck, and a rough pace.

    It holds the mean and variance of the rate's log-odds and of the pace. The rate is read as the
    Beta with those log-odds, so a test updates it by adding counts, as in the textbook.
    """

    lot: Array
    log_weight: Array
    luck: Array
    log_odds: Array
    variance: Array
    pace: Array
    pace_variance: Array
    covariance: Array
    unbroken: Array  # the probability that the rate has never jumped

    @classmethod
    def at_first(
        cls, alpha: Array, beta: Array, luck: Array, pace: Array, chance: Array
    ) -> "Belief":
        """Before any test. The axes are those of `chance`: luck, pace and lot."""
        lot = np.arange(len(alpha))
        log_weight = np.log(np.maximum(chance, 1e-300)) - 1e30 * (chance == 0)
        columns = (lot, log_weight, luck, *_log_odds(alpha, beta), pace, (PACE_DOUBT * pace) ** 2)
        return cls(*np.broadcast_arrays(*columns, np.zeros(1), np.ones(1)))

    def take(self, which: Any) -> "Belief":
        return Belief(*(column[..., which] for column in self))

    def averaged(self, weight: Array) -> "Belief":
        """One level of luck, with the mean and variance of them all under these weights."""
        share = weight / np.maximum(weight.sum(axis=0), 1e-300)
        mean = Belief(*((share * column).sum(axis=0, keepdims=True) for column in self))
        spread = (share * (self.log_odds - mean.log_odds) ** 2).sum(axis=0)
        return mean._replace(lot=self.lot[:1], variance=mean.variance + spread)

    def shapes(self) -> tuple[Array, Array]:
        odds = np.exp(self.log_odds)
        return (1 + odds) / self.variance, (1 + 1 / odds) / self.variance

    def aged(self, years: Array) -> "Belief":
        """The rate falls at its pace, and grows less certain."""
        fall = self.pace * years
        stray = STRAY_BETWEEN_TESTS * -np.expm1(-years) + STRAY_A_YEAR * years
        stray = stray * (self.pace_variance > 0) + STRAY_WITH_FALL * fall
        covariance = self.covariance - years * self.pace_variance
        return self._replace(
            log_odds=np.maximum(self.log_odds - fall, _DEAD),
            variance=self.variance - years * (self.covariance + covariance) + stray,
            covariance=covariance,
        )

    def after(self, years: Array, test: Worth) -> "Belief":
        """Once a test has been made, that many years after the last."""
        before = self.aged(years)
        jump = JUMP_CHANCE * np.minimum(years, 1)
        carried_on = before._updated(test, np.log1p(-jump))
        either = carried_on._or_afresh(before, test, np.log(np.maximum(jump, 1e-300)), jump > 0)
        return either._quickened(years)

    def _quickened(self, years: Array) -> "Belief":
        growth = 1 + QUICKENING * np.minimum(self.pace * years, 1)
        return self._replace(
            pace=self.pace * growth,
            pace_variance=self.pace_variance * growth**2,
            covariance=self.covariance * growth,
        )

    def _updated(self, test: Worth, log_prior: Array) -> "Belief":
        alpha, beta = self.shapes()
        fit = test.log_scale + log_prior + log_chance(alpha, beta, test.successes, test.failures)
        log_odds, variance = _log_odds(alpha + test.successes, beta + test.failures)
        # What the test says of the rate, it says of the pace too, as far as the two go together.
        slope = self.covariance / self.variance
        return self._replace(
            log_weight=self.log_weight + fit,
            log_odds=log_odds,
            variance=variance,
            pace=np.maximum(self.pace + slope * (log_odds - self.log_odds), 0),
            pace_variance=self.pace_variance - slope**2 * (self.variance - variance),
            covariance=slope * variance,
        )

    def _or_afresh(self, before: "Belief", test: Worth, log_prior: Array, can: Array) -> "Belief":
        """Blends in the chance that the rate jumped, so that only this test tells of it."""
        flat = np.ones(1)
        fit = test.log_scale + log_prior + log_chance(flat, flat, test.successes, test.failures)
        log_weight = before.log_weight + np.where(can, fit, -np.inf)
        log_odds, variance = _log_odds(1 + test.successes, 1 + test.failures)
        jumped = special.expit(log_weight - self.log_weight)
        stayed, leap = 1 - jumped, log_odds - self.log_odds
        return self._replace(
            log_weight=np.maximum(log_weight, self.log_weight) - np.log(np.maximum(jumped, stayed)),
            log_odds=self.log_odds + jumped * leap,
            variance=stayed * self.variance + jumped * (variance + stayed * leap**2),
            pace=stayed * self.pace + jumped * before.pace,
            pace_variance=stayed * self.pace_variance + jumped * before.pace_variance,
            covariance=stayed * self.covariance,
            unbroken=stayed * self.unbroken,
        )


def _log_odds(alpha: Array, beta: Array) -> tuple[Array, Array]:
    """Of a Beta: roughly their mean and variance. `Belief.shapes` is the exact inverse."""
    return np.log(alpha / beta), 1 / alpha + 1 / beta
