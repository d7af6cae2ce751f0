"""The numbers, against mpmath and exact fractions, out to the limits."""

import itertools
import math

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mpmath import mp, mpf
from pytest import approx
from scipy import stats

from tracker import Beta, InputError, Lot
from tracker.analysis.chances import beta_binomial, chance_higher, chance_of_enough
from tracker.views import formatting

SHAPES = [0.001, 0.5, 1, 7, 49.5, 50, 1000, 9090, 49_999, 50_000, 1e9, 1e12]
shapes = st.floats(-3, 12).map(lambda power: 10**power)


@pytest.mark.parametrize("a", SHAPES)
def test_quantiles_are_right_across_the_limits(a):
    for b, mass in zip(SHAPES, itertools.cycle([0.025, 0.975, 0.5, 1e-6, 1 - 1e-6])):
        rate = Beta(a, b).quantile(mass)
        slack = max(rate * 1e-10 if rate < 0.5 else (1 - rate) * 1e-10, 2 * math.ulp(rate), 1e-300)
        assert oracle.cdf(a, b, mpf(rate) - slack) <= mass <= oracle.cdf(a, b, mpf(rate) + slack), b


@pytest.mark.parametrize("other", [2, 20, 49, 300, 9090, 10**6])
def test_a_shape_of_exactly_1000_is_right_where_scipy_is_not(other):
    for a, b in ((other, 1000), (1000, other)):
        low, high = Beta(a, b).interval()
        assert [float(oracle.cdf(a, b, end)) for end in (low, high)] == approx(
            [0.025, 0.975], abs=1e-10
        )


@pytest.mark.parametrize("a, b", [(28, 16), (1.5, 40), (2, 1e6), (5e8, 1e9), (300, 1.01)])
def test_the_hdi_holds_its_mass_between_equal_densities(a, b):
    low, high = Beta(a, b).hdi(0.9)
    assert float(oracle.cdf(a, b, high) - oracle.cdf(a, b, low)) == approx(0.9, abs=1e-8)
    if high < 1 - 1e-12:
        assert float(oracle.density(a, b, low) / oracle.density(a, b, high)) == approx(1, abs=1e-4)


def test_the_hdi_of_a_j_touches_its_end_and_a_u_has_none():
    assert Beta(1, 4).hdi(0.95) == approx((0, 1 - 0.05**0.25))
    assert Beta(3, 1).hdi(0.95) == approx((0.05 ** (1 / 3), 1))
    assert Beta(0.5, 0.5).hdi() is None


@pytest.mark.parametrize(
    "a, b, mode",
    [(1, 4, 0), (0.5, 1, 0), (1, 0.5, 1), (1, 1, None), (0.5, 0.5, None), (3, 2, 2 / 3)],
)
def test_the_mode_at_the_edges(a, b, mode):
    assert Beta(a, b).mode == mode


def test_a_far_tail_keeps_its_digits_and_an_underflow_gives_a_bound():
    odds = Lot.from_counts("10/400", above=0.5).show().target
    assert odds.probability == approx(float(oracle.cdf(392, 12, 0.5)), rel=1e-10, abs=0)
    shown = Lot.from_counts("99999/100000", above=0.5).show()
    assert shown.target.bayes_factor is None and "above 1e300" in str(shown)


@pytest.mark.parametrize("a, b", [(28, 16), (0.001, 0.001), (0.5, 1e9), (1e12, 1e9), (1e9, 0.25)])
def test_a_forecast_equals_exact_fractions(a, b):
    exact = [float(term) for term in oracle.beta_binomial(a, b, 25)]
    assert beta_binomial(Beta(a, b), 25).tolist() == approx(exact, rel=1e-12, abs=1e-290)


def test_a_long_forecast_keeps_its_digits():
    pmf, k = beta_binomial(Beta(1e9, 3e9), 10**6), 250_400
    exact = mp.binomial(10**6, k) * mp.beta(k + 1e9, 10**6 - k + 3e9) / mp.beta(1e9, 3e9)
    assert pmf[k] == approx(float(exact), rel=1e-11)


@given(st.integers(1, 60), shapes, shapes, shapes)
def test_the_chance_of_the_higher_rate_equals_a_finite_sum(a, b, c, d):
    exact = float(oracle.chance_higher(a, b, c, d))
    assert chance_higher(Beta(a, b), Beta(c, d)) == approx(exact, abs=1e-10)
    assert chance_higher(Beta(d, c), Beta(b, a)) == approx(exact, abs=1e-10)


@given(shapes, shapes)
def test_a_lot_ties_with_itself(a, b):
    assert chance_higher(Beta(a, b), Beta(a, b)) == approx(0.5, abs=1e-8)


def test_equal_huge_shapes_are_right_where_scipy_is_not():
    lot = Lot.from_counts(["500000000/1000000000"] * 1000, below=0.499999995)
    exact = float(oracle.cdf(5e11 + 2, 5e11 + 2, 0.499999995))
    assert lot.show().target.probability == approx(exact, abs=1e-9)


def test_two_huge_lots_compare_as_normals():
    first, second = Beta(5e11 + 10**6, 5e11), Beta(5e11, 5e11)
    z = (first.mean - second.mean) / math.hypot(first.sd, second.sd)
    assert chance_higher(first, second) == approx(float(mp.ncdf(z)), abs=1e-8)


@given(shapes, shapes, st.integers(1, 12), st.integers(0, 12))
def test_the_chance_of_enough_plants_equals_exact_fractions(a, b, want, spare):
    exact = float(sum(oracle.beta_binomial(a, b, want + spare)[want:]))
    assert chance_of_enough(Beta(a, b), want, want + spare) == approx(exact, abs=1e-10)


@pytest.mark.parametrize(
    "low, high, level",
    [(0.6, 0.9, 0.9), (1e-6, 1e-4, 0.95), (0.01, 0.99, 0.5), (0.5, 0.5001, 0.99)],
)
def test_a_prior_given_by_its_interval_has_that_interval(low, high, level):
    prior = Lot.from_counts(prior=f"low={low},high={high},level={level}").prior
    masses = [float(oracle.cdf(prior.alpha, prior.beta, end)) for end in (low, high)]
    assert masses == approx([(1 - level) / 2, (1 + level) / 2], abs=1e-8)


@given(st.floats(0, 1))
def test_a_table_never_rounds_to_certainty(value):
    for shown in (formatting.chance(value), formatting.rate(value)):
        assert shown[0] in "<>" or 0 < float(shown) < 1


def test_a_long_history_is_right_on_both_sides_of_every_change_of_method():
    draws = np.random.default_rng(1).binomial(40, 0.9, 30_000)
    steps = Lot.from_counts([(y, 40) for y in draws]).history().steps
    for step in steps.take([1, 11, 13, 250, 12_000, 13_000, 20_001, -1]):
        assert float(oracle.cdf(step["alpha"], step["beta"], step["low"])) == approx(
            0.025, abs=1e-9
        )


def test_a_beta_answers_as_scipy_does_for_numbers_and_arrays():
    ours, points = Beta(28, 16), np.array([[-1, 0, 1e-5, 0.3], [0.5, 0.7, 1, 2]])
    theirs = ours.to_scipy()
    for name in ("pdf", "cdf", "sf"):
        assert getattr(ours, name)(points) == approx(
            getattr(theirs, name)(points), rel=1e-12, abs=0
        )
        assert type(getattr(ours, name)(0.5)) is float
    assert ours.quantile(points.clip(0, 1)) == approx(theirs.ppf(points.clip(0, 1)))
    assert (ours.low, ours.high) == approx(theirs.interval(0.95))
    assert ours.sample(20_000, seed=1).mean() == approx(28 / 44, abs=0.003)
    assert Beta(2, 1e12).sf(1e-11) == approx(float(1 - oracle.cdf(2, 1e12, 1e-11)), rel=1e-10)
    assert Lot.from_counts([1, 0, 1], prior=theirs).posterior == Beta(30, 17)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: Beta(28, 16).after(14, 6),
        lambda: Beta(28, 16).after(-1, 6),
        lambda: Beta(28, 16).after(1.5, 6),
        lambda: Beta(28, 16).quantile([0.5, 2]),
        lambda: Beta(28, 16).cdf(None),
        lambda: Lot.from_counts(prior=stats.norm(2, 2)),
        lambda: Lot.from_counts(prior=stats.beta(2, 2, scale=2)),
    ],
)
def test_a_beta_refuses_nonsense(misuse):
    with pytest.raises(InputError):
        misuse()


def test_the_bayes_factor_is_the_change_in_the_odds():
    after, before = (oracle.cdf(a, b, 0.6) for a, b in ((28, 16), (2, 2)))
    odds = Lot.from_counts("26/40", below=0.6).show().target
    assert odds.bayes_factor == approx(float(after / (1 - after) * (1 - before) / before))
    assert "below 1e-300" in str(Lot.from_counts("1/100000", above=0.5).show())
