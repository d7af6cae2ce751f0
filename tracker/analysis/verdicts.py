"""Is a lot good enough, and until when? One rule, for one lot or a hundred thousand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tracker.analysis.days import first_day_under, years_after
from tracker.analysis.estimate.fit import CHANGES_WITH_TIME, Fit
from tracker.analysis.estimate.mixture import Mixture
from tracker.analysis.replicates import out_of_tolerance
from tracker.model.table import Array, is_present, objects
from tracker.model.terms import Target, least_to_accept, verdict_chances

MARK_SHARE = 0.85  # with no target, seed banks act when a lot falls to this share of its first test
LONGEST_WAIT = 10  # years, within which they retest in any case
POOR = 0.5  # with no target, seed that is surely under this is poor, whatever its mark

# Why a verdict is not the one that its probability alone would give.
AGED, PRIOR_ALONE, OUT_OF_TOLERANCE = "aged", "prior alone", "out of tolerance"
REJECTED_WHEN_TESTED = "rejected when tested"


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
        return self._replace(rate=np.where(is_present(self.rate), self.rate, marks))

    def chance(self, rates: Mixture) -> Array:
        above, below = rates.only(self.is_above), rates.only(~self.is_above)
        chances: Array = above.sf(self.rate) + below.cdf(self.rate)
        return chances

    def margin(self, rates: Array) -> Array:
        """How far each rate lies on the good side."""
        margins: Array = np.where(self.is_above, rates - self.rate, self.rate - rates)
        return margins


def is_plainly_poor(newest_rate: Array, high: Array | float) -> Array:
    """The mark cannot tell, since it is set by the first test, however bad that was."""
    poor: Array = np.maximum(newest_rate, high) < POOR
    return poor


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
        fit = self.fit
        fails: Array = out_of_tolerance(fit.record.newest_batches, fit.lots) & fit.is_seed
        return fails

    @cached_property
    def _when_tested(self) -> Leaning:
        """On the day of the newest test. A lot with no dates is neither accepted nor rejected."""
        newest = self.fit.record.tests.newest.date
        is_dated = is_present(newest)
        then = self.leaning(newest, is_dated)
        accepts = then.accepts & is_dated & ~self._out_of_tolerance
        return then._replace(accepts=accepts, rejects=then.rejects & is_dated)

    def verdicts(self, days: Array) -> Verdicts:
        now, then = self.leaning(days), self._when_tested
        # Time widens the estimate at both ends, but it only ever lowers the rate.
        stays_rejected = then.rejects & self.targets.is_above
        rules = [  # the first that holds gives the verdict and the reason
            (self.fit.record.tests.total.trials == 0, "untested", None),
            (self._out_of_tolerance & ~(now.rejects | stays_rejected), "retest", OUT_OF_TOLERANCE),
            (now.accepts, "accept", None),
            (then.accepts, "retest", AGED),
            (now.rejects, "reject", None),
            (stays_rejected, "reject", REJECTED_WHEN_TESTED),
            (now.by_prior_alone, "undecided", PRIOR_ALONE),
            (np.True_, "undecided", None),
        ]
        holds, verdicts, reasons = zip(*rules, strict=True)
        rule = np.select(holds, range(len(rules)))
        return Verdicts(objects(verdicts)[rule], now.chance, objects(reasons)[rule])

    def due(self) -> Array:
        """The first day on which each lot is not accepted."""
        newest = self.fit.record.tests.newest.date
        latest = np.where(self._when_tested.accepts, years_after(newest, LONGEST_WAIT), newest)
        least = least_to_accept(self.confidence)
        return first_day_under(least, lambda *asked: self.leaning(*asked).chance, newest, latest)
