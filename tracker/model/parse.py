"""Counts, rates, dates and text as people type them: each gives a value or an InputError."""

import datetime as dt
import math
import operator
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple, cast

import numpy as np

from tracker.errors import InputError, quoted
from tracker.model import limits

CountLike = str | tuple[int, int] | int
RateLike = str | float
DateLike = str | dt.date
_BETWEEN_COUNTS = re.compile(r"(?i)[,;]|(?:(?<=\d)|(?<=pass|fail))\s+(?=[\d+]|pass|fail)")


class Count(NamedTuple):
    successes: int
    trials: int

    def __str__(self) -> str:
        return f"{self.successes}/{self.trials}"


def is_count(successes: Any, trials: Any) -> Any:
    """The rule for a count, whether of one batch or of whole columns."""
    return (successes >= 0) & (successes <= trials) & (trials > 0) & (trials <= limits.BATCH_TRIALS)


def why_no_count(successes: int, trials: int) -> str:
    if max(successes, trials) > limits.BATCH_TRIALS:
        fix = f"is past the limit of {limits.BATCH_TRIALS:,} trials in a batch. Split it up"
    elif trials < 1:
        fix = "has no trials. A batch needs at least one, as in 0/20"
    elif successes < 0:
        fix = "is negative. Give germinated/sown, as in 14/20"
    else:
        fix = "has more germinated than sown. Give germinated/sown, as in 14/20"
    return f"{successes}/{trials} {fix}."


def count(typed: CountLike) -> Count:
    """A count such as "14/20" or (14, 20), or one trial: "pass" or "fail", 1 or 0."""
    if is_pass_or_fail(typed):
        return Count(int("pass" in str(typed).lower()), 1)
    if isinstance(typed, int | float | np.number | np.bool_) and typed in (0, 1):
        return Count(int(typed), 1)
    try:
        if isinstance(typed, str):
            parts = re.fullmatch(r"\s*(-?\d{1,99})\s*(?:/|of)\s*(-?\d{1,99})\s*", typed)
            found = Count(*map(int, parts.groups() if parts else ()))
        else:
            found = Count(*map(operator.index, cast(Any, typed)))
    except TypeError:
        raise InputError(
            f"{quoted(typed)} is not a count. Give germinated/sown in whole numbers, as in 14/20."
        ) from None
    if not is_count(*found):
        raise InputError(why_no_count(*found))
    return found


def is_pass_or_fail(typed: object) -> bool:
    return isinstance(typed, str) and typed.strip().lower() in ("pass", "fail")


def split_counts(line: str) -> list[str]:
    """The counts on a line, whether commas or spaces part them."""
    return [part for part in _BETWEEN_COUNTS.split(line) if part.strip()]


def counts(typed: str | Iterable[CountLike]) -> list[Count]:
    return [count(each) for each in (split_counts(typed) if isinstance(typed, str) else typed)]


def rate(typed: RateLike, what: str = "A rate") -> float:
    spelled = str(typed).strip()
    try:
        value = float(Decimal(spelled.removesuffix("%")) / (100 if spelled.endswith("%") else 1))
    except (ArithmeticError, ValueError):
        value = math.nan
    if not 0 < value < 1:
        hint = f" Did you mean {spelled}%?" if 1 <= value < 100 and "%" not in spelled else ""
        raise InputError(
            f"{what} lies between 0 and 1, as in 0.8 or 80%; {quoted(typed)} does not.{hint}"
        )
    return value


def one_of(typed: object, known: Sequence[str], what: str) -> str:
    if (word := str(typed).strip().lower()) not in known:
        raise InputError(f"{quoted(typed)} is not {what}. Choose from {', '.join(known)}.")
    return word


def whole(typed: Any, what: str, most: int | None = None, least: int = 1) -> int:
    if not isinstance(typed, int | np.integer) or typed < least:
        raise InputError(f"{what} takes a whole number from {least} up, not {quoted(typed)}.")
    if most is not None and typed > most:
        raise InputError(f"{what} {typed} is past the limit of {most:,}. Ask for less.")
    return int(typed)


def date(typed: DateLike) -> dt.date:
    if isinstance(typed, dt.date):
        typed = typed.isoformat()[:10]
    spelled = str(typed).strip().lower()
    if spelled in ("today", "yesterday"):
        return dt.date.today() - dt.timedelta(days=1 if spelled == "yesterday" else 0)
    parts = re.fullmatch(r"([12]\d{3})(?:[-/.](\d\d?)[-/.](\d\d?))?", spelled)
    try:
        return dt.date(*map(int, parts.groups("1") if parts else ()))
    except (TypeError, ValueError):
        raise InputError(
            f"{quoted(typed)} is not a date. Give year-month-day, as in 2026-03-06."
        ) from None


def date_counted(typed: DateLike) -> dt.date:
    # A slip such as 2062 would make every real batch an old test, left out of decisions.
    if (day := date(typed)) > dt.date.today() + dt.timedelta(days=365):
        raise InputError(f"{day} is more than a year ahead. Give the date of the count.")
    return day


def text(typed: object, what: str = "A note", most: int = limits.NOTE_LENGTH) -> str | None:
    """Text that every database can hold, or None where there is none."""
    if typed is None or (isinstance(typed, float) and math.isnan(typed)):  # NaN is pandas' blank
        return None
    spelled = str(typed).strip()
    if len(spelled) > most:
        raise InputError(f"{what} is past the limit of {most:,} characters. Shorten it.")
    if not spelled.isprintable() and re.search("[\0\ud800-\udfff]", spelled):
        raise InputError(f"{what} holds a NUL or bytes that are not text. Type it again.")
    return spelled or None


def label(typed: object, what: str = "A tray's name") -> str | None:
    spelled = unicodedata.normalize("NFC", typed) if isinstance(typed, str) else typed
    return text(spelled, what, limits.NAME_LENGTH)


def name(typed: object) -> str:
    if (found := label(typed, "A lot's name")) is None:
        raise InputError("A lot needs a name, such as lot-meridian.")
    return found


def several(typed: Any) -> list[Any]:
    """Where an option takes a list, one value alone will do."""
    return list(typed) if isinstance(typed, Iterable) and not isinstance(typed, str) else [typed]
