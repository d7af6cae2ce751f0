"""The same counts by other routes: order first, then cut."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tracker.analysis.evidence import Evidence
from tracker.analysis.history import running_shapes
from tracker.analysis.scope import time_order
from tracker.analysis.unanswerable import NoBatches, NotEveryBatch, TooManySteps
from tracker.model import limits
from tracker.model.beta import Beta
from tracker.model.groups import lookup
from tracker.model.table import Array, Row, Table, repeated
from tracker.result import Result

EXTREMES = ("adversarial", "flattering")


@dataclass(frozen=True)
class Route:
    order: str
    group: str
    steps: Table
    lowest: float
    highest: float
    inner_order_made_up: bool

    @property
    def final(self) -> Beta:
        return Beta(float(self.steps["alpha"][-1]), float(self.steps["beta"][-1]))

    @cached_property
    def seen(self) -> Array:
        return np.cumsum(self.steps["trials"])


@dataclass(frozen=True)
class Replay(Result):
    routes: list[Route]
    same_final: bool
    final: Row
    seed: int | None
    batches_disagree: bool
    evidence: Evidence = field(repr=False)

    @property
    def rows(self) -> Table:
        return Table.joined(
            *(
                Table(
                    route=np.full(size := len(route.steps), number),
                    order=repeated(route.order, size),
                    group=repeated(route.group, size),
                    step=np.arange(size),
                    **route.steps.columns,
                )
                for number, route in enumerate(self.routes, 1)
            )
        )


def replay(
    evidence: Evidence, orders: Sequence[str], groups: Sequence[str], seed: int | None
) -> Replay:
    if not len(evidence.batches):
        raise NoBatches()
    seed = random.randrange(10_000) if seed is None else seed
    if orders or groups:
        wanted = [
            (place, order, group)
            for place, order in enumerate(orders or ["logged"])
            for group in groups or ["seeds" if order in EXTREMES else "batches"]
        ]
    else:
        finest = "seeds" if evidence.trials <= limits.REPLAY_STEPS else "batches"
        wanted = [(0, "logged", "batches"), (0, "reversed", "batches"), (0, "logged", "pooled")]
        wanted.append((0, "adversarial", finest))
    sizes = [_step_size(group, evidence.trials) for _, _, group in wanted]
    routes = [
        _route(evidence, order, group, size, (seed, orders[:place].count("shuffle")))
        for (place, order, group), size in zip(wanted, sizes, strict=True)
    ]
    final = routes[0].final
    return Replay(
        routes=routes,
        same_final=all(route.final == final for route in routes),
        final={"alpha": final.alpha, "beta": final.beta, "mean": final.mean},
        seed=seed if "shuffle" in orders else None,
        batches_disagree=evidence.batches_disagree,
        evidence=evidence,
    )


def _step_size(group: str, trials: int) -> int | None:
    """Trials in a step, or None for the batches as they were counted."""
    named = {"batches": None, "seeds": 1, "pooled": trials}
    size = named[group] if group in named else min(int(group), trials)
    if size and trials > size * limits.REPLAY_STEPS:
        raise TooManySteps(trials)
    return size


def _route(
    evidence: Evidence, order: str, group: str, size: int | None, seed: tuple[int, int]
) -> Route:
    shuffler = np.random.default_rng(seed)
    counts = evidence.batches.only("successes", "trials")
    counts = counts.take(_batch_order(evidence.batches, order, shuffler))
    successes, trials = (np.insert(column, 0, 0) for column in counts.columns.values())
    made_up = False
    if size is not None:
        won, tried = evidence.successes, evidence.trials
        cuts = np.append(np.arange(0, tried, size), tried)
        if order == "adversarial":
            so_far = np.maximum(cuts - (tried - won), 0)
        elif order == "flattering":
            so_far = np.minimum(cuts, won)
        elif order == "shuffle":
            so_far = _shuffled(won, tried, cuts, shuffler)
        else:
            so_far, made_up = _spread_evenly(successes, trials, cuts)
        successes, trials = np.diff(so_far, prepend=0), np.diff(cuts, prepend=0)
    alpha, beta = running_shapes(evidence.prior, successes, trials)
    mean = alpha / (alpha + beta)
    steps = Table(successes=successes, trials=trials, alpha=alpha, beta=beta, mean=mean)
    return Route(order, group, steps, float(mean.min()), float(mean.max()), made_up)


def _batch_order(batches: Table, order: str, shuffler: np.random.Generator) -> Array:
    if order in ("logged", "reversed"):
        return np.arange(len(batches))[:: 1 if order == "logged" else -1]
    if order == "date":
        return time_order(batches)
    if order in EXTREMES:
        rates = batches["successes"] / batches["trials"]
        return np.argsort(rates if order == "adversarial" else -rates, kind="stable")
    if order == "shuffle":
        return shuffler.permutation(len(batches))
    numbers = [int(number) for number in order.split(",")]
    if sorted(numbers) != batches["batch"].tolist():
        raise NotEveryBatch(batches["batch"])
    return lookup(batches["batch"], np.array(numbers))


def _spread_evenly(successes: Array, trials: Array, cuts: Array) -> tuple[Array, bool]:
    """Successes by each cut, and whether any cut falls inside a batch."""
    ends = np.cumsum(trials)
    batch = np.searchsorted(ends, cuts).clip(1)
    size, left = trials[batch], ends[batch] - cuts
    to_come = (2 * left * successes[batch] + size - 1) // (2 * size)
    return np.cumsum(successes)[batch] - to_come, bool((left % size).any())


def _shuffled(successes: int, trials: int, cuts: Array, shuffler: np.random.Generator) -> Array:
    """Successes by each cut of a uniformly random order of the trials."""
    # Trial by trial where that is affordable, so that one seed is one order however it is cut.
    marks = np.arange(trials + 1) if trials <= limits.REPLAY_STEPS else cuts
    sizes = np.diff(marks, prepend=0)
    drawn = shuffler.binomial(sizes, successes / trials)
    # Independent draws miss the total by a little. Turning over that many trials of the surplus
    # kind, picked at random, keeps every order equally likely.
    surplus = int(drawn.sum()) - successes
    ends = np.cumsum(drawn if surplus > 0 else sizes - drawn)
    turned = np.searchsorted(ends, shuffler.choice(ends[-1], abs(surplus), replace=False), "right")
    np.subtract.at(drawn, turned, np.sign(surplus))
    so_far: Array = np.cumsum(drawn)[np.searchsorted(marks, cuts)]
    return so_far
