"""Independent answers, from mpmath, exact fractions and brute force."""

from fractions import Fraction
from math import comb, prod

import numpy as np
from mpmath import mp, mpf
from scipy import special, stats

from tracker.analysis.estimate import ageing

mp.dps = 40


def density(a, b, x):
    a, b = mpf(a), mpf(b)
    log_beta = mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)
    return mp.exp((a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x) - log_beta)


def cdf(a, b, x):
    a, b, x = mpf(a), mpf(b), mpf(x)
    if not 0 < x < 1:
        return mpf(x >= 1)
    if min(a, b) >= 3000:
        sd = mp.sqrt(a * b / (a + b) ** 3)
        return mp.quad(lambda t: density(a, b, t), mp.linspace(min(x, a / (a + b)) - 14 * sd, x, 5))
    return _series(a, b, x) if a <= b or x <= 0.5 else 1 - _series(b, a, 1 - x)


def _series(a, b, x):
    total, term, n = mpf(1), mpf(1), 0
    while term > total * mpf(10) ** -35:
        term *= (a + b + n) * x / (a + 1 + n)
        total, n = total + term, n + 1
    return density(a, b, x) * x * (1 - x) / a * total


def beta_binomial(a, b, trials):
    a, b = Fraction(a), Fraction(b)

    def rising(start, length):
        return prod(start + step for step in range(length))

    return [
        comb(trials, k) * Fraction(rising(a, k) * rising(b, trials - k)) / rising(a + b, trials)
        for k in range(trials + 1)
    ]


def chance_higher(a, b, c, d):
    """P(Beta(a, b) > Beta(c, d)) as a finite sum, for a whole number `a`."""
    b, c, d = mpf(b), mpf(c), mpf(d)
    return sum(mp.beta(c + i, d + b) / ((b + i) * mp.beta(1 + i, b)) for i in range(a)) / mp.beta(
        c, d
    )


def slow_estimate(tests, prior, lucks, paces, years_after):
    """The model of docs/methods.md on a fine grid, with none of the quick arithmetic's shortcuts.

    `tests` has the years since the test before and the trays' counts. `lucks` and `paces` map each
    value to its prior weight. This gives rates, and the probability of each.
    """
    log_odds = np.arange(-14, 14, 0.05)
    rates = special.expit(log_odds)
    flat = rates * (1 - rates) / (rates * (1 - rates)).sum()

    def aged(masses, pace, years, is_steady):
        stray = ageing.STRAY_BETWEEN_TESTS * (1 - np.exp(-years)) + ageing.STRAY_A_YEAR * years
        variance = ageing.STRAY_WITH_FALL * pace * years + stray
        if is_steady or not years:
            return masses
        # The lowest point of the grid keeps whatever falls off it.
        means = np.maximum(log_odds - pace * years, log_odds[0])
        moves = special.softmax(-((log_odds[:, None] - means) ** 2) / (2 * variance), axis=0)
        return masses @ moves.T

    def likelihood(trays, luck):
        strength = min(1 / luck - 1, 1e8)
        shapes = rates * strength, (1 - rates) * strength
        return np.prod([stats.betabinom.pmf(y, n, *shapes) for y, n in trays], axis=0)

    fits = [np.array([likelihood(trays, luck) for luck in lucks]) for _, trays in tests]
    start = np.outer(list(lucks.values()), stats.beta.pdf(rates, *prior) * flat)
    total = np.zeros(len(rates))
    scores, shares = np.polynomial.hermite_e.hermegauss(5)
    for rough_pace, weight in paces.items():
        for score, share in zip(scores, shares, strict=True) if weight else ():
            pace, masses = rough_pace * max(1 + ageing.PACE_DOUBT * score, 0), start
            for (years, _), fit in zip(tests, fits, strict=True):
                jump = ageing.JUMP_CHANCE * min(years, 1)
                afresh = masses.sum(axis=1, keepdims=True) * flat
                masses = (
                    (1 - jump) * aged(masses, pace, years, not rough_pace) + jump * afresh
                ) * fit
                pace *= 1 + ageing.QUICKENING * min(pace * years, 1)
            total += weight * share * aged(masses, pace, years_after, not rough_pace).sum(axis=0)
    return rates, total / total.sum()
