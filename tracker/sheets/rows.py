"""From cells to typed rows. A blank number is BLANK, never zero."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from tracker.errors import InputError, quoted
from tracker.model import names, parse
from tracker.model.table import Array, Table, objects, repeated
from tracker.sheets import cells
from tracker.sheets.dates import date_reader
from tracker.sheets.grid import Column, Faults, Grid
from tracker.sheets.layout import Layout, Roles, count_role

BLANK = -1


class Reader:
    """Parses each distinct cell of a column once, and notes the rows whose cells are bad."""

    def __init__(self, grid: Grid, roles: Roles, layout: Layout, faults: Faults) -> None:
        self.grid, self.roles, self.layout, self.faults = grid, roles, layout, faults
        self.size = len(grid.rows)

    def columns(self, role: str) -> list[Column]:
        return [self.grid.columns[place] for place in self.roles.get(role, [])]

    def ignored(self) -> list[Column]:
        used = {place for places in self.roles.values() for place in places}
        return [c for place, c in enumerate(self.grid.columns) if c.heading and place not in used]

    def parsed(self, column: Column, parse: Callable[[str], Any]) -> list[Any]:
        found, reasons = [], {}
        for code, text in enumerate(column.texts):
            try:
                found.append(parse(text))
            except InputError as error:
                found.append(None)
                reasons[code] = f"under {quoted(column.heading)}, {error}"
        bad = np.isin(column.codes, list(reasons))
        self.faults.add(self.grid.rows, bad, lambda place: reasons[column.codes[place]])
        return found

    def numbers(self, column: Column, parse: Callable[[str], int | None] | None = None) -> Array:
        found = self.parsed(column, parse or partial(cells.whole, decimal=self.layout.decimal))
        return np.array([BLANK if each is None else each for each in found], np.int64)[column.codes]

    def number(self, role: str, parse: Callable[[str], int | None] | None = None) -> Array:
        columns = self.columns(role)
        return self.numbers(columns[0], parse) if columns else np.broadcast_to(BLANK, self.size)

    def labels(self, role: str) -> tuple[list[str | None], Array]:
        """The names in a role's columns, joined by slashes, and each row's place there."""
        read = cells.label if role == "lot" else cells.tray
        found: list[str | None] = [None]
        codes = np.zeros(self.size, np.int64)
        for column in self.columns(role)[:1]:
            found, codes = self.parsed(column, read), column.codes.astype(np.int64)
        for column in self.columns(role)[1:]:
            parts = self.parsed(column, read)
            pairs, codes = np.unique(codes * len(parts) + column.codes, return_inverse=True)
            joined = [
                (found[pair // len(parts)], parts[pair % len(parts)]) for pair in pairs.tolist()
            ]
            # A lot's first part left blank is most often a name left out, not a name.
            texts = [
                f"{a or ''}/{b or ''}" if a or (b and role != "lot") else "" for a, b in joined
            ]
            found = self.parsed(Column(column.heading, texts, codes), parse.label)
        return found, codes

    def dates(self) -> Array:
        for column in self.columns("date"):
            found = self.parsed(column, date_reader(column.texts, self.layout.date_format))
            return np.array(found, "M8[D]")[column.codes]
        return np.full(self.size, None, "M8[D]")

    def counts(self, sown: Array) -> list[Array]:
        role = count_role(self.roles)
        if role != "germinated":
            return [self._from_shares(column, role, sown) for column in self.columns(role)]
        for column in self.columns(role):
            if any(sign in column.heading.lower() for sign in ("%", "percent", "pct")):
                raise InputError(
                    f"{quoted(column.heading)} holds percentages, not counts. "
                    "Name it with --percent, and give --sown."
                )
        parse = cells.seed if self.layout.seeds_a_row == 1 else None
        return [self.numbers(column, parse) for column in self.columns(role)]

    def _from_shares(self, column: Column, role: str, sown: Array) -> Array:
        found = self.parsed(column, partial(cells.share, out_of=100 if role == "percent" else 1))
        share, slack = np.array([each or (np.nan, 0) for each in found]).T
        unsigned = role == "percent" and not any("%" in text for text in column.texts)
        if unsigned and 0 < max(share[share >= 0], default=0) <= 0.01:
            raise InputError(
                f"Every value under {quoted(column.heading)} is 1 or less. If 0.94 means 94%, "
                "name it with --fraction; if it means 0.94%, write the % sign."
            )
        exact, slack = share[column.codes] * sown, slack[column.codes] * sown + 1e-6
        count = np.round(exact)
        off = abs(count - exact)
        unsure = (off > 1e-6) & ((off > slack) | (1 - off <= slack)) & (sown > 0)
        self.faults.add(
            self.grid.rows,
            unsure,
            lambda at: (
                f"{quoted(column.text(at))} of {sown[at]} fits no one whole count. Check --sown"
            ),
        )
        return np.where(count >= 0, count, BLANK).astype(np.int64)


def distinct(items: Sequence[Any], codes: Array) -> tuple[list[Any], Array]:
    """The same column, with equal items under one code."""
    places: dict[Any, int] = {}
    new_codes = np.array([places.setdefault(item, len(places)) for item in items], np.int64)
    return list(places), new_codes[codes]


def read_rows(reader: Reader) -> tuple[list[str], Table, list[Array]]:
    """The lots' names, a typed row for each row of the grid, and its count in each count column."""
    grid, layout, faults = reader.grid, reader.layout, reader.faults
    for column in grid.columns[grid.width :]:
        reason = "has more cells than the header. Put quotes around a cell that holds a separator"
        faults.add(grid.rows, column.where(bool), lambda _: reason)  # noqa: B023
    fixed = layout.seeds_a_row
    sown = reader.number("sown") if fixed is None else np.broadcast_to(fixed, reader.size)
    counts = reader.counts(sown)
    lots, lot = [layout.into], np.zeros(reader.size, np.int64)
    if layout.into is None:
        lots, lot = distinct(*reader.labels("lot"))
    trays, tray = reader.labels("tray")
    notes = [objects(reader.parsed(c, cells.note))[c.codes] for c in reader.columns("note")]
    ids = [objects(column.texts)[column.codes] for column in reader.columns("export id")]
    rows = Table(
        row=grid.rows,
        lot=lot,
        tray=objects(trays)[tray] if len(trays) > 1 else repeated(trays[0], reader.size),
        tray_code=distinct([names.tray_key(each) for each in trays], tray)[1],
        date=reader.dates(),
        day=reader.number("day", cells.day),
        note=notes[0] if notes else repeated(None, reader.size),
        export_id=ids[0] if ids else repeated("", reader.size),
        trials=sown,
        remaining=reader.number("remaining"),
        weight=reader.number("weight"),
    )
    return [name or "" for name in lots], rows, counts
