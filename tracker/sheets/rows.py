"""From cells to typed rows. A blank number is NaN, never zero."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tracker.errors import Choice, InputError, option, quoted
from tracker.model import parse
from tracker.model.outcomes import OUTCOMES
from tracker.model.table import Array, Table, objects, unfilled
from tracker.sheets import cells, dates
from tracker.sheets.faults import Faults
from tracker.sheets.grid import Column, Grid
from tracker.sheets.layout import Layout
from tracker.sheets.matching import label_keys
from tracker.sheets.roles import Roles, count_role


class Reader:
    """Parses each distinct cell of a column once, and notes the rows whose cells are bad."""

    def __init__(self, grid: Grid, roles: Roles, layout: Layout, faults: Faults) -> None:
        self.grid, self.roles, self.layout, self.faults = grid, roles, layout, faults
        self.size = len(grid.rows)

    def columns(self, role: str) -> list[Column]:
        return self.grid.in_roles(self.roles, role)

    def unused(self) -> list[Column]:
        return self.grid.unused(self.roles)

    def read(self) -> tuple[list[str], Table, list[Array]]:
        """The lots' names, a typed row for each row of the grid, and each column of counts."""
        layout, size = self.layout, self.size
        too_long = "has more cells than the header. Put quotes around a cell that holds a separator"
        for column in self.grid.columns[self.grid.width :]:
            self.faults.add(self.grid.rows, column.where(bool), too_long)
        sown = self._sum("sown")
        if layout.seeds_a_row is not None:
            sown = np.broadcast_to(float(layout.seeds_a_row), size)
        counts = [self._counts(column, sown) for column in self.columns(count_role(self.roles))]
        named, lot = self._labels("lot", cells.label)
        places = {name: place for place, name in enumerate(dict.fromkeys(named))}
        trays, tray = self._labels("tray", cells.tray)
        sown_on = self._dates("sown_on")
        if layout.sowing_date:
            sown_on = np.broadcast_to(np.datetime64(layout.sowing_date), size)
        rows = Table(
            row=self.grid.rows,
            lot=np.array([places[name] for name in named], np.int32)[lot],
            tray=_texts(trays, tray),
            label=label_keys(trays)[tray] if "tray" in self.roles else unfilled("i8", size),
            date=self._dates("date"),
            day=self._sum("day", partial(cells.day, heading=layout.day or "")),
            sown_on=sown_on,
            note=self._text("note", cells.note),
            export_id=self._text("export id", lambda text: text or None),
            trials=sown,
            remaining=self._sum("remaining"),
            weight=self._sum("weight"),
            **{name: self._outcome(name) for name in OUTCOMES},
        )
        return [layout.into or name or "" for name in places], rows, counts

    def _parsed(self, column: Column, read: Callable[[str], Any], *choices: Choice) -> list[Any]:
        """The value of each distinct cell, with None for a bad one."""
        found, errors = [], {}
        for code, text in enumerate(column.texts):
            try:
                found.append(read(text))
            except InputError as error:
                found.append(None)
                errors[code] = error

        def reason(place: int) -> str:
            cause = errors[column.codes[place]].message
            if column.text(place) == cells.UNCALCULATED:
                cause = "a formula was never calculated. Open the workbook, recalculate and save it"
            return f"under {quoted(column.heading)}, {cause}"

        offers = [choice for error in errors.values() for choice in error.offers]
        bad = np.isin(column.codes, list(errors))
        self.faults.add(self.grid.rows, bad, reason, *offers, *choices)
        return found

    def _numbers(self, column: Column, read: Callable[[str], float | None] | None = None) -> Array:
        read = read or partial(cells.whole, decimal=self.layout.decimal)
        numbers: Array = np.array(self._parsed(column, read), float)[column.codes]
        return numbers

    def _sum(self, role: str, read: Callable[[str], float | None] | None = None) -> Array:
        """A role's columns added up. It is blank only where all of them are."""
        total = unfilled("f8", self.size)
        for numbers in (self._numbers(column, read) for column in self.columns(role)):
            total = np.where(np.isnan(total), numbers, total + np.nan_to_num(numbers))
        return total

    def _outcome(self, name: str) -> Array:
        if name not in self.roles:
            return unfilled("i8", self.size)
        return np.nan_to_num(self._sum(name)).astype(np.int64)

    def _text(self, role: str, read: Callable[[str], str | None]) -> Array:
        for column in self.columns(role):
            return _texts(self._parsed(column, read), column.codes)
        return unfilled("O", self.size)

    def _labels(self, role: str, read: Callable[[str], str | None]) -> tuple[list[Any], Array]:
        """The names in a role's columns, joined by slashes, and each row's place among them."""
        if not (columns := self.columns(role)):
            return [None], unfilled("i8", self.size)
        names, codes = self._parsed(columns[0], read), columns[0].codes
        for column in columns[1:]:
            parts = self._parsed(column, read)
            both = codes.astype(np.int64) * len(parts) + column.codes
            distinct, codes = np.unique(both, return_inverse=True)
            pairs = (divmod(each, len(parts)) for each in distinct.tolist())
            joined = [_joined_name(names[a], parts[b], role) for a, b in pairs]
            names = self._parsed(Column(column.heading, joined, codes), parse.label)
        return names, codes

    def _dates(self, role: str) -> Array:
        for column in self.columns(role):
            if self.grid.tab.counts_from_1904 and any(map(dates.is_serial, column.texts)):
                raise InputError(
                    f"{quoted(column.heading)} holds dates as plain numbers, in a workbook that "
                    "counts days from 1904. Format those cells as dates, and save it."
                )
            choices = []
            if not self.layout.named(role) and not any(map(dates.is_date, column.texts)):
                ignore = [*self.layout.ignore, column.heading]
                choices = [Choice("that column does not hold dates", {"ignore": ignore})]
            read = dates.date_reader(column.texts, self.layout.date_format)
            return np.array(self._parsed(column, read, *choices), "M8[D]")[column.codes]
        return unfilled("M8[D]", self.size)

    def _counts(self, column: Column, sown: Array) -> Array:
        if (role := count_role(self.roles)) != "germinated":
            return self._from_shares(column, role, sown)
        if re.search(r"%|percent|pct", column.heading.lower()):
            raise InputError(
                f"{quoted(column.heading)} holds percentages, not counts. "
                f"Name it with {option('percent')}, and give {option('sown')}."
            )
        if not self.layout.by_the_seed:
            return self._numbers(column)
        if dated := {text for text in column.texts if dates.is_date(text) and not text.isdecimal()}:
            # The date on which each seed came up. Here a blank says that it never did.
            return self._numbers(column, lambda text: text in dated or cells.seed(text) or 0)
        return self._numbers(column, cells.seed)

    def _from_shares(self, column: Column, role: str, sown: Array) -> Array:
        found = self._parsed(column, partial(cells.share, out_of=100 if role == "percent" else 1))
        share, slack = np.array([each or (np.nan, 0) for each in found]).T
        unsigned = role == "percent" and not any("%" in text for text in column.texts)
        if unsigned and 0 < max(share[share >= 0], default=0) <= 0.01:
            raise InputError(
                f"Every value under {quoted(column.heading)} is 1 or less. "
                "If 0.94 means 0.94%, write the % sign.",
                Choice("0.94 means 94%", {"percent": None, "fraction": list(self.layout.percent)}),
            )
        exact, slack = share[column.codes] * sown, slack[column.codes] * sown + 1e-6
        count: Array = np.round(exact)
        off = abs(count - exact)
        self.faults.add(
            self.grid.rows,
            (off > 1e-6) & ((off > slack) | (1 - off <= slack)) & (sown > 0),
            lambda at: (
                f"{quoted(column.text(at))} of {sown[at]:.0f} fits no one whole count. "
                "Check the number sown"
            ),
        )
        return count


def _joined_name(first: str | None, second: str | None, role: str) -> str:
    """A lot's first part left blank is most often a name left out, and not a name."""
    return f"{first or ''}/{second or ''}" if first or (second and role != "lot") else ""


def _texts(distinct: list[str | None], codes: Array) -> Array:
    if not any(distinct):
        return unfilled("O", len(codes))
    texts: Array = objects(distinct)[codes]
    return texts
