"""Pairing off the rows of two tables, one with one."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from tracker.model import names
from tracker.model.groups import Groups, is_first_of_its_kind
from tracker.model.table import Array, Table, is_repeated

Test = Callable[[Table, Table], Array]  # of old rows, each beside a new one


class Pairs(NamedTuple):
    """Places in the old table, each beside a place in the new one."""

    old: Array
    new: Array

    def take(self, which: Array) -> "Pairs":
        return Pairs(self.old[which], self.new[which])

    def marks_among(self, new: Table) -> Array:
        """Marks the rows of the new table that are in a pair."""
        return np.isin(np.arange(len(new)), self.new)


NO_PAIRS = Pairs(np.zeros(0, np.int32), np.zeros(0, np.int32))


def all_of(*pairs: Pairs) -> Pairs:
    """In the order of the new rows."""
    together = Pairs(*map(np.concatenate, zip(*pairs, strict=True)))
    return together.take(np.argsort(together.new))


class Matcher:
    """Pairs rows of the same lot in rounds. A row that one round takes is out of later ones.

    Several old rows may be versions of one thing, their `owner`. Taking one takes them all.
    """

    def __init__(self, old: Table, new: Table, owner: Array | None = None) -> None:
        self.old, self.new, self._has_versions = old, new, owner is not None
        self.owner = np.arange(len(old), dtype=np.int32) if owner is None else owner
        self._owner_is_free = np.ones(self.owner.max(initial=0) + 1, bool)
        self.new_is_free = np.ones(len(new), bool)

    @property
    def old_is_free(self) -> Array:
        free: Array = self._owner_is_free[self.owner]
        return free

    def pair(
        self,
        *fields: str | tuple[str, str],
        old: Array | bool = True,
        new: Array | bool = True,
        only_if: Test | None = None,
    ) -> Pairs:
        """Takes the free rows that agree in `fields`, among those that `old` and `new` mark.

        A field is a column of both, or an old one with a new one. Of equal rows the first go first.
        """
        olds, news = self.old_is_free & old, self.new_is_free & new
        if not (olds.any() and news.any()):
            return NO_PAIRS
        columns = ((each, each) if isinstance(each, str) else each for each in ("lot", *fields))
        in_old, in_new = zip(*columns, strict=True)
        found = equal_pairs(
            fingerprints(self.old.only(*in_old).take(olds)),
            fingerprints(self.new.only(*in_new).take(news)),
        )
        found = Pairs(_places(olds)[found.old], _places(news)[found.new])
        found = found.take(only_if(*self.rows(found))) if only_if else found
        taken = self.take(found)
        if len(taken.new) == len(found.new):
            return taken
        # Two rows found versions of one owner, so the one that lost tries again.
        return all_of(taken, self.pair(*fields, old=old, new=new, only_if=only_if))

    def rows(self, pairs: Pairs) -> tuple[Table, Table]:
        return self.old.take(pairs.old), self.new.take(pairs.new)

    def set_aside(self, old: Array) -> None:
        self._owner_is_free[self.owner[old]] = False

    def take(self, pairs: Pairs) -> Pairs:
        """Takes these pairs, but for each owner only that of its first version."""
        if self._has_versions:
            pairs = pairs.take(np.argsort(pairs.old, kind="stable"))
            pairs = pairs.take(is_first_of_its_kind(self.owner[pairs.old]))
        self._owner_is_free[self.owner[pairs.old]] = self.new_is_free[pairs.new] = False
        return pairs


def _places(marks: Array) -> Array:
    places: Array = np.arange(len(marks), dtype=np.int32)[marks]
    return places


def equal_pairs(old: Array, new: Array) -> Pairs:
    """Pairs the first old key of each value with the first new one, and so on. Sorts both."""
    old_order, new_order = (np.argsort(keys, kind="stable").astype(np.int32) for keys in (old, new))
    old.sort()
    new.sort()
    places = Groups(new).rank
    places += np.searchsorted(old, new)
    is_equal = (places < len(old)) & (old.take(places, mode="clip") == new)
    return Pairs(old_order[places[is_equal]], new_order[is_equal])


def fingerprints(rows: Table) -> Array:
    """64 bits that are equal for equal rows, within this process. They are never stored."""
    prints = np.zeros(len(rows), np.uint64)
    for column in rows.columns.values():
        cells = column[:1] if is_repeated(column) else column
        if cells.dtype.kind in "OT":
            cells = np.fromiter(map(hash, cells), np.int64, len(cells))
        elif cells.dtype.kind == "f":
            cells = np.nan_to_num(cells, nan=-1).view(np.int64)
        prints ^= cells.astype(np.int64).view(np.uint64)
        prints += np.uint64(0x9E3779B97F4A7C15)  # with what follows, the SplitMix64 mixer
        for shift, odd in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            prints ^= prints >> np.uint64(shift)
            prints *= np.uint64(odd)
    return prints.view(np.int64)


def label_keys(trays: Iterable[str | None]) -> Array:
    """A number for each tray's label, which is the same however the label is spelled."""
    return np.fromiter(map(hash, map(names.tray_key, trays)), np.int64)  # no label gives 0


def repeats(rows: Table) -> Array:
    """Marks each row that equals an earlier one."""
    return ~is_first_of_its_kind(fingerprints(rows))


def is_among(rows: Table, others: Table, *names: str) -> Array:
    """Marks the rows that equal any of the others in these columns."""
    return np.isin(fingerprints(rows.only(*names)), fingerprints(others.only(*names)))


def any_differs(one: Table, other: Table, *names: str) -> Array:
    """Marks the rows that differ in any of these columns. Two missing values are the same."""
    unequal: Array = fingerprints(one.only(*names)) != fingerprints(other.only(*names))
    return unequal
