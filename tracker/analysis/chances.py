"""Probabilities that scipy does not hold across the limits."""

import math

import numpy as np
from scipy import special

from tracker.model.beta import Beta, mass_below
from tracker.model.table import Array


def beta_binomial(rate: Beta, trials: int) -> Array:
    """P(0), P(1), ... successes, from the ratios of neighbouring terms, outward from the mean."""
    k = np.arange(trials, dtype=float)
    ratios = (trials - k) * (k + rate.alpha) / ((k + 1) * (trials - k - 1 + rate.beta))
    middle = round(trials * rate.mean)
    below = np.cumprod(1 / ratios[:middle][::-1])[::-1]
    terms = np.concatenate([below, [1], np.cumprod(ratios[middle:])])
    terms[terms < 1e-300] = 0  # a denormal product sticks at its least value
    pmf: Array = terms / terms.sum()
    return pmf


def chance_higher(first: Beta, second: Beta) -> float:
    """P(first > second), by the trapezoid rule on the logit scale over the narrower of the two."""
    if _logit_sd(first) > _logit_sd(second):
        return _expected_tail(second, first, above=True)
    return _expected_tail(first, second, above=False)


def chance_of_enough(rate: Beta, want: int, sown: int) -> float:
    """P(at least `want` successes)."""
    # Give each seed a uniform draw, to succeed if the rate is above it. Enough succeed when the
    # rate is above the want-th smallest draw, which is Beta(want, sown - want + 1).
    if not 0 < want <= sown:
        return float(want <= 0)
    return chance_higher(rate, Beta(want, sown - want + 1))


def _logit_sd(rate: Beta) -> float:
    return math.sqrt(special.zeta(2, rate.alpha) + special.zeta(2, rate.beta))


def _expected_tail(narrow: Beta, other: Beta, above: bool) -> float:
    """The mass of `other` above (or below) a rate drawn from `narrow`."""
    if narrow.alpha > narrow.beta:  # mirrored, since floats are finer near 0 than near 1
        mirrored = Beta(narrow.beta, narrow.alpha), Beta(other.beta, other.alpha)
        return _expected_tail(*mirrored, not above)
    # The points lie close together at the peak and spread out along the long tails.
    scale, reach = min(_logit_sd(narrow), 1), 40 * _logit_sd(narrow)
    even = np.arange(-(end := math.asinh(reach / scale)), end, 1 / (96 if scale < 1 else 256))
    offset, mean = scale * np.sinh(even), narrow.mean
    growth = np.log1p(mean * np.expm1(np.minimum(offset, 600))) + np.maximum(offset - 600, 0)
    weights = np.exp(narrow.alpha * offset - narrow.strength * growth) * np.cosh(even)
    kept = weights > 1e-30
    logits = math.log(narrow.alpha / narrow.beta) + offset[kept]
    return float(np.average(_tail(other, logits, above), weights=weights[kept]).clip(0, 1))


def _tail(rate: Beta, logits: Array, above: bool) -> Array:
    upper = logits > 0
    near, far = np.where(upper, rate.beta, rate.alpha), np.where(upper, rate.alpha, rate.beta)
    depth = abs(logits)
    # Past 600 a rate would soon underflow; that far out, the tail is a pure power of it.
    outer = mass_below(near, far, special.expit(-np.minimum(depth, 600)))
    outer *= np.exp(-near * np.maximum(depth - 600, 0))
    tail: Array = np.where(upper == above, outer, 1 - outer)
    return tail
