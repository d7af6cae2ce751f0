"""Is a lot good enough, and until when? One rule, for one lot or a hundred thousand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tracker.analysis.estimate.fit import CHANGES_WITH_TIME, Fit
from tracker.analysis.estimate.mixture import Mixture
from tracker.analysis.replicates import out_of_tolerance
from tracker.model.table import Array, objects
from tracker.model.terms import Target, verdict_chances

MARK_SHARE = 0.85  # with no target, seed banks act when a lot falls to this share of its first test
LONGEST_WAIT = 10  # years, within which they retest in any case

# Why a verdict is not the one that its probability alone would give.
AGED, PRIOR_ALONE, OUT_OF_TOLERANCE = "aged", "prior alone", "out of tolerance"


class Targets(NamedTuple):
    """A target for each lot. The rate is NaN where there is none."""

    rate: Array
    is_above: Array

    @classmethod
    def of(cls, targets: Sequence[Target | None]) -> "Targets":
        rates = np.array([each.rate if each else np.nan for each in targets])
        return cls(rates, np.array([not each or each.side == "above" for each in targets], bool))

    def or_marks(self, first_rates: Array) -> "Targets":
        """With the seed banks' mark for each lot that has no target."""
        marks = MARK_SHARE * np.where(first_rates > 0, first_rates, 1)
        return self._replace(rate=np.where(np.isnan(self.rate), marks, self.rate))

    def chance(self, rates: Mixture) -> Array:
        above, below = rates.only(self.is_above), rates.only(~self.is_above)
        chances: Array = above.sf(self.rate) + below.cdf(self.rate)
        return chances

    def margin(self, rates: Array) -> Array:
        """How far each rate lies on the good side."""
        margins: Array = np.where(self.is_above, rates - self.rate, self.rate - rates)
        return margins


class Leaning(NamedTuple):
    """For each lot, the probability of meeting its target on one day, and what follows from it."""

    chance: Array
    accepts: Array
    rejects: Array
    by_prior_alone: Array  # the probability would settle it, but against the observed rate

    @classmethod
    def of(cls, chance: Array, confidence: float, *observed_margins: Array) -> "Leaning":
        accepts, rejects = verdict_chances(chance, confidence)
        margins = np.array(observed_margins)
        unseen = accepts & (margins < 0).all(axis=0) | rejects & (margins > 0).all(axis=0)
        return cls(chance, accepts & ~unseen, rejects & ~unseen, unseen)


class Verdicts(NamedTuple):
    verdict: Array
    probability: Array
    reason: Array


@dataclass(frozen=True)
class Judge:
    """Holds some lots to their targets."""

    fit: Fit
    targets: Targets
    confidence: float

    def leaning(self, days: Array, wanted: Array | bool = True) -> Leaning:
        """It says nothing of lots that are not `wanted`, and spends no time on them."""
        chance = self.targets.chance(self.fit.on(days, wanted))
        return Leaning.of(chance, self.confidence, *self._observed_margins)

    @cached_property
    def _observed_margins(self) -> tuple[Array, Array]:
        """The observed rate is that of all the batches; if it changes, the newest test's too."""
        tests = self.fit.record.tests
        changes = self.fit.basis(tests.newest.date) == CHANGES_WITH_TIME
        lately = np.where(changes, tests.newest.rate, tests.total.rate)
        return self.targets.margin(tests.total.rate), self.targets.margin(lately)

    @cached_property
    def _out_of_tolerance(self) -> Array:
        fails: Array = out_of_tolerance(self.fit.record) & self.fit.is_seed
        return fails

    @cached_property
    def _accepted_when_tested(self) -> Array:
        newest = self.fit.record.tests.newest.date
        is_dated = ~np.isnat(newest)
        accepted: Array = self.leaning(newest, is_dated).accepts & is_dated
        return accepted & ~self._out_of_tolerance

    def verdicts(self, days: Array) -> Verdicts:
        now = self.leaning(days)
        rules = [  # the first that holds gives the verdict and the reason
            (self.fit.record.tests.total.trials == 0, "untested", None),
            (self._out_of_tolerance & ~now.rejects, "retest", OUT_OF_TOLERANCE),
            (now.accepts, "accept", None),
            (self._accepted_when_tested, "retest", AGED),
            (now.rejects, "reject", None),
            (now.by_prior_alone, "undecided", PRIOR_ALONE),
            (np.True_, "undecided", None),
        ]
        holds, verdicts, reasons = zip(*rules, strict=True)
        rule = np.select(holds, range(len(rules)))
        return Verdicts(objects(verdicts)[rule], now.chance, objects(reasons)[rule])

    def due(self) -> Array:
        """The first day on which each lot is not accepted."""
        newest = self.fit.record.tests.newest.date
        latest = np.where(self._accepted_when_tested, years_after(newest, LONGEST_WAIT), newest)
        return first_day(lambda days, lots: ~self.leaning(days, lots).accepts, newest, latest)


def years_after(days: Array, years: int) -> Array:
    months = days.astype("M8[M]")
    later: Array = (months + np.timedelta64(12 * years, "M")).astype("M8[D]") + (days - months)
    return later


def first_day(has_come: Callable[[Array, Array], Array], after: Array, latest: Array) -> Array:
    """For each lot, the first day past `after` on which something has come about, or `latest`.

    `has_come` is given a day for each lot, and marks for the lots whose answer is still wanted.
    """
    one_day = np.timedelta64(1, "D")
    days = latest - one_day  # tried first, since for many lots it never comes
    while (wanted := latest - after > one_day).any():
        come = has_come(days, wanted)
        after, latest = np.where(wanted & ~come, days, after), np.where(wanted & come, days, latest)
        days = after + (latest - after) // 2
    return latest
