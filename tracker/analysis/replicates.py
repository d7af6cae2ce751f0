"""How far a test's replicates may differ, under the US Federal Seed Act (7 CFR 201.55)."""

import math
from functools import cache

import numpy as np
from scipy import special

from tracker.model.beta import crossing
from tracker.model.groups import sums
from tracker.model.table import Array, Table

# For 4 and for 2 replicates of 100 seeds: the lowest mean that gets each range, and that range.
# Each row ends with the mean from which there is no figure.
_TABLES = {
    4: {51: 20, 56: 19, 67: 18, 73: 17, 78: 16, 81: 15, 84: 14, 87: 13, 89: 12, 91: 11, 93: 10,
        95: 9, 96: 8, 97: 7, 98: 6, 99: 5, 100: math.nan},
    2: {51: 16, 55: 15, 69: 14, 76: 13, 81: 12, 84: 11, 88: 10, 90: 9, 93: 8, 95: 7, 96: 6,
        98: math.nan},
}  # fmt: skip
TABLED_REPLICATES, TABLED_SEEDS = tuple(_TABLES), 100


def whole_percent(successes: Array | int, trials: Array | int) -> Array:
    """Halves are rounded up."""
    successes, trials = np.asarray(successes, np.int64), np.asarray(trials, np.int64)
    return np.asarray((200 * successes + trials) // np.maximum(2 * trials, 1))


def tabled_range(replicates: int, mean: Array) -> Array:
    """The range allowed at each mean, in whole percents. NaN where the table has no figure."""
    lowest_means, ranges = zip(*_TABLES[replicates].items(), strict=True)
    row = np.searchsorted(lowest_means, np.maximum(mean, 101 - mean), "right") - 1
    allowed: Array = np.array(ranges)[row]
    return allowed


def computed_range(replicates: int, seeds: float, mean: int) -> float:
    """For layouts that have no table: the formula that gives the table's figures."""
    if not 1 < mean < 100:
        return math.nan
    sd = math.sqrt((mean - 0.5) * (100.5 - mean) / seeds)
    return math.floor(_range_of_normals(replicates) * sd + 0.2)


@cache
def _range_of_normals(number: int) -> float:
    """The range that so many standard normals exceed 2.5% of the time, to two decimals."""
    lowest, step = np.linspace(-9, 9, 1801, retstep=True)
    density = np.exp(-(lowest**2) / 2) / math.sqrt(2 * math.pi)

    def holds_enough(width: float) -> bool:
        others_inside = (special.ndtr(lowest + width) - special.ndtr(lowest)) ** (number - 1)
        return bool(number * (density * others_inside).sum() * step >= 0.975)

    return round(crossing(holds_enough, 0, 20), 2)


def out_of_tolerance(test: Table, lots: int) -> Array:
    """For each lot, whether its batches in `test` are 2 or 4 x 100 and fail the table.

    The layout is that which was `sown`, even where the terms take some seeds out of the trials.
    """
    lot, percents = test["lot"], whole_percent(test["successes"], test["trials"])
    highest, lowest = np.zeros(lots, np.int64), np.full(lots, 100)
    np.maximum.at(highest, lot, percents)
    np.minimum.at(lowest, lot, percents)
    mean = whole_percent(sums(test["successes"], lot, lots), sums(test["trials"], lot, lots))
    all_hundreds = sums(test["sown"] != TABLED_SEEDS, lot, lots) == 0
    fails = np.zeros(lots, bool)
    for replicates in TABLED_REPLICATES:
        has_layout = all_hundreds & (np.bincount(lot, minlength=lots) == replicates)
        fails |= has_layout & (highest - lowest > tabled_range(replicates, mean))
    return fails
