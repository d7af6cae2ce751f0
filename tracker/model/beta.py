"""The Beta distribution: one as a value, and the quantiles of whole columns of them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from tracker.errors import InputError, quoted
from tracker.model import parse
from tracker.model.table import Array


@dataclass(frozen=True)
class Beta:
    alpha: float
    beta: float

    def __post_init__(self) -> None:
        if not (0 < self.alpha < math.inf and 0 < self.beta < math.inf):
            raise InputError("A Beta's shapes are above 0, as in Beta(2, 2).")

    def __str__(self) -> str:
        return f"Beta({shape_text(self.alpha)}, {shape_text(self.beta)})"

    def after(self, successes: int, trials: int) -> "Beta":
        """This Beta as a prior, once that many successes are seen in that many trials."""
        if not (0 <= successes <= trials < math.inf and successes % 1 == trials % 1 == 0):
            raise InputError(
                f"{successes} of {trials} is not a count. Give the successes and then the trials, "
                "in whole numbers, as in after(14, 20)."
            )
        return Beta(*updated(self.alpha, self.beta, int(successes), int(trials)))

    @property
    def strength(self) -> float:
        return self.alpha + self.beta

    @property
    def mean(self) -> float:
        return self.alpha / self.strength

    @property
    def variance(self) -> float:
        return self.mean * (self.beta / self.strength) / (self.strength + 1)

    @property
    def sd(self) -> float:
        return math.sqrt(self.variance)

    @property
    def median(self) -> float:
        return self._rate_at(0.5)

    @property
    def low(self) -> float:
        """Of the 95% interval with equal tails."""
        return self._rate_at((1 - 0.95) / 2)

    @property
    def high(self) -> float:
        return self._rate_at((1 + 0.95) / 2)

    @property
    def mode(self) -> float | None:
        """None for a flat or U-shaped Beta, which has no single peak."""
        a, b = self.alpha, self.beta
        if a == b == 1 or max(a, b) < 1:
            return None
        return 0.0 if a <= 1 <= b else 1.0 if b <= 1 <= a else (a - 1) / (a + b - 2)

    def pdf(self, rate: Any) -> Any:
        """The density at a rate, or at each of an array."""
        rates = _checked_rates(rate)
        inside = rates.clip(0, 1)
        with np.errstate(over="ignore"):
            heights = np.exp(log_density(self.alpha, self.beta, inside))
        return plain(np.where(rates == inside, heights, 0))

    def cdf(self, rate: Any) -> Any:
        """The probability of a rate below this one, or below each of an array."""
        return plain(mass_below(self.alpha, self.beta, _checked_rates(rate).clip(0, 1)))

    def sf(self, rate: Any) -> Any:
        """The probability of a rate above this one, or above each of an array."""
        return plain(mass_above(self.alpha, self.beta, _checked_rates(rate).clip(0, 1)))

    def quantile(self, mass: Any) -> Any:
        """The rate below which that much probability lies, for one mass or an array."""
        masses = checked_masses(mass)
        alpha, beta = (np.full(masses.size, shape, float) for shape in (self.alpha, self.beta))
        rates = quantile(alpha, beta, masses.ravel()).reshape(masses.shape)
        return plain(np.where(masses % 1 == 0, masses, rates))

    def _rate_at(self, mass: float) -> float:
        """scipy's own answer is 100 times as quick for one Beta, and is taken where it checks."""
        guess = float(special.betaincinv(self.alpha, self.beta, mass))
        is_right = abs(mass_below(self.alpha, self.beta, guess) - mass) < 1e-10 * mass * (1 - mass)
        return guess if is_right else float(self.quantile(mass))

    def sample(self, size: int | tuple[int, ...], seed: int | None = None) -> Array:
        """Random draws of the rate."""
        return np.random.default_rng(seed).beta(self.alpha, self.beta, size)

    def to_scipy(self) -> Any:
        """The same distribution, as a frozen `scipy.stats.beta`."""
        from scipy import stats

        return stats.beta(self.alpha, self.beta)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        level = parse.rate(level, "A level")
        return self._rate_at((1 - level) / 2), self._rate_at((1 + level) / 2)

    def hdi(self, level: float = 0.95) -> tuple[float, float] | None:
        """The narrowest interval that holds `level`, where there is just one."""
        level = parse.rate(level, "A level")
        if self.mode is None:
            return None
        if self.alpha <= 1 <= self.beta:
            return 0.0, self.quantile(level)
        if self.beta <= 1 <= self.alpha:
            return self.quantile(1 - level), 1.0

        def ends(lower_tail: float) -> tuple[float, float]:
            return self.quantile(lower_tail), self.quantile(min(lower_tail + level, 1))

        def low_end_is_denser(lower_tail: float) -> bool:
            low, high = log_density(self.alpha, self.beta, np.array(ends(lower_tail)))
            return bool(low > high)

        return ends(crossing(low_end_is_denser, 0, 1 - level))


def plain(values: Any) -> Any:
    """A float where one number was asked about, and else the array."""
    return values if np.ndim(values) else float(values)


def _checked_rates(typed: Any) -> Array:
    try:
        rates = np.asarray(parse.rate(typed) if isinstance(typed, str) else typed, float)
    except (TypeError, ValueError):
        rates = np.array(math.nan)
    if np.isnan(rates).any():
        raise InputError(f"{quoted(typed)} is not a number or an array of them. Try 0.5.")
    return rates


def checked_masses(typed: Any) -> Array:
    masses = _checked_rates(typed)
    if ((masses < 0) | (masses > 1)).any():
        raise InputError(f"A quantile's mass lies between 0 and 1; {quoted(typed)} does not.")
    return masses


def shape_text(shape: float) -> str:
    return f"{shape:.4f}".rstrip("0").rstrip(".")


def updated(alpha: Any, beta: Any, successes: Any, trials: Any) -> tuple[Any, Any]:
    """The shapes after whole totals. Added batch by batch, a float would depend on the order."""
    return alpha + successes, beta + (trials - successes)


def mass_below(alpha: Any, beta: Any, rate: Any) -> Any:
    # scipy has a route of its own for equal shapes, which is up to 0.002 out at 5e11.
    return special.betainc(alpha, beta * (1 + 2**-52 * ((alpha == beta) & (beta > 1e9))), rate)


def mass_above(alpha: Any, beta: Any, rate: Any) -> Any:
    # Mirroring is ten times as quick as scipy's `betaincc`, but loses the digits of a tiny rate.
    alpha, beta, rate = np.broadcast_arrays(alpha, beta, rate)
    masses, is_tiny = np.asarray(mass_below(beta, alpha, 1 - rate)), rate < 1e-3
    masses[is_tiny] = special.betaincc(alpha[is_tiny], beta[is_tiny], rate[is_tiny])
    return masses


def log_density(alpha: Any, beta: Any, rate: Array) -> Array:
    kernel: Array = special.xlogy(alpha - 1, rate) + special.xlog1py(beta - 1, -rate)
    kernel -= special.betaln(alpha, beta)
    return kernel


def summaries(alpha: Array, beta: Array, level: float) -> dict[str, Array]:
    return {
        "alpha": alpha,
        "beta": beta,
        "mean": alpha / (alpha + beta),
        "low": quantile(alpha, beta, (1 - level) / 2),
        "high": quantile(alpha, beta, (1 + level) / 2),
    }


def crossing(is_past: Callable[[float], bool], low: float, high: float) -> float:
    """The point between `low` and `high` at which `is_past` turns true."""
    for _ in range(56):
        middle = (low + high) / 2
        low, high = (low, middle) if is_past(middle) else (middle, high)
    return (low + high) / 2


def quantile(alpha: Array, beta: Array, mass: float | Array) -> Array:
    """The rate below which `mass` of each Beta lies.

    scipy's inverse is slow at large shapes and silently wrong at some (a shape of exactly 1000),
    so it only makes a first guess for small ones, and guesses are held against `betainc`.
    """
    rates = np.empty(len(alpha))
    with np.errstate(all="ignore"):
        for start in range(0, len(rates), 20_000):  # blocks that stay in the processor's cache
            block = slice(start, start + 20_000)
            a, b = alpha[block], beta[block]
            m = mass[block] if isinstance(mass, np.ndarray) else mass
            smaller = np.minimum(a, b)
            guess = _cornish_fisher(a, b, m)
            m = np.broadcast_to(m, len(a))
            small = smaller < 50
            guess[small] = special.betaincinv(a[small], b[small], m[small])
            unsure = (smaller < 50_000) | ~np.isfinite(guess)  # past that, the series is exact
            guess[unsure] = _refined(a[unsure], b[unsure], m[unsure], guess[unsure])
            rates[block] = guess
    return rates


def _cornish_fisher(a: Array, b: Array, mass: float | Array) -> Array:
    z, strength = special.ndtri(mass), a + b
    p, q = a / strength, b / strength
    moments = [np.ones_like(p), np.zeros_like(p)]
    for k in range(1, 5):
        moments.append(k * ((q - p) * moments[k] + p * q * moments[k - 1]) / (strength + k))
    variance, sd = moments[2], np.sqrt(moments[2])
    skew = moments[3] / (variance * sd)
    kurtosis = moments[4] / (variance * variance) - 3
    fifth = moments[5] / (variance * variance * sd) - 10 * skew
    shift = (
        z
        + skew * ((z**2 - 1) / 6)
        + kurtosis * ((z**3 - 3 * z) / 24)
        - skew * skew * ((2 * z**3 - 5 * z) / 36)
        + fifth * ((z**4 - 6 * z**2 + 3) / 120)
        - skew * kurtosis * ((z**4 - 5 * z**2 + 2) / 24)
        + skew * skew * skew * ((12 * z**4 - 53 * z**2 + 17) / 324)
    )
    rates: Array = p + sd * shift
    return rates


def _refined(a: Array, b: Array, mass: Array, guess: Array) -> Array:
    """One Halley step where the guess was close, and bisection where it was not."""
    excess = mass_below(a, b, guess) - mass
    step = excess / np.exp(log_density(a, b, guess))
    rates: Array = guess - step / (1 - step * ((a - 1) / guess - (b - 1) / (1 - guess)) / 2)
    far = ~((abs(excess) <= 1e-3 * np.minimum(mass, 1 - mass)) & (rates > 0) & (rates < 1))
    if far.any():
        # Floats sort as their bit patterns do, so this ends on the last bit at any magnitude.
        a, b, mass = a[far], b[far], mass[far]
        low, high = np.zeros(len(a), np.int64), np.ones(len(a)).view(np.int64)
        for _ in range(62):
            middle = (low + high) // 2
            below = mass_below(a, b, middle.view(float)) < mass
            low, high = np.where(below, middle, low), np.where(below, high, middle)
        rates[far] = high.view(float)
    return rates
