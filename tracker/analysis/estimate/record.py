"""What some lots' batches say, whatever the priors: all the work that grows with their number."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from tracker.analysis.estimate import luck
from tracker.analysis.estimate.agreement import FALL_ALARMS, agreement
from tracker.analysis.estimate.tests import Tests, in_years
from tracker.model.groups import Groups, previous
from tracker.model.table import Array, Table

_TESTS_KEPT_APART = 12  # older ones are taken together, in stretches that grow with age
_STRETCH_GROWTH = 1.25
# For so many tests: the p-value at which a fall is plain, and the suspicion that it then raises.
_IF_SEVERAL, _IF_TWO = (0.01, 1), (1e-5, 0.3)


class Steps(NamedTuple):
    """The steps of the filter, by lot and date: a test, or a stretch of old ones."""

    by_lot: Groups
    years: Array  # since the step before
    worth: luck.Worth  # a row for each level of luck


class Record:
    """`batches` has the columns lot, successes, trials and date. The lots are numbered from 0."""

    def __init__(self, batches: Table, lots: int) -> None:
        self.batches, self.lots = batches.sorted_by("lot", "date"), lots
        self.tests = Tests.of(self.batches, lots)
        self.agreement = agreement(self.batches, self.tests)

    @property
    def newest_batches(self) -> Table:
        """Those of each lot's newest test."""
        return self.batches.take(self.tests.by_lot.is_last[self.tests.of_batch])

    @cached_property
    def years_tested(self) -> Array:
        """From each lot's first dated test to its newest."""
        return in_years(self.tests.newest.date - self.tests.total.date)

    @cached_property
    def suspicion(self) -> Array:
        """From 0 to 1: how far the tests suggest a quick fall.

        Over a few weeks unlike trays are more often luck than a dying lot, so there the fall
        must be plain.
        """
        found, seasons = self.agreement, self.years_tested / luck.A_SEASON
        plain, most = np.where(self.tests.per_lot[:, None] > 2, _IF_SEVERAL, _IF_TWO).T
        plainness = most * (plain / np.maximum(found.fall, plain)) ** 2
        if_falling = np.maximum(np.minimum(seasons, 1) ** 2, plainness) * (found.fall < FALL_ALARMS)
        suspicion: Array = np.maximum(found.differ & (seasons > 1), if_falling)
        return suspicion

    @cached_property
    def levels_of_luck(self) -> tuple[Array, Array]:
        return luck.levels_of_luck(self.agreement, self.tests, self.years_tested)

    @cached_property
    def steps(self) -> Steps:
        tests = self.tests
        so_far = tests.by_lot.running_sum(np.ones(len(tests.lot), np.int64))
        newer = tests.per_lot[tests.lot] - so_far
        age = np.emath.logn(_STRETCH_GROWTH, np.maximum(newer / _TESTS_KEPT_APART, 1))
        stretches = Groups(tests.lot, np.minimum(newer, _TESTS_KEPT_APART), age.astype(int))
        lot, trials = tests.lot[stretches.is_first], stretches.sum(tests.trials)
        when = np.bincount(stretches.number, tests.years_since_first * tests.trials) / trials
        by_lot = Groups(lot)
        years = np.where(by_lot.is_first, 0, when - previous(when))

        step, successes, sown, alike = _tally(stretches.number[tests.of_batch], self.batches)
        rate = luck.rough_rate(stretches.sum(tests.successes), trials)[step]
        in_test = np.bincount(step, alike)[step]
        trays = (
            luck.worth(successes, sown, at[lot[step]], rate, in_test)
            for at in self.levels_of_luck[0]
        )
        summed = [[np.bincount(step, alike * column) for column in each] for each in trays]
        return Steps(by_lot, years, luck.Worth(*np.stack(summed, axis=1)))


def _tally(step: Array, batches: Table) -> tuple[Array, Array, Array, Array]:
    """Each distinct step and count, with how many batches have it.

    That spares work on long records, and leaves no trace of the order logged.
    """
    counts = batches.only("successes", "trials").with_columns(step=step)
    counts = counts.sorted_by("step", "successes", "trials")
    alike = Groups(*counts.columns.values())
    each = counts.take(alike.is_first)
    return each["step"], each["successes"].astype(float), each["trials"].astype(float), alike.sizes
