"""From some lots' records and terms to their rates on any day."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import special

from tracker.analysis.estimate.ageing import PACES, VISIBLE_FALL, Belief, pace_chances
from tracker.analysis.estimate.luck import NO_LUCK, Worth
from tracker.analysis.estimate.mixture import Mixture
from tracker.analysis.estimate.record import Record
from tracker.analysis.estimate.tests import in_years
from tracker.model.beta import updated
from tracker.model.table import Array, is_present, objects
from tracker.model.terms import Terms

ONE_RATE, TRAYS_DIFFER, CHANGES_WITH_TIME = "one rate", "trays differ", "changes with time"
A_YEAR = np.timedelta64(366, "D")
# Weights. After the newest test a slight hypothesis is merged, and a negligible one dropped.
_SLIGHT, _NEGLIGIBLE = 0.06, 2e-4


class Fit:
    """Wherever a method takes `days`, that is one for each lot, and not before its newest test."""

    def __init__(self, record: Record, terms: Sequence[Terms], pooled: bool = False) -> None:
        self.record, self.pooled, self.lots = record, pooled, record.lots
        priors = [each.prior.shapes for each in terms]
        self.prior = np.array([p.alpha for p in priors]), np.array([p.beta for p in priors])
        self.is_seed = np.array([each.is_seed for each in terms], bool)
        is_dated = is_present(record.tests.newest.date)
        self._storage = np.where(is_dated, objects([each.ageing for each in terms]), "none")
        self.ages: Array = self._storage != "none"

    def is_one_rate(self, days: Array) -> Array:
        is_exact: Array = self.pooled | ~(self.record.agreement.differ | self._has_aged(days))
        return is_exact

    def _has_aged(self, days: Array) -> Array:
        has_aged: Array = self.ages & (days - self.record.tests.total.date > A_YEAR)
        return has_aged

    def on(self, days: Array, wanted: Array | bool = True) -> Mixture:
        """Each wanted lot's rate on its day."""
        is_exact, tests = self.is_one_rate(days), self.record.tests
        lot = np.flatnonzero(wanted & is_exact)
        alpha, beta = updated(*self.prior, tests.total.successes, tests.total.trials)
        columns = [lot, np.ones(len(lot)), alpha[lot], beta[lot], np.full(len(lot), NO_LUCK)]
        if (is_modelled := wanted & ~is_exact).any():
            belief = self._belief.take(np.flatnonzero(is_modelled[self._belief.lot]))
            belief = belief.aged(in_years(days - tests.newest.date)[belief.lot])
            others = (belief.lot, np.exp(belief.log_weight), *belief.shapes(), belief.luck)
            columns = [np.concatenate(pair) for pair in zip(columns, others, strict=True)]
        return Mixture(self.lots, *columns)

    def basis(self, days: Array) -> Array:
        is_exact, changes = self.is_one_rate(days), self._has_aged(days)
        if not (is_exact | changes).all():
            belief = self._belief
            fall = belief.pace * self.record.years_tested[belief.lot]
            steady = np.exp(belief.log_weight) * belief.unbroken * (fall < VISIBLE_FALL)
            changes = changes | (np.bincount(belief.lot, steady, self.lots) < 0.5)
        choice = np.select([is_exact, changes], [0, 1], 2)
        bases: Array = objects([ONE_RATE, CHANGES_WITH_TIME, TRAYS_DIFFER])[choice]
        return bases

    @cached_property
    def _belief(self) -> Belief:
        """The filter: the hypotheses that the tests leave standing, at each lot's newest test."""
        by_lot, years, worth = self.record.steps
        belief, finished = self._before_any_test(), []
        step, is_last = np.flatnonzero(by_lot.is_first), by_lot.is_last
        while len(step):  # every lot takes its next step at once
            belief = belief.after(years[step], Worth(*(each[:, None, step] for each in worth)))
            if (done := is_last[step]).any():
                finished.append(_likely(belief.take(done)))
                belief, step = belief.take(~done), step[~done]
            step = step + 1
        return Belief(*map(np.concatenate, zip(*finished, strict=True)))

    def _before_any_test(self) -> Belief:
        record = self.record
        levels, luck_chances = record.levels_of_luck
        paces = pace_chances(self._storage, record.suspicion, record.years_tested)
        tried = paces.any(axis=1)
        chances = luck_chances[:, None] * paces[tried]
        belief = Belief.at_first(*self.prior, levels[:, None], PACES[tried, None], chances)
        return belief.take(record.tests.per_lot > 0)


def _likely(belief: Belief) -> Belief:
    """The hypotheses that matter, in one row, with weights that add up to 1 for each lot.

    Every later answer costs time for each, so at each pace the slight levels of luck become one.
    """
    weight = special.softmax(belief.log_weight, axis=(0, 1))
    slight = weight * (weight < _SLIGHT)
    every = Belief(*map(np.vstack, zip(belief, belief.averaged(slight), strict=True)))
    weight = np.vstack([weight - slight, slight.sum(axis=0, keepdims=True)])
    kept = weight > _NEGLIGIBLE
    weight /= weight.sum(axis=(0, 1), where=kept)
    flat = Belief(*(column[kept] for column in every))
    return flat._replace(log_weight=np.log(weight[kept]))
