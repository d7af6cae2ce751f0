"""One lot's estimate on one day, and the questions that it answers."""

import datetime as dt
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tracker.analysis.chances import beta_binomial, chance_of_enough
from tracker.analysis.estimate.fit import ONE_RATE, Fit
from tracker.analysis.estimate.mixture import Mixture
from tracker.model.beta import Beta, checked_masses, plain
from tracker.model.table import Array


@dataclass(frozen=True)
class Estimate:
    """What the rate is `on` a day. `basis` is "one rate", "trays differ" or "changes with time"."""

    mean: float
    low: float
    high: float
    on: dt.date
    basis: str
    mixture: Mixture = field(repr=False, compare=False)

    @classmethod
    def of(cls, fit: Fit, day: dt.date, level: float) -> "Estimate":
        days = np.array([day], "M8[D]")
        mixture = fit.on(days)
        mean, low, high = (float(each[0]) for each in (mixture.mean, *mixture.interval(level)))
        return cls(mean, low, high, day, fit.basis(days)[0], mixture)

    @property
    def is_exact(self) -> bool:
        """Whether it is the Beta of every batch as one rate."""
        return self.basis == ONE_RATE

    @cached_property
    def parts(self) -> list[tuple[float, Beta]]:
        """The Betas that it is made of, each with its weight."""
        return self.mixture.parts()

    def pdf(self, rate: Any) -> Any:
        """The density at a rate, or at each of an array."""
        return sum(weight * part.pdf(rate) for weight, part in self.parts)

    def cdf(self, rate: Any) -> Any:
        """The probability of a rate below this one, or below each of an array."""
        return plain(np.minimum(sum(weight * part.cdf(rate) for weight, part in self.parts), 1))

    def sf(self, rate: Any) -> Any:
        """The probability of a rate above this one, or above each of an array."""
        return plain(np.minimum(sum(weight * part.sf(rate) for weight, part in self.parts), 1))

    def quantile(self, mass: Any) -> Any:
        """The rate below which that much probability lies, for one mass or an array."""
        masses = checked_masses(mass)
        inner = np.where((masses > 0) & (masses < 1), masses, 0.5).ravel()
        blocks = np.array_split(inner, len(inner) // 5000 + 1)
        rates = np.concatenate([self.mixture.copies(len(b)).quantile(b) for b in blocks])
        return plain(np.where(masses % 1 == 0, masses, rates.reshape(masses.shape)))

    def sample(self, size: int | tuple[int, ...], seed: int | None = None) -> Array:
        """Random draws of the rate."""
        random, mixture = np.random.default_rng(seed), self.mixture
        part = random.choice(len(mixture.weight), size, p=mixture.weight)
        return random.beta(mixture.alpha[part], mixture.beta[part])

    @cached_property
    def _parts_of_a_new_tray(self) -> list[tuple[float, Beta]]:
        return self.mixture.of_a_new_tray().parts()

    def forecast(self, trials: int) -> Array:
        """The probability of 0, 1, ... successes in one new tray, its luck included."""
        pmf = np.zeros(trials + 1)
        for weight, part in self._parts_of_a_new_tray:
            pmf += weight * beta_binomial(part, trials)
        return pmf

    def chance_of_enough(self, want: int, sown: int) -> float:
        """The probability that one new tray gives at least `want`."""
        parts = self._parts_of_a_new_tray
        return min(sum(weight * chance_of_enough(part, want, sown) for weight, part in parts), 1)
