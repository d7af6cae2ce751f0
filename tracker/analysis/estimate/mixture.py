"""A weighted sum of Betas for each of some lots. The exact Beta is a sum of one."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from tracker.analysis.estimate import luck
from tracker.model.beta import Beta, log_density, mass_above, mass_below, quantile
from tracker.model.table import Array

_LOWEST, _HIGHEST = -40.0, 30.0  # the log-odds between which a quantile is sought


@dataclass(frozen=True)
class Mixture:
    """A row for each Beta. An answer has a value for each lot, and 0 for a lot with no rows."""

    lots: int
    lot: Array
    weight: Array
    alpha: Array
    beta: Array
    luck: Array  # of a new tray

    def only(self, lots: Array) -> "Mixture":
        """Without the rows of lots that are not marked, so that no time is spent on them."""
        kept = np.flatnonzero(lots[self.lot])
        columns = (self.lot, self.weight, self.alpha, self.beta, self.luck)
        return Mixture(self.lots, *(column[kept] for column in columns))

    def copies(self, number: int) -> "Mixture":
        """Of a single lot: that many lots just like it."""
        columns = (self.weight, self.alpha, self.beta, self.luck)
        lot = np.arange(number).repeat(len(self.lot))
        return Mixture(number, lot, *(np.tile(column, number) for column in columns))

    def parts(self) -> list[tuple[float, Beta]]:
        """Of a single lot: its Betas, each with its weight."""
        rows = zip(self.weight.tolist(), self.alpha.tolist(), self.beta.tolist(), strict=True)
        return [(weight, Beta(alpha, beta)) for weight, alpha, beta in rows]

    def after(self, successes: Array, trials: Array) -> "Mixture":
        """Of a single lot: a lot for each of these trays, had it been sown today."""
        cases = self.copies(len(trials))
        seen, sown = successes[cases.lot], trials[cases.lot]
        tray = luck.worth(seen, sown, cases.luck, luck.rough_rate(seen, sown), 1)
        fit = luck.log_chance(cases.alpha, cases.beta, tray.successes, tray.failures)
        log_weight = np.log(cases.weight) + fit + tray.log_scale
        weight = special.softmax(log_weight.reshape(cases.lots, -1), axis=1).ravel()
        alpha, beta = cases.alpha + tray.successes, cases.beta + tray.failures
        return replace(cases, weight=weight, alpha=alpha, beta=beta)

    def _average(self, values: Array) -> Array:
        return np.bincount(self.lot, self.weight * values, self.lots).astype(float)

    @cached_property
    def mean(self) -> Array:
        return self._average(self.alpha / (self.alpha + self.beta))

    def cdf(self, rates: Array) -> Array:
        return self._average(mass_below(self.alpha, self.beta, rates[self.lot])).clip(0, 1)

    def sf(self, rates: Array) -> Array:
        return self._average(mass_above(self.alpha, self.beta, rates[self.lot])).clip(0, 1)

    def pdf(self, rates: Array) -> Array:
        return self._average(np.exp(log_density(self.alpha, self.beta, rates[self.lot])))

    def interval(self, level: float) -> tuple[Array, Array]:
        tail = np.full(self.lots, (1 - level) / 2)
        return self.quantile(tail), self.quantile(1 - tail)

    def quantile(self, mass: Array) -> Array:
        """The rate below which that much of each lot's mixture lies."""
        rows = np.bincount(self.lot, None, self.lots)
        rates, single = self._sought(mass, rows > 1), self.only(rows == 1)
        rates[single.lot] = quantile(single.alpha, single.beta, mass[single.lot])
        return rates

    def _sought(self, mass: Array, wanted: Array) -> Array:
        """By Newton's method, on scales where a Beta is nearly straight; else by halving."""
        goal = special.ndtri(mass)
        centre = self._average(np.log(self.alpha / self.beta).clip(-20, 20))
        spread = np.sqrt(self._average(np.minimum(1 / self.alpha + 1 / self.beta, 4)))
        at = (centre + goal * spread).clip(-30, 30)
        low, high = np.full(self.lots, _LOWEST - 5), np.full(self.lots, _HIGHEST + 5)
        for _ in range(100):
            if not wanted.any():
                break
            rest, rate = self.only(wanted), special.expit(at)
            with np.errstate(all="ignore"):
                score = special.ndtri(rest.cdf(rate))
                slope = rest.pdf(rate) * rate * (1 - rate) * np.sqrt(2 * np.pi * np.exp(score**2))
                newton = at + (goal - score) / slope
            low, high = np.where(score < goal, at, low), np.where(score < goal, high, at)
            inside = (low <= newton) & (newton <= high)
            is_close = inside & (abs(goal - score) < 3e-3) & (abs(newton - at) < 0.05)
            at = np.where(wanted, np.where(inside, newton, (low + high) / 2), at)
            wanted = wanted & ~is_close & (high > _LOWEST) & (low < _HIGHEST) & (high - low > 1e-9)
        rates: Array = special.expit(at.clip(_LOWEST, _HIGHEST))
        return rates

    def of_a_new_tray(self) -> "Mixture":
        """The rate in one more tray, which has its own luck."""
        kept = (1 - self.luck) / (1 + self.luck * (self.alpha + self.beta))
        return replace(self, alpha=self.alpha * kept, beta=self.beta * kept)
