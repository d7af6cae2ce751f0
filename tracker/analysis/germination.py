"""Germination curves, and the days that sum them up.

A curve is a run of steps. In each, the running `total` rises by `new` seeds, along a straight line
from day `start` to `day`. A step's `curve` is the number of its tray, or of its lot.
"""

import numpy as np
from scipy.special import ndtri, stdtrit

from tracker.model.groups import Groups, previous
from tracker.model.table import Array, Table


def steps_of(looks: Table) -> Table:
    """Each curve begins with no seeds at sowing."""
    is_first = Groups(looks["curve"]).is_first
    return looks.with_columns(
        start=np.where(is_first, 0, previous(looks["day"])),
        new=looks["total"] - np.where(is_first, 0, previous(looks["total"])),
    )


def added_up(steps: Table, lot: Array) -> Table:
    """Each lot's curve: the sum of its trays' lines, on every day that one of them was counted."""
    span = steps["day"] - steps["start"]  # 0 for a look on the day of sowing
    slope = steps["new"] / np.where(span > 0, span, np.inf)
    bends = Table.joined(
        Table(curve=lot, day=steps["start"], slope=slope, jump=steps["new"] * (span == 0)),
        Table(curve=lot, day=steps["day"], slope=-slope, jump=np.zeros(len(steps))),
    ).sorted_by("curve", "day")
    lots, elapsed = Groups(bends["curve"]), bends["day"] - previous(bends["day"])
    gained = previous(np.cumsum(bends["slope"])) * elapsed * ~lots.is_first + bends["jump"]
    so_far = np.cumsum(gained)
    total = so_far - lots.spread((so_far - gained)[lots.is_first])
    # Rounded, so that a curve which rests at exactly half is seen to have reached it.
    curves = bends.only("curve", "day").with_columns(total=total.round(6) + 0.0)
    return steps_of(curves.take(Groups(bends["curve"], bends["day"]).is_last))


def day_of_share(steps: Table, share: Array) -> Array:
    """When each curve first reaches this share of its last total. NaN if it never rises."""
    curve, size = steps["curve"], len(share)
    wanted = (share * np.bincount(curve, steps["new"], size))[curve]
    reaching = steps.with_columns(over=steps["total"] - wanted)
    reaching = reaching.take((steps["new"] > 0) & (reaching["over"] > -1e-7))
    step = reaching.take(Groups(reaching["curve"]).is_first)
    days = np.full(size, np.nan)
    days[step["curve"]] = step["day"] - step["over"] / step["new"] * (step["day"] - step["start"])
    return days


def mean_of(values: Array, steps: Table, curve: Array, size: int) -> Array:
    """The mean in each tray or lot, where every seed has its step's value."""
    seeds = np.bincount(curve, steps["new"], size)
    with np.errstate(invalid="ignore"):
        return np.bincount(curve, values * steps["new"], size) / seeds


def share_done_by(day: Array, steps: Table) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        share = (day - steps["start"]) / (steps["day"] - steps["start"])
    done: Array = np.nan_to_num(share, nan=1).clip(0, 1)
    return done


def margin_of_mean(values: Array, steps: Table, lot: Array, size: int, level: float) -> Array:
    """Half the width of the interval for each lot's mean, with its trays as the replicates.

    Trays that agree by luck do not make it narrower than the spread of single seeds allows. It is
    NaN where seeds came up in fewer than two trays, or show no spread at all.
    """
    trays, new = Groups(steps["curve"]), steps["new"]
    lot_of_tray, seeds = lot[trays.is_first], np.bincount(lot, new, size)
    replicates = np.bincount(lot_of_tray, trays.sum(new) > 0, size)
    off = values - mean_of(values, steps, lot, size)[lot]
    tray_off, tray_share = np.bincount(trays.number, off * new), trays.sum(new)
    with np.errstate(divide="ignore", invalid="ignore"):
        # A large tray draws the mean to itself, and so is further off than it seems.
        squares = tray_off**2 / (1 - tray_share / seeds[lot_of_tray])
        of_trays = np.sqrt(np.bincount(lot_of_tray, squares, size)) / seeds
        of_seeds = np.sqrt(np.bincount(lot, off**2 * new, size) / (seeds - 1) / seeds)
        tail = (1 + level) / 2
        margin = np.maximum(stdtrit(replicates - 1, tail) * of_trays, ndtri(tail) * of_seeds)
    return np.where((replicates > 1) & (of_seeds > 1e-12), margin, np.nan)
