"""A lot's rate against the calendar."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import special

from tracker.analysis.curves import spaced
from tracker.analysis.days import first_day_under, years_after
from tracker.analysis.decision import judge_of
from tracker.analysis.estimate.fit import Fit
from tracker.analysis.estimate.mixture import Mixture
from tracker.analysis.estimate.one_lot import Estimate
from tracker.analysis.estimate.record import Record
from tracker.analysis.evidence import Evidence
from tracker.analysis.verdicts import LONGEST_WAIT
from tracker.model.table import Array, Table, is_present
from tracker.result import Result

_MOST_PAST_POINTS, _POINTS_AHEAD = 24, 30
_MOST_BATCHES_REFOLDED = 4_000_000
_FURTHEST = 500  # years; a rate that is still over a half by then is taken to stay so
_AS_GOOD_AS_DEAD = 0.02


@dataclass(frozen=True)
class HalfOn:
    """When the mean passes 50%, and when each end of the interval does. `high` may never."""

    date: dt.date
    low: dt.date
    high: dt.date | None


@dataclass(frozen=True)
class Trend(Result):
    rows_field = "points"

    points: Table  # on the days of tests, from the tests up to then; and on some days after
    half_on: HalfOn | None
    due: dt.date | None
    estimate: Estimate
    last_test: dt.date | None
    mark: float  # the target's rate, or else the seed banks' mark
    tests: Table
    evidence: Evidence = field(repr=False)


def trend(evidence: Evidence, confidence: float) -> Trend:
    judge, found = judge_of(evidence, confidence), evidence.record.tests
    tests = Table(date=found.date, successes=found.successes, trials=found.trials)
    tests, due = tests.take(is_present(found.date)), judge.due().item()
    past = _past(evidence, tests["date"])
    ahead = _ahead(evidence, due) if past else []
    rows = [{"date": at.on, "mean": at.mean, "low": at.low, "high": at.high} for at in past + ahead]
    return Trend(
        points=Table.of(rows, ("date", "mean", "low", "high")),
        half_on=_half_on(evidence, past) if past else None,
        due=due,
        estimate=evidence.estimate,
        last_test=evidence.newest.date,
        mark=judge.targets.rate.item(),
        tests=tests,
        evidence=evidence,
    )


def _past(evidence: Evidence, dates: Array) -> list[Estimate]:
    batches, scope, estimates = evidence.record.batches, evidence.scope, []
    most = np.clip(_MOST_BATCHES_REFOLDED // (len(batches) + 1), 2, _MOST_PAST_POINTS)
    for date in dates[spaced(len(dates), most)]:
        fit = Fit(
            Record(batches.take(~(batches["date"] > date)), 1), [evidence.terms], scope.pooled
        )
        estimates.append(Estimate.of(fit, date.item(), scope.level))
    return estimates


def _ahead(evidence: Evidence, due: dt.date) -> list[Estimate]:
    """To ten years after the day asked about; but not far past it for a lot that is dead."""
    fit, newest, today = evidence.fit, evidence.record.tests.newest.date, evidence.days
    horizon = years_after(today, LONGEST_WAIT)
    if fit.ages.all():
        horizon = first_day_under(
            _AS_GOOD_AS_DEAD, lambda day, _: fit.on(day).mean, newest, horizon
        )
    length = (np.maximum(horizon, today) - newest).astype(int).item()
    shares = np.linspace(0, 1, _POINTS_AHEAD + 1) ** 1.5  # closer together where it bends most
    days = np.union1d(newest + (length * shares).astype(int), [*today, np.datetime64(due)])
    return [Estimate.of(fit, day, evidence.scope.level) for day in days[days > newest].tolist()]


def _half_on(evidence: Evidence, past: list[Estimate]) -> HalfOn | None:
    fit, newest = evidence.fit, evidence.record.tests.newest.date
    half, tail = np.array([0.5]), (1 - evidence.scope.level) / 2
    furthest = years_after(newest, _FURTHEST)

    def passes(
        rates: list[float], level: float, share: Callable[[Mixture], Array]
    ) -> dt.date | None:
        if rates[-1] < 0.5:
            return _passed([each.on for each in past], rates)
        day = first_day_under(level, lambda days, _: share(fit.on(days)), newest, furthest)
        return day.item() if day < furthest else None

    date = passes([each.mean for each in past], 0.5, lambda rate: rate.mean)
    if date is None:
        return None
    low = passes([each.low for each in past], 1 - tail, lambda rate: rate.sf(half))
    high = passes([each.high for each in past], tail, lambda rate: rate.sf(half))
    return HalfOn(date, min(low or past[0].on, date), high and max(high, date))


def _passed(dates: list[dt.date], rates: list[float]) -> dt.date | None:
    """When a rate that ends under a half last fell past it, by a straight line in log-odds."""
    over = [place for place, rate in enumerate(rates) if rate >= 0.5]
    if not over:
        return None
    before, after = over[-1], over[-1] + 1
    above, below = special.logit(np.clip([rates[before], rates[after]], 1e-6, 1 - 1e-6))
    share = float(above / (above - below))
    return dates[before] + dt.timedelta(round((dates[after] - dates[before]).days * share))
