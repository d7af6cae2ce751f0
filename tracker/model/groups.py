"""Named operations between the rows of a column: groups, neighbours and look-ups."""

from functools import cached_property

import numpy as np

from tracker.model.table import Array, comparable


class Groups:
    """The runs of equal keys in rows that are sorted by those keys."""

    def __init__(self, *keys: Array, breaks: Array | None = None) -> None:
        """A row that `breaks` marks starts a group even if its keys do not change."""
        self.is_first = np.zeros(len(keys[0]), bool) if breaks is None else breaks.copy()
        self.is_first[:1] = True
        for key in map(comparable, keys):
            self.is_first[1:] |= key[1:] != key[:-1]

    def __len__(self) -> int:
        return int(self.is_first.sum())

    @property
    def is_last(self) -> Array:
        return np.roll(self.is_first, -1)

    @cached_property
    def number(self) -> Array:
        """For each row, the number of its group, from 0."""
        numbers: Array = np.cumsum(self.is_first) - 1
        return numbers

    @property
    def rank(self) -> Array:
        """For each row, how many rows of its group come before it."""
        places = np.arange(len(self.is_first), dtype=np.int32)
        places -= np.maximum.accumulate(places * self.is_first)
        return places

    @property
    def sizes(self) -> Array:
        return np.bincount(self.number)

    def spread(self, per_group: Array) -> Array:
        """Gives each row its group's value."""
        values: Array = per_group[self.number]
        return values

    def sum(self, column: Array) -> Array:
        return sums(column, self.number, len(self))

    def any(self, marks: Array) -> Array:
        """For each row, whether any row of its group is marked."""
        return self.spread(self.sum(marks) > 0)

    def running_sum(self, column: Array) -> Array:
        so_far = np.cumsum(column, dtype=np.int64)
        within: Array = so_far - self.spread((so_far - column)[self.is_first])
        return within

    def least_to_come(self, column: Array) -> Array:
        """For each row, the least value among it and the later rows of its group."""
        distinct, ranks = np.unique(column, return_inverse=True)
        offset = self.number * len(distinct)  # keeps a group's least from spilling into another
        least: Array = distinct[np.minimum.accumulate((ranks + offset)[::-1])[::-1] - offset]
        return least


def previous(column: Array) -> Array:
    """For each row, the value in the row above. The first row gets its own."""
    return np.concatenate([column[:1], column[:-1]])


def filled_down(column: Array, is_given: Array) -> Array:
    """Each row that is not marked takes the value of the nearest marked row above it."""
    filled: Array = column[np.maximum.accumulate(np.arange(len(column)) * is_given)]
    return filled


def is_first_of_its_kind(keys: Array) -> Array:
    order = np.argsort(keys, kind="stable")
    marks = np.zeros(len(keys), bool)
    marks[order] = Groups(keys[order]).is_first
    return marks


def last_of_each(keys: Array) -> Array:
    """For each distinct key in rising order, the place of its last row. Sorts `keys`."""
    order = np.argsort(keys, kind="stable")
    keys.sort(kind="stable")  # in place, since a copy would set the peak of an import's memory
    places: Array = order[Groups(keys).is_last]
    return places


def lookup(keys: Array, wanted: Array) -> Array:
    """The place in `keys` of each wanted key, all of which are there."""
    order = np.argsort(keys, kind="stable").astype(np.int32)
    places: Array = order[np.searchsorted(keys[order], wanted)]
    return places


def sums(column: Array, groups: Array, size: int) -> Array:
    """The sum of each group. Exact, because counts stay far below 2**53."""
    return np.bincount(groups, column, size).astype(np.int64)
