"""Arithmetic on a day for each of some lots."""

from collections.abc import Callable
from itertools import count

import numpy as np

from tracker.model.table import Array

_ONE_DAY = np.timedelta64(1, "D")
_MOST_GUESSES = 8  # then it only halves, since a share that drops in one step misleads a guess


def years_after(days: Array, years: int) -> Array:
    months = days.astype("M8[M]")
    later: Array = (months + np.timedelta64(12 * years, "M")).astype("M8[D]") + (days - months)
    return later


def first_day_under(
    level: float, share_on: Callable[[Array, Array], Array], start: Array, latest: Array
) -> Array:
    """For each lot, the first day past `start` on which a falling share is under that level.

    It is `latest` if there is none before then. `share_on` is given a day for each lot, and marks
    for the lots whose answer is still wanted. Each guess follows the line through the last two.
    """
    over, under = np.zeros(len(start)), np.nan_to_num((latest - start) / _ONE_DAY)
    tried = under - 1  # first, since for many lots it never comes
    tried_before = share_before = np.full(len(start), np.nan)
    for guesses in count():
        if not (wanted := under - over > 1).any():
            break
        share = share_on(start + tried.astype(int), wanted)
        over = np.where(wanted & (share >= level), tried, over)
        under = np.where(wanted & (share < level), tried, under)
        with np.errstate(all="ignore"):
            guess = tried + (level - share) * (tried - tried_before) / (share - share_before)
        is_useful = (over <= guess) & (guess <= under) & (guesses < _MOST_GUESSES)
        tried_before, share_before = tried, share
        tried = np.where(is_useful, guess, (over + under) / 2).round().clip(over + 1, under - 1)
    days: Array = start + under.astype(int)
    return days
