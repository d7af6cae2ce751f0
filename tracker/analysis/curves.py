"""The points that a picture needs."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tracker.analysis.replay import Route
from tracker.model.beta import log_density, quantile
from tracker.model.table import Array, Table


def spaced(size: int, most: int) -> Array:
    """Up to `most` evenly spaced places, the first and last among them."""
    return np.unique(np.linspace(0, size - 1, min(size, most)).round().astype(np.int64))


def thinned(path: Array, most: int) -> Array:
    """About `most` places on a path, keeping its ends and the extremes of every stretch."""
    if len(path) <= most:
        return np.arange(len(path))
    # A running mean moves most at the start, so the stretches are short there as well as even.
    early = np.geomspace(1, len(path) - 1, most // 8).astype(np.int64)
    edges = np.union1d(spaced(len(path), most // 3), early)
    stretches = [(start, path[start:end]) for start, end in pairwise(edges)]
    extremes = [start + pick(part) for start, part in stretches for pick in (np.argmin, np.argmax)]
    return np.unique([0, *extremes, len(path) - 1])


def stops(routes: Sequence[Route], most: int) -> Array:
    """About `most` numbers of trials at which to stop the routes, with every dip and peak."""
    ends = np.unique(np.concatenate([r.seen[thinned(r.steps["mean"], 600)] for r in routes]))
    turns = [r.seen[pick(r.steps["mean"])] for r in routes for pick in (np.argmin, np.argmax)]
    return np.union1d(ends[spaced(len(ends), most)], turns)


def steps_at(route: Route, trials: Array) -> Table:
    """The last step that is complete by each number of trials, with the counts up to it."""
    so_far = {"successes": np.cumsum(route.steps["successes"]), "trials": route.seen}
    return route.steps.with_columns(**so_far).take(np.searchsorted(route.seen, trials, "right") - 1)


def densities(alpha: Array, beta: Array, points: int) -> tuple[Array, Array]:
    """For each Beta, a row of rates across its bulk, and a row of its density there."""
    low, high = quantile(alpha, beta, 1e-4), quantile(alpha, beta, 1 - 1e-4)
    margin = np.maximum((high - low) * 1e-3, 1e-15)  # a J or a U is infinite at its very ends
    rates = np.linspace(low.clip(margin, 1 - margin), high.clip(margin, 1 - margin), points, axis=1)
    return rates, np.exp(log_density(alpha[:, None], beta[:, None], rates))


def binned(pmf: Array, most: int) -> Table:
    """The bulk of a forecast in at `most` bars, each with the mean probability of its counts."""
    bulk = np.flatnonzero(pmf >= pmf.max() * 1e-4) if len(pmf) > most else np.arange(len(pmf))
    first, last = bulk[0], bulk[-1] + 1
    starts = np.arange(first, last, -((first - last) // most))
    ends = np.append(starts[1:], last)
    return Table(
        first=starts, last=ends - 1, chance=np.add.reduceat(pmf[:last], starts) / (ends - starts)
    )
