"""A column of dates. One order of day and month must fit the whole of it."""

import datetime as dt
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial

from tracker.errors import Choice, InputError, option, quoted
from tracker.model import parse
from tracker.sheets.cells import is_blank

_TIME = re.compile(r"(?i)(?:T|,?\s+)\d\d?:\d\d[\d:.]*\s*(?:[ap]m)?\s*(?:Z|UTC|[+-][\d:]+)?$")
_FILLER = re.compile(
    r"(?i)\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|(?<=sep)t\b"
)
_CERTAIN = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d")
_CERTAIN_WITH_SHORT_YEAR = ("%d %b %y", "%b %d %y", "%d %B %y")
_ORDERS = {
    "%d %m": ("%d %m %Y", "%d %m %y"),
    "%m %d": ("%m %d %Y", "%m %d %y"),
    "%y": ("%y %m %d",),
}
_MEANINGS = {
    "%d %m": "the day comes first",
    "%m %d": "the month comes first",
    "%y": "the year comes first",
}
_SERIAL_ZERO = dt.date(1899, 12, 30)  # as spreadsheets count days


def date_reader(texts: Sequence[str], date_format: str | None) -> Callable[[str], dt.date | None]:
    if date_format:
        return partial(_by_format, date_format)
    # A two-digit year comes first only in dates written with hyphens.
    orders = [order for order in _ORDERS if order != "%y" or any("-" in text for text in texts)]
    days = list(dict.fromkeys(_TIME.sub("", text) for text in texts))
    readings = {order: [_guess(text, order) for text in days] for order in orders}
    best, *others = sorted(orders, key=lambda order: readings[order].count(None))
    for other in others:
        if readings[other].count(None) > readings[best].count(None):
            break
        for text, one, two in zip(days, readings[best], readings[other], strict=True):
            if one != two:
                cause = f"could be {one} or {two}" if one and two else "does not fit the others"
                raise InputError(
                    f"The date {quoted(text)} {cause}.",
                    *(
                        Choice(_MEANINGS[order], {"date_format": _spelled(text, order)})
                        for order in (best, other)
                    ),
                )
    return partial(_by_order, best)


def is_date(text: str) -> bool:
    """Whether it is a date in any order of day and month."""
    return any(_guess(_TIME.sub("", text), order) for order in _ORDERS)


def is_serial(text: str) -> bool:
    """Whether it is a date as a spreadsheet counts it, in days."""
    return bool(re.fullmatch(r"[2-5]\d{4}(?:[.,]\d+)?", text))


def _spelled(text: str, order: str) -> str:
    spaced = _ORDERS[order][0 if re.search(r"\d{4}", text) else -1]
    return spaced.replace(" ", next((mark for mark in "/.-" if mark in text), " "))


def _by_order(order: str, text: str) -> dt.date | None:
    if is_blank(text):
        return None
    if date := _guess(_TIME.sub("", text), order):
        return parse.date_counted(date)
    raise InputError(
        f"{quoted(text)} is not a date like the others. Write 2026-03-06, or give "
        + option("date_format")
    )


def _by_format(date_format: str, text: str) -> dt.date | None:
    if is_blank(text):
        return None
    for spelled in (text, _TIME.sub("", text)):
        # A workbook's own dates arrive in ISO form, however they were shown.
        if date := _first_fit(spelled, (date_format, "%Y-%m-%d")):
            return parse.date_counted(date)
    raise InputError(f"{quoted(text)} does not fit {option('date_format', date_format)}")


@lru_cache(100_000)
def _guess(text: str, order: str) -> dt.date | None:
    with suppress(ValueError):
        return dt.date.fromisoformat(text)
    if re.fullmatch(r"[12]\d{3}(?:[.,]0+)?", text):
        return dt.date(int(text[:4]), 1, 1)
    if is_serial(text):
        return _SERIAL_ZERO + dt.timedelta(int(text[:5]))
    spaced = " ".join(re.findall(r"\d+|[A-Za-z]+", _FILLER.sub("", text)))
    return _first_fit(spaced, _CERTAIN + _CERTAIN_WITH_SHORT_YEAR + _ORDERS[order])


def _first_fit(text: str, formats: Sequence[str]) -> dt.date | None:
    for each in formats:
        with suppress(ValueError, re.error):
            date = dt.datetime.strptime(text, each).date()
            if date.year >= 1000 and re.search("%[yYGcx]", each):
                return date
    return None
