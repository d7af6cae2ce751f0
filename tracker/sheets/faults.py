"""What is wrong with a sheet's rows, and what is only in doubt."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tracker.errors import Choice, InputError, listed, plural
from tracker.model.groups import Groups
from tracker.model.table import Array

_MOST_LISTED = 50


class Doubt(NamedTuple):
    """A question about some rows. It is asked unless the sheet has given those rows before."""

    rows: Array
    question: InputError


class Faults:
    """Bad rows, gathered so that they can be reported together."""

    def __init__(self, skipped: Sequence[int] = ()) -> None:
        self.skipped = skipped  # the rows that the user has asked to pass over already
        self.rows: set[int] = set()
        self._reasons: dict[int, str] = {}
        self._choices: dict[str, Choice] = {}

    def add(
        self, rows: Array, bad: Array, reason: str | Callable[[int], str], *choices: Choice
    ) -> None:
        """A `reason` that differs from row to row is a function of the row's place."""
        fresh = np.flatnonzero(bad)
        fresh = fresh[~np.isin(rows[fresh], list(self.rows))]
        for place in fresh[np.argsort(rows[fresh], kind="stable")[:_MOST_LISTED]].tolist():
            told = reason if isinstance(reason, str) else reason(place)
            self._reasons.setdefault(int(rows[place]), told)
        self.rows.update(rows[fresh].tolist())
        self._choices |= {choice.meaning: choice for choice in choices if len(fresh)}

    def skipping(self, rows: Iterable[int], meaning: str) -> Choice:
        return Choice(meaning, {"skip_rows": spans([*self.skipped, *rows])})

    def report(self, all_rows: Array) -> None:
        if not self.rows:
            return
        choices = list(self._choices.values())
        if len(self.rows) < len(all_rows) and len(self.rows) <= 20 * _MOST_LISTED:
            those = "that row is" if len(self.rows) == 1 else "those rows are"
            choices.append(self.skipping(self.rows, f"{those} to be left out"))
        lines = [f"row {row}: {reason}" for row, reason in sorted(self._reasons.items())]
        raise InputError(
            f"Nothing was imported, because of {plural(len(self.rows), 'row')}:"
            + listed(lines, len(self.rows), _MOST_LISTED),
            *choices,
        )


def spans(rows: Iterable[int]) -> str:
    """Row numbers as they are typed: 3,17,20-25."""
    numbers = np.unique(np.fromiter(rows, np.int64))
    runs = Groups(numbers - np.arange(len(numbers)))  # the same for consecutive numbers
    ends = zip(numbers[runs.is_first].tolist(), numbers[runs.is_last].tolist(), strict=True)
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in ends)
