"""A totals row is not a batch. One that says so and adds up is passed over; a doubt is asked."""

import re
from functools import partial
from typing import NamedTuple

import numpy as np

from tracker.model.groups import Groups
from tracker.model.table import Array
from tracker.sheets.cells import number
from tracker.sheets.grid import Column, Grid
from tracker.sheets.layout import COUNTS, SIZES, Layout
from tracker.sheets.roles import Roles

_TOTAL = (
    r"(?:(?:grand|sub|overall)[ -]?)?(?:total[es]?|totaal|sum|summe|gesamt|итого|合計|合计|합계)"
)
_MEAN = "mean|average|avg"
_STEMS = ("tota", "sum", "gesamt", "итого", "合", "합", "mean", "av", "all")
_says_total = re.compile(rf"(?i)\W*{_TOTAL}\W*").fullmatch
_names_a_total = re.compile(rf"(?i){_TOTAL}(?: of| for)?\W+(.+)|(.+?)\W+{_TOTAL}\W*").fullmatch
_says_mean = re.compile(rf"(?i)\W*(?:{_MEAN})\W*").fullmatch
_hints = re.compile(rf"(?i)\b(?:{_TOTAL}|{_MEAN}|overall)\b|^all(?: lots)?$").search


class Totals(NamedTuple):
    """Each marks some of a grid's rows."""

    certain: Array
    stale: Array  # they say that they are totals, but do not add up
    possible: Array  # they add up, but do not say so


def find_totals(grid: Grid, roles: Roles, layout: Layout) -> Totals:
    lots = next(iter(grid.in_roles(roles, "lot")), None)
    no_rows = np.zeros(len(grid.rows), bool)
    nameless = ~lots.where(bool) if lots else no_rows
    claims, means, hints, gaps = _labelled(grid, roles)
    cell = partial(_number, layout.decimal or ".,")
    numbers = np.column_stack([c.read(cell, float) for c in grid.in_roles(roles, *COUNTS, *SIZES)])
    sums = _Sums(numbers, ~(claims | nameless), Groups(lots.codes if lots else no_rows))

    certain = sums.fit(claims | nameless, least=1, averaging=means)
    certain |= claims & np.isnan(numbers).all(axis=1)
    possible = sums.fit(hints | gaps, least=2, averaging=hints)
    if "sown" in roles:
        possible |= _unlabelled(sums, lots)
    possible &= ~certain & (numbers[:, 0] > 0) & ("export id" not in roles)
    return Totals(certain, claims & ~certain, possible)


def _labelled(grid: Grid, roles: Roles) -> tuple[Array, Array, Array, Array]:
    """Marks the rows that claim to be totals; means; that only hint so; that lack a label."""
    claims, means, hints, gaps = (np.zeros(len(grid.rows), bool) for _ in range(4))
    naming = grid.in_roles(roles, "lot", "tray", "date", "day")
    in_use = grid.in_roles(roles, *roles.keys() - {"ignore"})
    for column in (c for c in grid.columns if c in naming or c not in in_use):
        filled = column.where(bool)
        gaps |= ~filled & (filled.mean() > 0.5)
        all_text = "\n".join(column.texts).lower()  # one search rules out most columns
        if any(stem in all_text for stem in _STEMS):
            claims |= column.where(partial(_is_claim, set(column.texts)))
            if column in naming:
                means |= column.where(_says_mean)
            if column in naming or any(map(str.isdecimal, column.texts)):  # such as replicates
                hints |= column.where(_hints)
    claims |= means
    for column in grid.in_roles(roles, "export id"):
        claims &= ~column.where(bool)  # an exported batch is one, whatever its lot is called
    return claims, means, hints, gaps


def _is_claim(column: set[str], text: str) -> bool:
    named = _names_a_total(text)  # "rye total", where rye is in the same column
    return bool(_says_total(text) or (named and (named[1] or named[2]) in column))


def _number(marks: str, text: str) -> object:
    """Under the first of these decimal marks that fits, and otherwise NaN."""
    readings = (number(text.rstrip("% "), mark) for mark in marks)
    return next((each for each in readings if each is not None), np.nan)


class _Sums:
    """What the data rows add up to: above a row, below it, since the last total, or in its lot."""

    def __init__(self, numbers: Array, is_data: Array, lots: Groups) -> None:
        self.numbers, self.is_data, self.lots = numbers, is_data, lots
        # The sums before each row and after the last. The extra column counts the rows summed.
        self.before = np.zeros((len(numbers) + 1, numbers.shape[1] + 1))
        self.before[1:, :-1], self.before[1:, -1] = np.nan_to_num(numbers), 1
        self.before[1:][~is_data] = 0
        np.cumsum(self.before, axis=0, out=self.before)

    def fit(self, rows: Array, least: int, averaging: Array) -> Array:
        """Marks those of `rows` that are the sum, or if `averaging` the mean, of `least` rows."""
        fits, at = np.zeros(len(rows), bool), np.flatnonzero(rows)
        if not len(at):
            return fits
        data = np.flatnonzero(self.is_data)
        nearest_data_above = np.append(0, data)[np.searchsorted(data, at)]
        spans = [self.before[at], self.before[-1:] - self.before[at + 1]]
        for stretches in (Groups(self.is_data), self.lots):
            start = np.flatnonzero(stretches.is_first)[stretches.number[nearest_data_above]]
            spans.append(self.before[at] - self.before[start])
        given = ~np.isnan(self.numbers[at])
        for span in spans:
            total, size = span[:, :-1], span[:, -1:]
            is_sum = abs(total - self.numbers[at]) < 1e-6
            is_mean = averaging[at, None] & (abs(total / size.clip(1) - self.numbers[at]) < 0.51)
            fits[at] |= (is_sum | is_mean | ~given).all(1) & given.any(1) & (size[:, 0] >= least)
        return fits


def _unlabelled(sums: _Sums, lots: Column | None) -> Array:
    """A last row of its own name that sums the rest; or last rows that do so in every lot."""
    ends = sums.lots.is_last
    fits = sums.fit(ends, least=2, averaging=np.zeros_like(ends))
    in_every_lot = fits[ends].all() and (ends.sum() > 1 or len(ends) > 3 or lots is None)
    if not in_every_lot:
        fits[:-1] = False
        fits[-1] &= lots is not None and (lots.codes == lots.codes[-1]).sum() == 1
    return fits
