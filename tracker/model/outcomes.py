"""What became of the seeds that did not germinate, and how a lot's terms count them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from operator import mul
from typing import Any, NamedTuple, Protocol

import numpy as np

from tracker.errors import InputError, quoted
from tracker.model import parse
from tracker.model.table import Table


class Outcomes(NamedTuple):
    abnormal: int = 0
    hard: int = 0
    dormant: int = 0
    dead: int = 0
    empty: int = 0

    def __str__(self) -> str:
        return ",".join(f"{name}={seeds}" for name, seeds in self._asdict().items() if seeds)


OUTCOMES, NO_OUTCOMES = Outcomes._fields, Outcomes()
OutcomesLike = str | Mapping[str, int] | Sequence[str]


class Weights(NamedTuple):
    """For each outcome in turn, whether a lot's terms credit it, and whether they exclude it."""

    credited: Any
    excluded: Any


class HasWeights(Protocol):
    @property
    def weights(self) -> Weights: ...


def outcome(typed: object) -> str:
    return parse.one_of(typed, OUTCOMES, "an outcome")


def named(typed: str | Iterable[str]) -> tuple[str, ...]:
    """Outcomes by name, as in "hard,dormant" or ["hard", "dormant"]. "none" is none of them."""
    given = _parts(typed)
    found = set() if given == ["none"] else set(map(outcome, given))
    return tuple(name for name in OUTCOMES if name in found)


def counted(typed: OutcomesLike) -> Outcomes:
    """Outcomes with their numbers, as in "abnormal=5,hard=8" or {"hard": 8}, or "none"."""
    given = _parts([f"{k}={v}" for k, v in typed.items()] if isinstance(typed, Mapping) else typed)
    found: dict[str, int] = {}
    for part in [] if given == ["none"] else given:
        pair = re.fullmatch(r"(\w+)\s*=\s*(\d{1,12})", part)
        if not pair or pair[1] in found:
            raise InputError(
                f"{quoted(part)} cannot be read. Give each outcome once, as in abnormal=5,hard=8."
            )
        found[outcome(pair[1])] = int(pair[2])
    return Outcomes(**found)


def _parts(typed: str | Iterable[str]) -> list[str]:
    joined = typed if isinstance(typed, str) else ",".join(map(str, typed))
    return [part.strip() for part in joined.lower().split(",") if part.strip()]


def as_counted(
    successes: Any, trials: Any, rest: Sequence[Any], weights: Weights
) -> tuple[Any, Any]:
    """One count, or columns of counts, with some outcomes credited and some excluded."""
    credited, excluded = map(mul, rest, weights.credited), map(mul, rest, weights.excluded)
    return successes + sum(credited), trials - sum(excluded)


def under_terms(batches: Table, terms: Sequence[HasWeights]) -> Table:
    """The batches as their lots' terms count them. A batch's `lot` is a place in `terms`.

    `sown` keeps the trials from before any were excluded. A batch that has none left says nothing,
    and is left out.
    """
    batches = batches.with_columns(sown=batches["trials"])
    weights = [each.weights for each in terms]
    if not any(any(each.credited) or any(each.excluded) for each in set(weights)):
        return batches
    by_batch = Weights(
        credited=np.array([each.credited for each in weights])[batches["lot"]].T,
        excluded=np.array([each.excluded for each in weights])[batches["lot"]].T,
    )
    rest = [batches[name] for name in OUTCOMES]
    successes, trials = as_counted(batches["successes"], batches["trials"], rest, by_batch)
    return batches.with_columns(successes=successes, trials=trials).take(trials > 0)
