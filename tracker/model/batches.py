"""A batch of seeds, a look at it, and the rules that both obey.

`log` asks these rules about one count and `import` about whole columns of counts, so they use
only operators that mean the same for a number and for an array.
"""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tracker.errors import Refusal
from tracker.model import limits
from tracker.model.outcomes import NO_OUTCOMES, Outcomes
from tracker.model.parse import Count


class Look(NamedTuple):
    """A tray's running total at one time. An unknown date is NaT, and an unknown day NaN."""

    successes: Any
    trials: Any
    date: Any
    day: Any

    @classmethod
    def of(cls, rows: Any) -> "Look":
        """The look in one row, or the looks in a whole table."""
        date, day = np.asarray(rows["date"], "M8[D]"), np.asarray(rows["day"], float)
        return cls(rows["successes"], rows["trials"], date, day)

    def __str__(self) -> str:
        return f"{self.successes}/{self.trials}"

    def is_before(self, other: "Look") -> Any:
        return (self.date < other.date) | (self.day < other.day)

    def days_since(self, earlier: "Look") -> Any:
        """By the dates, or else by the day numbers. NaN where neither tells."""
        by_date = (self.date - earlier.date) / np.timedelta64(1, "D")
        return np.where(np.isnan(by_date), self.day - earlier.day, by_date)

    def can_follow(self, earlier: "Look") -> Any:
        """Whether this can be the next look at the same seeds, if only on the same day."""
        same_seeds = self.trials == earlier.trials
        return same_seeds & (self.successes >= earlier.successes) & ~self.is_before(earlier)

    def is_later_than(self, earlier: "Look") -> Any:
        """Whether it can follow that look, and is known to have been made after it."""
        return self.can_follow(earlier) & earlier.is_before(self)


@dataclass(frozen=True, slots=True)
class Batch:
    """Seeds that were sown together, as they stood at one look."""

    lot: int
    number: int
    count: Count
    date: dt.date | None = None  # of the count
    tray: str | None = None
    note: str | None = None
    open: bool = False  # still being counted, and so not yet in the posterior
    day: float | None = None  # days since sowing, where a sheet gave them
    sown_on: dt.date | None = None
    rest: Outcomes = NO_OUTCOMES

    @property
    def look(self) -> Look:
        return Look.of({**self.count._asdict(), "date": self.date, "day": self.day})

    def check(self, earlier_looks: Sequence["Batch"] = ()) -> None:
        """Refuses outcomes that do not fit the count, and dates that are out of order."""
        if has_too_many_outcomes(*self.count, sum(self.rest)):
            raise TooManyOutcomes(self.count, self.rest)
        for date in (look.date for look in (*earlier_looks, self) if look.date):
            if self.sown_on and is_before_sowing(date, self.sown_on):
                raise CountedBeforeSowing(date, self.sown_on)
            if self.date and self.date < date:
                raise LooksOutOfOrder(self.number, date)


class CannotFollow(Refusal):
    tray: str | None
    earlier: Look
    now: Look


class TooManyOutcomes(Refusal):
    count: Count
    rest: Outcomes


class CountedBeforeSowing(Refusal):
    date: dt.date
    sown_on: dt.date


class LooksOutOfOrder(Refusal):
    batch: int
    earlier_look: dt.date


class LotIsFull(Refusal):
    pass


def has_too_many_outcomes(successes: Any, trials: Any, outcomes: Any) -> Any:
    return outcomes > trials - successes


def is_before_sowing(date: Any, sown_on: Any) -> Any:
    return date < sown_on


def check_lot_trials(trials: int) -> None:
    if trials > limits.LOT_TRIALS:
        raise LotIsFull()
