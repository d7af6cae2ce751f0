"""Every way to give a prior."""

import math
import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Protocol, cast

from scipy import special

from tracker.errors import InputError, quoted
from tracker.model import limits, parse
from tracker.model.beta import Beta, crossing, mass_below


class FrozenDistribution(Protocol):
    """Such as `scipy.stats.beta(2, 2)`."""

    dist: Any
    args: tuple[Any, ...]
    kwds: dict[str, Any]


PriorLike = str | tuple[float, float] | Beta | FrozenDistribution
NAMED = {
    "flat": (1, 1),
    "jeffreys": (0.5, 0.5),
    "mild": (2, 2),
    "optimistic": (16, 4),
    "skeptical": (4, 16),
}
_RANGE = f"the limit for a prior's shapes, {limits.SMALLEST_SHAPE} to {limits.LARGEST_SHAPE:,.0f}"


@dataclass(frozen=True)
class Prior:
    """Two priors of the same shapes are equal, whatever they are called."""

    shapes: Beta
    name: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return f"{self.shapes} ({self.name})" if self.name else str(self.shapes)


def prior(typed: PriorLike) -> Prior:
    if isinstance(typed, Beta):
        typed = (typed.alpha, typed.beta)
    elif hasattr(typed, "dist"):
        typed = _scipy_shapes(cast(FrozenDistribution, typed))
    spelled = ",".join(map(str, typed)) if isinstance(typed, tuple | list) else str(typed)
    name, _, spelled = spelled.rpartition(":")
    try:
        alpha, beta = map(float, _shapes("".join(spelled.lower().split())))
    except (KeyError, ValueError, ArithmeticError):
        raise InputError(
            f"{quoted(typed)} is not a prior. Give two shapes (2,2), a name ({', '.join(NAMED)}), "
            "mean=0.8,strength=20 or low=0.6,high=0.9,level=0.9."
        ) from None
    if not all(limits.SMALLEST_SHAPE <= shape <= limits.LARGEST_SHAPE for shape in (alpha, beta)):
        raise InputError(f"The prior {quoted(typed)} is outside {_RANGE}. Try one such as 2,2.")
    usual = next((each for each, shapes in NAMED.items() if shapes == (alpha, beta)), None)
    return Prior(Beta(alpha, beta), parse.label(name, "A prior's name") or usual)


def _scipy_shapes(frozen: FrozenDistribution) -> tuple[float, float]:
    given = dict(zip(("a", "b", "loc", "scale"), frozen.args, strict=False)) | frozen.kwds
    is_beta = getattr(frozen.dist, "name", None) == "beta"
    if not is_beta or (given.get("loc", 0), given.get("scale", 1)) != (0, 1):
        raise InputError("A prior from scipy is a Beta from 0 to 1, as in scipy.stats.beta(2, 2).")
    return given["a"], given["b"]


def _shapes(spelled: str) -> tuple[float | Decimal, ...]:
    spelled = spelled.replace("sceptical", "skeptical")
    if spelled in NAMED:
        return NAMED[spelled]
    parts = re.sub(r"^(?:beta)?\((.*)\)$", r"\1", spelled).split(",")
    if "=" not in spelled:
        return tuple(map(float, parts))
    given = dict(part.split("=") for part in parts)
    if len(given) == len(parts) == 2 and "mean" in given:
        # In decimal, so that mean=0.8,strength=20 is exactly Beta(16, 4).
        mean = Decimal(repr(parse.rate(given["mean"], "A prior's mean")))
        return mean * Decimal(given["strength"]), (1 - mean) * Decimal(given["strength"])
    if len(given) < len(parts) or given.keys() - {"low", "high", "level"}:
        raise ValueError(spelled)
    low, high = (parse.rate(given[end], f"A prior's {end} end") for end in ("low", "high"))
    if low >= high:
        raise InputError("A prior's low end lies below its high end, as in low=0.6,high=0.9.")
    return _spanning(low, high, parse.rate(given.get("level", 0.95), "A prior's level"))


def _spanning(low: float, high: float, level: float) -> tuple[float, float]:
    """The shapes that leave equal tails below `low` and above `high`."""
    tail = (1 - level) / 2

    def shapes(log_beta: float) -> tuple[float, float]:
        beta = math.exp(log_beta)
        log_alpha = crossing(lambda a: mass_below(math.exp(a), beta, low) < tail, -25, 30)
        return math.exp(log_alpha), beta

    return shapes(crossing(lambda b: special.betaincc(*shapes(b), high) < tail, -10, 23))
