"""Rows kept as typed columns, so that the same code serves two of them and a million."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Row = dict[str, Any]
BLOCK = 10_000


class Table:
    """`table["mean"]` is a column, `table[-1]` a row, and iterating gives every row as a dict.

    A missing value is None in a row; in a column it is None, NaN or NaT.
    """

    def __init__(self, **columns: Array) -> None:
        self.columns = columns

    @classmethod
    def of(cls, rows: Sequence[Row], names: Sequence[str] = ()) -> "Table":
        return cls(**{name: objects([row[name] for row in rows]) for name in names or rows[0]})

    @classmethod
    def typed(cls, rows: Sequence[Row], kinds: Mapping[str, Any]) -> "Table":
        """With columns of these NumPy types."""
        return cls(**{name: np.array([row[name] for row in rows], k) for name, k in kinds.items()})

    @classmethod
    def blank(cls, kinds: Mapping[str, Any], size: int = 0) -> "Table":
        """Columns of these NumPy types that nothing was entered in."""
        return cls(**{name: unfilled(kind, size) for name, kind in kinds.items()})

    @classmethod
    def joined(cls, *tables: "Table") -> "Table":
        """One table under another, with the columns of the first."""
        names = tables[0].columns
        return cls(**{name: _joined([each[name] for each in tables]) for name in names})

    @classmethod
    def stacked(cls, top: "Table", bottom: "Table") -> "Table":
        """One table under another, with the columns of both. What one lacks is missing."""

        def column(table: Table, name: str, kind: str) -> Array:
            return table.columns.get(name, unfilled("M8[D]" if kind == "M" else "O", len(table)))

        kinds = {name: each.dtype.kind for name, each in (top.columns | bottom.columns).items()}
        parts = {
            name: [column(t, name, kind) for t in (top, bottom)] for name, kind in kinds.items()
        }
        return cls(**{name: _joined(each) for name, each in parts.items()})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @overload
    def __getitem__(self, key: str) -> Array: ...
    @overload
    def __getitem__(self, key: int) -> Row: ...
    def __getitem__(self, key: str | int) -> Array | Row:
        return self.columns[key] if isinstance(key, str) else next(iter(self.take([key])))

    def __iter__(self) -> Iterator[Row]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.tuples(*self.columns))

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} rows: {', '.join(self.columns)}>"

    def take(self, which: Any) -> "Table":
        """The rows that a mask, slice or list of positions picks."""
        if _picks_all(which, len(self)):
            return self  # which saves a copy
        size = len(np.broadcast_to(False, len(self))[which])
        return Table(
            **{
                name: np.broadcast_to(column[:1], size) if is_repeated(column) else column[which]
                for name, column in self.columns.items()
            }
        )

    def where(self, **wanted: Any) -> "Table":
        """The rows that have these values."""
        return self.take(np.all([self[name] == value for name, value in wanted.items()], axis=0))

    def has(self, name: str, among: Collection[Any]) -> Array:
        """Marks the rows whose value in that column is among these."""
        return np.isin(self[name], among if isinstance(among, np.ndarray) else list(among))

    def distinct(self, name: str) -> set[Any]:
        return set(values(np.unique(self[name])))

    def total(self, name: str) -> int:
        return int(self[name].sum())

    def tuples(self, *names: str) -> Iterator[tuple[Any, ...]]:
        for block in self.only(*names).blocks():
            yield from zip(*map(values, block.columns.values()), strict=True)

    def sorted_by(self, *names: str) -> "Table":
        return self.take(self.order_by(*names))

    def order_by(self, *names: str) -> Array:
        """The places of the rows once sorted. Ties keep their order, and missing dates go first."""
        order: Array = np.lexsort([comparable(self[name]) for name in reversed(names)])
        return order

    def only(self, *names: str) -> "Table":
        return Table(**{name: self[name] for name in names})

    def with_columns(self, **columns: Array) -> "Table":
        return Table(**self.columns | columns)

    def replaced(self, marks: Array, other: "Table") -> "Table":
        """The marked rows get the values that the other table has, in each of its columns."""
        if not marks.any():
            return self
        changed = {name: np.where(marks, new, self[name]) for name, new in other.columns.items()}
        return self.with_columns(**changed)

    def blocks(self) -> Iterator["Table"]:
        return (self.take(slice(start, start + BLOCK)) for start in range(0, len(self), BLOCK))


class Index:
    """Finds rows `by` a column of whole numbers, with no scan of the table."""

    def __init__(self, table: Table, by: str) -> None:
        self._table, self._order = table, np.argsort(table[by], kind="stable")
        self._keys = table[by][self._order]

    def __getitem__(self, key: int) -> Table:
        return self.between(key, key + 1)

    def between(self, first: int, end: int) -> Table:
        """The rows from that value up to, but not including, the other."""
        return self._table.take(self._order[slice(*np.searchsorted(self._keys, [first, end]))])


def _picks_all(which: Any, size: int) -> bool:
    if not isinstance(which, np.ndarray) or len(which) != size:
        return False
    return bool(which.all() if which.dtype == bool else (which == np.arange(size)).all())


def comparable(column: Array) -> Array:
    """Dates as numbers, so that a missing one equals itself and sorts first."""
    return column.view(np.int64) if column.dtype.kind == "M" else column


def _joined(parts: list[Array]) -> Array:
    """A long column of one value still takes no memory, if the other parts hold the same."""
    longest = max(parts, key=len)
    if is_repeated(longest):
        others = (part for part in parts if part is not longest and len(part))
        if all(set(values(part)) == set(values(longest[:1])) for part in others):
            return np.broadcast_to(longest[:1], sum(map(len, parts)))
    return np.concatenate(parts)


def objects(items: Sequence[Any]) -> Array:
    return np.fromiter(items, object, len(items))


def repeated(value: Any, times: int) -> Array:
    """A read-only column of one value, which takes no memory."""
    return np.broadcast_to(objects([value]), times)


def unfilled(kind: str, size: int) -> Array:
    """A column that nothing was entered in: missing throughout, or for counts zero."""
    return np.broadcast_to(np.array([0 if np.dtype(kind).kind in "ib" else None], kind), size)


def is_repeated(column: Array) -> bool:
    """Whether it was made by `repeated` or `unfilled`, and so stores only one value."""
    return column.strides == (0,) and len(column) > 1


def is_present(column: Array) -> Array:
    if is_repeated(column):
        return np.full(len(column), is_present(column[:1])[0])
    if column.dtype.kind in "OT":
        present: Array = np.not_equal(column, np.array([None], column.dtype))
        return present
    return ~np.isnan(column)


def values(column: Array) -> list[Any]:
    """A column as Python values."""
    if is_repeated(column):
        return values(column[:1]) * len(column)
    if column.dtype.kind == "f" and (missing := np.isnan(column)).any():
        column = np.where(missing, objects([None]), column)
    return list(column.tolist())


def plain_values(column: Array) -> list[Any]:
    """A column as the values that a database or a file holds: dates become ISO text."""
    if column.dtype.kind != "M":
        return values(column)
    days, places = np.unique(column.view(np.int64), return_inverse=True)
    spelled = [day and day.isoformat() for day in days.view(column.dtype).tolist()]
    return values(objects(spelled)[places])
