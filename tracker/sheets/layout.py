"""The options of an import: those that a sheet remembers, and those for one import only."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from tracker.errors import InputError, Options, given_only, option, quoted
from tracker.model import outcomes, parse
from tracker.model.outcomes import OUTCOMES

LONGEST_PAUSE = 60  # days between two looks, past which a label may be on other seeds
COUNTS = ("germinated", "percent", "fraction")
SIZES = ("sown", "remaining", "weight")
COLUMN_OPTIONS = ("lot", "tray", "date", "day", "note", "sown_on", "ignore", *COUNTS, *SIZES)
_OTHER_NAMES = {"successes": "germinated", "trials": "sown"}
_REPEATABLE = ("lot", "tray", "ignore", "remaining", "rest", *COUNTS)
_EXCLUSIVE = (
    ("lot", "into"),
    COUNTS,
    ("sown", "remaining"),
    ("percent", "fraction", "remaining", "weight"),
    ("partial", "cumulative", "separate"),
    ("partial", "cumulative", "weight"),
    ("finished", "open"),
    ("finished", "final_day"),
    ("update", "reused"),
    ("skip_known", "update_known", "new"),
)


@dataclass(frozen=True)
class Answers:
    """The options that hold for one import only."""

    source: str | None = None
    update: bool = False
    reused: bool = False
    skip_known: bool = False
    update_known: bool = False
    new: bool = False
    separate: bool = False  # given this time, and not just remembered
    on: dt.date | None = None
    skip_rows: tuple[int, ...] = ()
    skip_none: bool = False  # forget the rows that were skipped before
    dry_run: bool = False


@dataclass(frozen=True)
class Layout:
    """The options that say how a sheet is read. The sheet remembers them."""

    lot: Sequence[str] = ()
    into: str | None = None
    germinated: Sequence[str] = ()
    percent: Sequence[str] = ()
    fraction: Sequence[str] = ()
    sown: str | None = None
    remaining: Sequence[str] = ()
    weight: str | None = None
    rest: Sequence[str] = ()
    tray: Sequence[str] = ()
    date: str | None = None
    day: str | None = None
    sown_on: str | None = None
    note: str | None = None
    ignore: Sequence[str] = ()
    partial: bool = False
    cumulative: bool = False
    separate: bool = False
    finished: bool = False
    open: bool = False
    final_day: int | None = None
    gap: int | None = None
    skip_blank: bool = False
    date_format: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    keep_case: bool = False

    @property
    def options(self) -> Options:
        return given_only(vars(self))

    def changed(self, options: Options) -> "Layout":
        """With these options, and without those that they rule out."""
        given = given_only(options)
        ruled_out = {name for group in _EXCLUSIVE if given.keys() & group for name in group}
        kept = {name: value for name, value in self.options.items() if name not in ruled_out}
        return layout_of(kept | options)

    @property
    def seeds_a_row(self) -> int | None:
        """The number sown, where it is given in place of a column."""
        if number := re.fullmatch(r"(-?\d{1,18})(\.0)?", str(self.sown).strip()):
            return int(number[1])
        return 1 if self.weight and self.sown is None else None

    @property
    def sowing_date(self) -> dt.date | None:
        """The date of sowing, where it is given in place of a column."""
        is_date = re.fullmatch(r"\d{4}\D\d+\D\d+|today|yesterday", self.sown_on or "")
        return parse.date(is_date[0]) if is_date else None

    @property
    def by_the_seed(self) -> bool:
        """Whether a row is one seed, or `weight` seeds that did alike."""
        return self.seeds_a_row == 1

    @property
    def has_looks(self) -> bool:
        return self.partial or self.cumulative

    def named(self, role: str) -> list[str]:
        """The headings, or runs of headings, that were given for a role."""
        if role in OUTCOMES:
            parts = (each.partition("=") for each in self.rest)
            return [column or name for name, _, column in parts if outcomes.outcome(name) == role]
        is_value = {"sown": self.seeds_a_row is not None, "sown_on": self.sowing_date}.get(role)
        given = None if is_value else getattr(self, role, None)
        return [given] if isinstance(given, str) else list(given or ())


def layout_of(options: Options) -> Layout:
    flags = {
        f.name: bool(options.get(f.name))
        for f in fields(Layout) + fields(Answers)
        if f.type is bool
    }
    given = given_only(options | flags)
    for other, usual in _OTHER_NAMES.items():
        if other in given and usual in given:
            raise InputError(f"{option(other)} is another name for {option(usual)}. Give one.")
    given = {_OTHER_NAMES.get(name, name): value for name, value in given.items()}
    for group in _EXCLUSIVE:
        if len(clashing := [option(name) for name in group if name in given]) > 1:
            raise InputError(f"{' and '.join(clashing)} do not go together. Give one of them.")
    names = [each.name for each in fields(Layout) if each.name in given]
    layout = Layout(**{name: _parsed(name, given[name]) for name in names})
    if layout.decimal not in (None, ".", ","):
        raise InputError("The decimal mark is . or , (a point or a comma).")
    if layout.sowing_date:  # so that "today" is still that day next week
        return replace(layout, sown_on=str(layout.sowing_date))
    return layout


def _parsed(name: str, value: Any) -> Any:
    if name in _REPEATABLE:
        return tuple(map(str, value if isinstance(value, list | tuple) else [value]))
    if name in ("gap", "final_day"):
        return parse.whole(value, option(name), least=0)
    if name == "into":
        return parse.name(value)
    return value if value is True else str(value)


def answers_of(options: Options) -> Answers:
    given: Options = {each.name: options.get(each.name) for each in fields(Answers)}
    given["source"] = parse.label(given["source"], "A source's name")
    given["on"] = given["on"] and parse.date_counted(given["on"])
    given["skip_none"] = given["skip_rows"] in ("none", ("none",), ["none"])
    given["skip_rows"] = () if given["skip_none"] else row_numbers(given["skip_rows"])
    return Answers(**given)


def row_numbers(typed: Any) -> tuple[int, ...]:
    """As in 3, "3,17", "20-25" or [3, 17]."""
    several = [typed] if isinstance(typed, str | int) else typed or []
    rows: list[int] = []
    for part in filter(None, re.split(r"[,\s]+", ",".join(map(str, several)))):
        if not (span := re.fullmatch(r"(\d{1,7})(?:-(\d{1,7}))?", part)):
            raise InputError(f"{quoted(part)} is not a row's number. Give them as in 3,17,20-25.")
        ends = sorted([int(span[1]), int(span[2] or span[1])])
        rows += range(ends[0], ends[1] + 1)
    return tuple(rows)
