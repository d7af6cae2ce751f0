"""A batch of seeds, a look at it, and the rules that both obey.

`log` asks these rules about one count and `import` about whole columns of counts, so they use
only operators that mean the same for a number and for an array.
"""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tracker.errors import InputError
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
        """Whether this can be a later look at the same seeds."""
        same_seeds = self.trials == earlier.trials
        return same_seeds & (self.successes >= earlier.successes) & ~self.is_before(earlier)

    def why_it_cannot_follow(self, earlier: "Look") -> str:
        if self.trials != earlier.trials:
            return f"stood at {earlier}, and {self} changes the number sown"
        if self.successes < earlier.successes:
            return f"stood at {earlier}, and a count cannot fall to {self}"
        when = f"on {earlier.date}" if self.date < earlier.date else f"on day {earlier.day:g}"
        return f"was counted {when}, and the next look cannot come before that"


@dataclass(frozen=True, slots=True)
class Batch:
    """Seeds that were sown together, as they stood at the newest look."""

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

    def check(self, earlier_looks: Sequence[dt.date] = ()) -> None:
        """Refuses outcomes that do not fit the count, and dates that are out of order."""
        if too_many_outcomes(*self.count, sum(self.rest)):
            raise InputError(why_too_many_outcomes(self.count, self.rest))
        for date in filter(None, (*earlier_looks, self.date)):
            if self.sown_on and is_before_sowing(date, self.sown_on):
                raise InputError(why_before_sowing(date, self.sown_on))
            if self.date and self.date < date:
                raise InputError(
                    f"Batch {self.number} was counted on {date}, and no later look can "
                    "come before that. If that date is wrong, void the batch and log it again."
                )


def too_many_outcomes(successes: Any, trials: Any, outcomes: Any) -> Any:
    return outcomes > trials - successes


def why_too_many_outcomes(count: Count, rest: Outcomes) -> str:
    return (
        f"{count} leaves {count.trials - count.successes:,} that did not germinate, but the "
        f"outcomes ({rest}) add up to {sum(rest):,}. Correct the count or the outcomes."
    )


def is_before_sowing(date: Any, sown_on: Any) -> Any:
    return date < sown_on


def why_before_sowing(date: object, sown_on: object) -> str:
    return f"The count on {date} comes before the sowing on {sown_on}. Correct one of the dates."
