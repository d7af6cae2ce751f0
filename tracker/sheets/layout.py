"""The options of an import, and which column they say is what."""

import datetime as dt
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from tracker.errors import InputError, Options, option, quoted
from tracker.model import outcomes, parse
from tracker.model.outcomes import OUTCOMES

Roles = dict[str, list[int]]  # each role's columns, by position
EXPORT_ID = "tracker_id"
LONGEST_PAUSE = 60  # days between two looks, past which a label may be on other seeds
PLAIN = {
    "lot": ("lot",),
    "germinated": ("germinated", "successes"),
    "sown": ("sown", "trials"),
    "date": ("date",),
    "tray": ("tray",),
    "note": ("note", "notes"),
    "export id": (EXPORT_ID,),
}
COUNTS = ("germinated", "percent", "fraction")
SIZES = ("sown", "remaining", "weight")
COLUMN_OPTIONS = ("lot", "tray", "date", "day", "note", "sown_on", "ignore", *COUNTS, *SIZES)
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


class MissingColumns(InputError):
    """The sheet lacks a column that is needed."""

    wants_preview = True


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

    def roles(self, headings: Sequence[str]) -> Roles:
        keys = [key(heading) for heading in headings]
        roles = {
            role: [place for name in self.named(role) for place in places(name, headings, keys)]
            for role in (*COLUMN_OPTIONS, *OUTCOMES)
        }
        taken = {place for found in roles.values() for place in found}
        plain = self._plain_headings(is_export=EXPORT_ID in keys)
        for role, names in plain.items():
            roles[role] = [p for p, each in enumerate(keys) if each in names and p not in taken]
        roles = {role: found for role, found in roles.items() if found}
        needed = ["lot", "germinated"] + ["sown"] * (not (self.partial and "day" in roles))
        if lacking := [role for role in needed if role in plain and role not in roles]:
            raise MissingColumns(f"No column is headed {' or '.join(lacking)}.")
        for role in plain:
            if len(roles.get(role, [])) > 1:
                both = " and ".join(quoted(headings[place]) for place in roles[role])
                raise InputError(
                    f"Both {both} could be {role}. Rename one, or give {option(role)}."
                )
        for once_each in ((*COUNTS, *SIZES, "ignore"), (*COUNTS, "sown", "ignore", *OUTCOMES)):
            used = [place for role in once_each for place in roles.get(role, [])]
            if twice := [place for place in used if used.count(place) > 1]:
                raise InputError(
                    f"Column {quoted(headings[twice[0]])} is named twice. Name it once."
                )
        return roles

    def _plain_headings(self, is_export: bool) -> dict[str, tuple[str, ...]]:
        """The roles that no option settles, each with the headings that it goes by."""
        settled = {
            "lot": self.into,
            "germinated": self.percent or self.fraction,
            "sown": self.remaining or self.seeds_a_row is not None,
            "sown_on": self.sown_on,
        }
        plain = PLAIN | ({"day": ("day", "days")} if self.has_looks else {})
        plain |= {name: (name,) for name in ("sown_on", *OUTCOMES) if is_export}
        return {role: h for role, h in plain.items() if not (self.named(role) or settled.get(role))}


def given_only(options: Options) -> Options:
    """Without those left at None, False or empty. A zero is a value."""
    return {
        n: v for n, v in options.items() if v is not None and v is not False and v not in ((), [])
    }


def layout_of(options: Options) -> Layout:
    given = given_only(options)
    for group in _EXCLUSIVE:
        if len(clashing := [option(name) for name in group if name in given]) > 1:
            raise InputError(f"{' and '.join(clashing)} do not go together. Give one of them.")
    given = {each.name: given[each.name] for each in fields(Layout) if each.name in given}
    for name, value in given.items():
        if name in _REPEATABLE:
            given[name] = tuple(map(str, value if isinstance(value, list | tuple) else [value]))
        elif name in ("gap", "final_day"):
            given[name] = parse.whole(value, option(name), least=0)
        elif name == "into":
            given[name] = parse.name(value)
        elif value is not True:
            given[name] = str(value)
    if given.get("decimal") not in (None, ".", ","):
        raise InputError("The decimal mark is . or , (a point or a comma).")
    if sown_on := Layout(**given).sowing_date:
        given["sown_on"] = str(sown_on)  # so that "today" is still that day next week
    return Layout(**given)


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


def key(heading: object) -> str:
    spelled = unicodedata.normalize("NFKC", str(heading)).casefold()
    return " ".join(spelled.split()).strip("\ufeff#* ")


def pattern(heading: str) -> str:
    """What headings such as D7 and D14 have in common."""
    return re.sub(r"\d+(?:[.,]\d+)?", "0", key(heading))


def count_role(roles: Roles) -> str:
    return next(role for role in COUNTS if role in roles)


def places(name: str, headings: Sequence[str], keys: list[str]) -> list[int]:
    """The column of that heading, or the columns of a run such as D7..D21."""
    if key(name) not in keys and ".." in name:
        ends = sorted(places(end, headings, keys)[0] for end in name.split("..", 1))
        return [place for place in range(ends[0], ends[1] + 1) if keys[place]]
    found = [place for place, each in enumerate(keys) if each and each == key(name)]
    found = [place for place in found if headings[place] == name.strip()] or found
    if not found:
        raise MissingColumns(f"No column is headed {quoted(name)}.")
    if len(found) > 1:
        raise InputError(f"Two columns are headed {quoted(name)}. Rename one in the sheet.")
    return found
