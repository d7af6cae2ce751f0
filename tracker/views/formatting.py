"""Numbers and lists as a reader should see them."""

import datetime as dt
import math
from collections.abc import Sequence


def places(*rates: float) -> int:
    """Four decimals, or more where a rate near 0 or 1 would lose its digits."""
    gap = min((min(each, 1 - each) for each in rates if 0 < each < 1), default=1)
    return 4 if gap >= 0.001 else min(2 - math.floor(math.log10(gap)), 14)


def rate(value: float, decimals: int | None = None) -> str:
    """Never rounded to 0 or 1: past the decimals shown it is given as a bound."""
    decimals = decimals or places(value)
    least = 10.0**-decimals
    if value < least / 2:
        tiny = f"{value:.2e}" if value > 1e-300 else "<1e-300"
        return tiny if decimals > 8 else f"<{least:.{decimals}f}"
    return f">{1 - least:.{decimals}f}" if value >= 1 - least / 2 else f"{value:.{decimals}f}"


def chance(probability: float) -> str:
    return rate(probability, 4)


def interval(low: float, high: float, between: str = " to ", densest: bool = False) -> str:
    """Only a `densest` interval can truly reach 0 or 1."""
    decimals = max(places((low + high) / 2), apart(low, high))
    ends = (f"{end:g}" if densest and end in (0, 1) else rate(end, decimals) for end in (low, high))
    return between.join(ends)


def apart(low: float, high: float) -> int:
    """Enough decimals to tell the ends of a narrow interval apart."""
    return 4 if not 0 < high - low < 0.0002 else min(1 - math.floor(math.log10(high - low)), 14)


def percent(share: float) -> str:
    return f"{share * 100:.10g}%"


def percents(low: float, high: float) -> str:
    """An interval in round figures, such as "50% to 93%"."""
    finest = min(high - low, high, 1 - low)
    decimals = 0 if not 0 < finest < 0.03 else min(-1 - math.floor(math.log10(finest)), 12)
    return f"{low:.{decimals}%} to {high:.{decimals}%}"


def round_percent(share: float) -> str:
    """Such as "64%", with more digits only where it would read 0% or 100%."""
    gap = max(min(share, 1 - share), 1e-12)
    return f"{share:.{0 if gap >= 0.01 else -1 - math.floor(math.log10(gap))}%}"


def age(date: dt.date, on: dt.date) -> str:
    days = (on - date).days
    if days >= 700:
        return f"{round(days / 365.25)} years"
    return f"{round(days / 30.44)} months" if days >= 60 else f"{days} day{'s' * (days != 1)}"


def seen(successes: int, trials: int) -> str:
    """The observed share, which reads 0% or 100% only when it is."""
    if not trials:
        return ""
    gap = min(successes, trials - successes) / trials
    decimals = 0 if not 0 < gap < 0.01 else -1 - math.floor(math.log10(gap))
    # Halves are rounded up, as the seed-testing rules have it. A float would send them either way.
    steps = (200 * 10**decimals * int(successes) + int(trials)) // (2 * int(trials))
    return f"{steps / 10**decimals:.{decimals}f}%"


def amount(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= value < 1e15 else f"{value:.4g}"


def numbered(names: Sequence[str]) -> list[str]:
    """With a number after each name that repeats."""
    return [
        f"{name} ({names[:place].count(name) + 1})" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]


def series(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def span(ascending: Sequence[str]) -> str:
    least, most = ascending[0], ascending[-1]
    return f"is {least}" if least == most else f"ranges from {least} to {most}"
