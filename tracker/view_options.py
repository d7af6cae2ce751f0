"""A question's options, from the values that were given to the values that are used."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace

from tracker.analysis.evidence import Evidence
from tracker.analysis.scope import Scope
from tracker.errors import InputError, option, quoted
from tracker.model import parse
from tracker.model.priors import Prior
from tracker.model.terms import TermOptions

CostsLike = str | tuple[float, float]


class ViewOptions(TermOptions, total=False):
    """Ways to look at a lot. None of them writes anything."""

    level: parse.RateLike | None
    since: parse.DateLike | None
    last: int | None
    pooled: bool | None
    on: parse.DateLike | None


def seen_with(evidence: Evidence, options: ViewOptions) -> Evidence:
    """The evidence, with whichever of its terms and its scope are given in their place."""
    if all(value is None for value in options.values()):
        return evidence
    own, late = evidence.terms, evidence.chosen_after_data
    terms = own.changed(options)
    if not evidence.is_in_a_ledger and (terms.credit or terms.exclude):
        raise InputError(
            f"Plain counts have no outcomes for {option('credit')} or {option('exclude')}. "
            f"Log them in a lot, with {option('rest', 'hard=8')}."
        )
    if evidence.is_in_a_ledger and (len(evidence.finished) or len(evidence.open_trays)):
        given = {each for each in (terms.prior, *terms.rivals) if isinstance(each, Prior)}
        late = late | (given - {own.prior, *own.rivals})
    scope = rescoped(evidence.scope, options)
    return replace(evidence, terms=terms, scope=scope, chosen_after_data=late)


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


def orders_of(typed: str | Iterable[str | int]) -> list[str]:
    """Each is a name, or batch numbers such as "2,1,3"."""
    if (given := parse.several(typed)) and all(isinstance(each, int) for each in given):
        given = [",".join(map(str, given))]
    return _each_fitting(
        given,
        r"logged|reversed|date|adversarial|flattering|shuffle|\d{1,12}(,\d{1,12})*",
        "is not an order. Give logged, reversed, date, adversarial, flattering, shuffle, or batch "
        "numbers such as 2,1,3.",
    )


def groups_of(typed: str | int | Iterable[str | int]) -> list[str]:
    """Each is a name, or the number of trials in a step."""
    return _each_fitting(
        parse.several(typed),
        r"batches|seeds|pooled|0*[1-9][0-9]{0,20}",
        "is not a grouping. Give batches, seeds, pooled or a size, as in 10.",
    )


def _each_fitting(given: list[str | int], pattern: str, otherwise: str) -> list[str]:
    spelled = ["".join(str(each).lower().split()) for each in given]
    for each in spelled:
        if not re.fullmatch(pattern, each):
            raise InputError(f"{quoted(each)} {otherwise}")
    return spelled
