"""The estimate: against a slow oracle, in simulation, and out to the limits."""

import datetime as dt

import calibration
import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mpmath import mp
from pytest import approx
from scipy import special
from support import ago, dated_lot, said

from tracker import Beta, Lot
from tracker.analysis.days import first_day_under
from tracker.analysis.estimate import ageing, luck
from tracker.analysis.estimate.fit import Fit
from tracker.analysis.estimate.record import Record
from tracker.model.table import Table
from tracker.model.terms import DEFAULT

DYING = [(16, "25/25"), (12, "39/41"), (8, "26/42"), (4, "7/42"), (0, "0/42")]
TODAY = np.array([dt.date.today()], "M8[D]")


def fit_of(rows, **terms):
    """Of one lot, from rows of the days ago (or None), successes and trials."""
    days, successes, trials = zip(*rows, strict=True)
    dates = np.array([None if each is None else TODAY[0] - each for each in days], "M8[D]")
    lot = np.zeros(len(rows), int)
    batches = Table(lot=lot, successes=np.array(successes), trials=np.array(trials), date=dates)
    return Fit(Record(batches, 1), [DEFAULT.changed(terms)])


def summary(fit, days_ahead=0):
    rates = fit.on(TODAY + days_ahead)
    return [each.item() for each in (rates.mean, *rates.interval(0.95))]


@pytest.mark.parametrize(
    "tests, ahead, mean_within, ends_within",
    [
        ([(0, [(18, 20), (10, 20)])], 0, 0.01, 0.015),
        ([(0, [(10, 100), (45, 100), (20, 100)])], 0, 0.005, 0.02),
        ([(0, [(900, 1000), (3, 10), (4, 10), (2, 10)])], 0, 0.02, 0.03),
        ([(0, [(46, 50)])], 8, 0.01, 0.05),
        ([(10, [(92, 100), (90, 100), (91, 100), (93, 100)]), (0, [(40, 50)])], 0, 0.01, 0.02),
        ([(8, [(25, 25)]), (4, [(39, 41)]), (0, [(26, 42)])], 0, 0.025, 0.08),
    ],
)
def test_the_quick_arithmetic_is_close_to_the_slow(tests, ahead, mean_within, ends_within):
    fit = fit_of([(round(365.25 * years), *tray) for years, trays in tests for tray in trays])
    record, gaps = fit.record, -np.diff([years for years, _ in tests], prepend=tests[0][0])
    levels, chances = record.levels_of_luck
    paces = ageing.pace_chances(np.array(["unknown"]), record.suspicion, record.years_tested)
    rates, masses = oracle.slow_estimate(
        [(gap, trays) for gap, (_, trays) in zip(gaps, tests, strict=True)],
        (2, 2),
        dict(zip(levels[:, 0], chances[:, 0], strict=True)),
        dict(zip(ageing.PACES, paces[:, 0], strict=True)),
        ahead,
    )
    mean, *ends = summary(fit, round(365.25 * ahead))
    assert mean == approx(rates @ masses, abs=mean_within)
    exact_ends = np.interp([0.025, 0.975], masses.cumsum() - masses / 2, rates)
    assert ends == approx(exact_ends, abs=ends_within)


@given(st.floats(-6, 16), st.floats(-6, 16), st.integers(0, 10**9), st.integers(0, 50))
def test_stirlings_series_keeps_its_digits(log_alpha, log_beta, successes, failures):
    a, b = mp.mpf(10**log_alpha), mp.mpf(10**log_beta)
    exact = mp.log(mp.beta(a + successes, b + failures) / mp.beta(a, b))
    found = luck.log_chance(*np.array([10**log_alpha, 10**log_beta, successes, failures]))
    assert found == approx(float(exact), abs=1e-3)


@pytest.mark.parametrize("design", calibration.TRAYS[:5], ids=str)
def test_sound_lots_mostly_get_the_exact_beta(design):
    found = calibration.trays(*design, lots=400)
    assert found["exact"] > 0.8 and found["width"] < 1.25 and found["holds the rate"] > 0.92


@pytest.mark.parametrize("design", calibration.TRAYS[5:], ids=str)
def test_lucky_trays_are_allowed_for(design):
    found = calibration.trays(*design, lots=400)
    assert found["the Beta would"] < 0.78 and 0.86 < found["holds the rate"] < 0.98
    assert 0.86 < found["holds the next tray"] < 0.98


@pytest.mark.parametrize("name", list(calibration.AGEING)[:3])
def test_retests_fall_inside_their_forecasts(name):
    found = calibration.retests(*calibration.AGEING[name], lots=100)
    assert 0.89 < found["holds the next test"] < 0.99 and found["holds the rate"] > 0.85


@pytest.mark.parametrize("name", list(calibration.SCHEDULES))
def test_once_it_has_left_the_exact_beta_a_dying_lot_is_seldom_missed(name):
    found = calibration.scheduled(*calibration.SCHEDULES[name], lots=150)
    missed = 1 - found["holds the next test"] - found["misses by the exact Beta"]
    assert 0.01 < missed < (0.1 if "plateau" in name else 0.06)


def test_a_steady_fall_is_evidence_where_the_same_rise_is_not():
    counts = [(45, 50), (44, 50), (42, 50), (40, 50)]
    falling, rising = (
        fit_of([(30 - 10 * place, *count) for place, count in enumerate(each)]).record.agreement
        for each in (counts, counts[::-1])
    )
    # The trend statistic is the root of the number of seeds times their correlation with the day.
    days = np.arange(4).repeat(50)
    came_up = np.concatenate([np.arange(50) < successes for successes, _ in counts])
    assert falling.fall == approx(special.ndtr(np.sqrt(200) * np.corrcoef(days, came_up)[0, 1]))
    assert (falling.kind.item(), rising.kind.item()) == ("drift", None)


def test_two_trays_a_week_apart_are_not_taken_for_a_dying_lot():
    mean, low, _ = summary(fit_of([(256, 45, 50), (250, 40, 50)]))
    assert mean > 0.75 and low > 0.4


@given(st.floats(0.01, 0.99), st.integers(0, 4000), st.floats(0, 1))
def test_the_first_day_under_a_level_is_that_of_a_plain_search(level, step_on, step):
    shares = np.exp(-((np.arange(3654) / 1500) ** 2)) * np.where(np.arange(3654) < step_on, 1, step)
    found = first_day_under(
        level, lambda days, _: shares[(days - TODAY).astype(int)], TODAY, TODAY + 3653
    )
    assert found == TODAY + next((day for day in range(1, 3653) if shares[day] < level), 3653)


@pytest.mark.parametrize("days, is_exact", [(366, True), (367, False)])
def test_it_is_the_exact_beta_for_a_year_and_then_leaves_it_gently(ledger, days, is_exact):
    ledger.log("oak", "96/100", on="2020-03-01")
    estimate = ledger.lot("oak", on=dt.date(2020, 3, 1) + dt.timedelta(days)).estimate
    exact = Beta(98, 6)
    assert (estimate.basis == "one rate") == is_exact == (estimate.mean == exact.mean)
    assert estimate.mean == approx(exact.mean, abs=0.02) and estimate.low > 0.75
    assert ([estimate.low, estimate.high] == approx([exact.low, exact.high])) == is_exact


@pytest.mark.parametrize(
    "tests, basis, low, high",
    [
        (DYING, "changes with time", 0, 0.06),
        ([(years / 200, counts) for years, counts in DYING], "changes with time", 0, 0.03),
        ([(6, "20/200"), (0, "99/100")], "changes with time", 0.9, 1),
        ([(0.1, "10/50 12/50"), (0, "45/50 47/50")], "changes with time", 0.83, 0.92),
        ([(0.08, "50/50"), (0, "5/50")], "changes with time", 0.1, 0.25),
        ([(0.7, "18/20"), (0.69, "10/20")], "trays differ", 0.62, 0.68),
        ([(0, "500000000/1000000000 501000000/1000000000")], "trays differ", 0.5004, 0.5006),
    ],
)
def test_it_follows_time_but_does_not_take_luck_for_it(ledger, tests, basis, low, high):
    estimate = dated_lot(ledger, "oak", tests).estimate
    assert estimate.basis == basis and low < estimate.mean < high


def test_past_the_newest_test_it_falls_and_widens_as_fast_as_its_storage():
    def years_on(storage):
        fit = fit_of([(0, 96, 100)], storage=storage)
        return np.array([summary(fit, 365 * years) for years in (0, 2, 4, 8)]).T

    means = {}
    for storage in ("room", "unknown", "cool", "frozen"):
        mean, low, high = years_on(storage)
        has_room = low[:-1] > 0.01  # an interval that reaches down to 0 can widen no further
        assert (np.diff(mean) < 0).all() and (np.diff(high - low)[has_room] > 0).all()
        means[storage] = mean[-1]
    assert list(means.values()) == sorted(means.values())
    assert means["room"] < 0.7 and means["frozen"] > 0.9
    assert years_on("none")[0] == approx(98 / 104)


def test_a_long_record_is_followed_to_its_end():
    days = np.arange(10_000)
    counts = np.random.default_rng(1).binomial(40, 0.6 + 3e-5 * days)
    mean, low, high = summary(fit_of([(day, y, 40) for day, y in enumerate(counts.tolist())]))
    assert low < 0.6 < high and high - low < 0.1 and mean == approx(0.6, abs=0.02)


sizes = st.sampled_from([1, 2, 30, 400, 10**6, 10**9])
shares = st.sampled_from([0, 1e-6, 0.1, 0.5, 0.9, 1])
days_ago = st.sampled_from([None, 0, 1, 30, 400, 5000, 300_000])
rows = st.lists(
    st.builds(lambda d, p, n: (d, round(p * n), n), days_ago, shares, sizes), min_size=1
)
priors = st.tuples(*[st.sampled_from([0.001, 0.5, 2, 1e9])] * 2)


@given(rows, priors, st.sampled_from([0, 500, 300_000]), st.randoms())
def test_at_the_limits_it_is_a_distribution_whatever_the_order(rows, prior, ahead, random):
    fit = fit_of(rows, prior=prior)
    mean, low, high = found = summary(fit, ahead)
    assert 0 <= low <= high <= 1 and 0 <= mean <= 1
    for end, mass in ((low, 0.025), (high, 0.975)):
        if 1e-15 < end < 1 - 1e-9:
            assert fit.on(TODAY + ahead).cdf(np.array([end])) == approx(mass, abs=1e-4)
    assert summary(fit_of(random.sample(rows, len(rows)), prior=prior), ahead) == found


def test_an_estimate_answers_for_numbers_and_arrays(ledger):
    estimate = dated_lot(ledger, "oak", [(5, "46/50")]).estimate
    masses = np.array([[0, 0.025], [0.975, 1]])
    assert estimate.quantile(masses) == approx(np.array([[0, estimate.low], [estimate.high, 1]]))
    assert estimate.cdf(estimate.low) == approx(0.025, abs=1e-5) == estimate.sf(estimate.high)
    draws = estimate.sample(40_000, seed=1)
    assert [draws.mean(), (draws < 0.8).mean()] == approx([estimate.mean, estimate.cdf(0.8)], 0.02)
    assert estimate.pdf(0.8) == approx((estimate.cdf(0.8001) - estimate.cdf(0.7999)) / 0.0002, 1e-4)


@pytest.mark.parametrize(
    "counts, kind",
    [
        ("14/20,12/20", None),
        ("0/9,0/50", None),
        ("0/1,49/50,98/100,2/2", None),
        ("18/20,10/20", "spread"),
        (",".join(["45/50"] * 30 + ["33/50"]), "spread"),
    ],
)
def test_evidence_of_differing_owes_nothing_to_the_prior(counts, kind):
    for prior in ("2,2", "2,2000"):
        shown = Lot.from_counts(counts, prior=prior).show()
        assert (shown.disagreement, shown.batches_disagree) == (kind, kind is not None)


def test_single_seeds_can_drift_but_cannot_spread():
    outcomes = [(day, int(day > 15 or day % 3 == 0), 1) for day in range(60)]
    assert fit_of(outcomes).record.agreement.kind.item() == "drift"
    assert fit_of([(None, y, n) for _, y, n in outcomes]).record.agreement.kind.item() is None


def test_where_the_fold_is_not_the_estimate_both_are_shown(ledger):
    lot = dated_lot(ledger, "old", DYING)
    assert lot.posterior == Beta(99, 97) and lot.show(pooled=True).estimate.mean == 99 / 196
    for result in (lot.history(), lot.show(), lot.replay(), lot.sensitivity()):
        assert "0.5051" in said(result) and f"Estimate: mean {lot.estimate.mean:.4f}" in said(
            result
        )
    assert "Estimate" not in said(Lot.from_counts("26/40").history())
    assert "0.5051" not in said(ledger.log("old", "0/1")) and "0.5051" not in said(ledger.lots())


def test_a_day_in_the_past_uses_the_tests_up_to_it(ledger):
    lot = dated_lot(ledger, "old", DYING)
    shown = lot.show(on=ago(10), last=1)
    assert (shown.successes, shown.last_test, shown.estimate.on) == (39, ago(12), ago(10))
    assert f"Only the last 1 batch up to {ago(10)}; 4 left out" in said(shown)
    assert lot.show(since=ago(8)).trials == 126


def test_the_day_of_as_of_is_the_day_asked_about(ledger):
    dated_lot(ledger, "oak", [(0, "46/50")])
    assert ledger.lot("oak", as_of=ago(-5)).estimate == ledger.lot("oak", on=ago(-5)).estimate
    assert ledger.lot("oak", as_of=2).estimate.on == ago(0)


@pytest.mark.parametrize("dates, most", [(2, 0.17), (8, 0.13), (60, 0.08)])
def test_sound_lots_counted_on_many_days_seldom_raise_an_alarm(dates, most):
    counts = np.random.default_rng(1).binomial(40, 0.8, (1500, dates))
    days = np.broadcast_to(TODAY - np.arange(dates), counts.shape)
    assert 0.03 < calibration.fitted(counts, 40, days).record.agreement.differ.mean() < most


@pytest.mark.parametrize("correlation", [0.003, 0.03, 0.4])
def test_with_many_trays_a_forecast_is_as_wide_as_they_are(correlation):
    counts = calibration.lucky_counts(
        np.random.default_rng(1), np.full(3000, 0.6), 200, correlation
    )
    forecast = Lot.from_counts([(each, 200) for each in counts.tolist()]).predict(200)
    variance = forecast.pmf @ (np.arange(201) - forecast.expected) ** 2
    assert variance == approx(counts.var(), rel=0.1)


def test_one_seed_does_not_condemn_an_old_lot(ledger):
    assert dated_lot(ledger, "oak", [(8, "46/50"), (0, "0/1")]).estimate.sf(0.8) > 0.05


def test_what_does_not_age_does_not_stray_between_tests():
    trays = [(0, 18, 20), (0, 10, 20)]
    assert summary(fit_of(trays, storage="none"), 5000) == summary(fit_of(trays, storage="none"))


@pytest.mark.parametrize("pace", [0.15, 0.6, 40])
def test_a_pace_between_those_tried_is_mostly_learned(pace):
    days = np.linspace(365.25 * 3 / pace, 0, 8).round().astype(int)
    rates = special.expit(pace * days / 365.25)  # from 95% down to 50% today
    trays = [(day, round(500 * rate), 500) for day, rate in zip(days, rates, strict=True)] * 4
    ahead = round(365.25 / pace)
    expected = special.expit(-pace * ahead / 365.25)
    mean, low, high = summary(fit_of(trays), ahead)
    assert low < expected < high and mean == approx(expected, abs=0.095)
