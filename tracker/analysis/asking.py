"""A question's options, from the values that were given to the values that are used."""

import math
from collections.abc import Iterable
from dataclasses import replace

from tracker.analysis.scope import Scope
from tracker.errors import InputError, option, quoted
from tracker.model import parse
from tracker.model.terms import TermOptions

CostsLike = str | tuple[float, float]


class ViewOptions(TermOptions, total=False):
    """Ways to look at a lot. None of them writes anything."""

    level: parse.RateLike | None
    since: parse.DateLike | None
    last: int | None
    pooled: bool | None
    on: parse.DateLike | None


def rescoped(scope: Scope, options: ViewOptions) -> Scope:
    """The scope, with whichever of its options are given in their place."""
    if (level := options.get("level")) is not None:
        scope = replace(scope, level=parse.rate(level, "A level"))
    if (since := options.get("since")) is not None:
        scope = replace(scope, since=parse.date(since))
    if (last := options.get("last")) is not None:
        scope = replace(scope, last=parse.whole(last, option("last")))
    if (pooled := options.get("pooled")) is not None:
        scope = replace(scope, pooled=bool(pooled))
    if (on := options.get("on")) is not None:
        scope = replace(scope, on=parse.date(on))
    return scope


def confidence_of(typed: parse.RateLike) -> float:
    if (confidence := parse.rate(typed, "A confidence")) < 0.5:
        raise InputError("A verdict needs a confidence of 0.5 or more, such as 0.95.")
    return confidence


def costs_of(typed: CostsLike) -> tuple[float, float]:
    try:
        accepting, rejecting = map(float, typed.split(",") if isinstance(typed, str) else typed)
    except (TypeError, ValueError):
        accepting = rejecting = math.nan
    if not (0 <= accepting < math.inf and 0 <= rejecting < math.inf and accepting + rejecting):
        raise InputError(
            f"{quoted(typed)} is not two costs. Give that of accepting a bad lot, and then that of "
            f"rejecting a good one, as in {option('costs', '400,100')}."
        )
    return accepting, rejecting


def label_of(typed: parse.RateLike) -> int:
    """In whole percents."""
    if str(typed).strip() in ("100%", "1", "1.0"):
        return 100
    percent = round(100 * parse.rate(typed, "A label's rate"), 9)
    if percent % 1:
        raise InputError(f"A label is in whole percents, as in 92%; {quoted(typed)} is not.")
    return int(percent)


def several(typed: str | int | Iterable[str | int]) -> list[str | int]:
    return list(typed) if isinstance(typed, Iterable) and not isinstance(typed, str) else [typed]
