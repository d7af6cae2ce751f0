"""What can be asked of a ledger. `decide` turns each of these into events, or refuses it."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tracker.model.outcomes import Outcomes, OutcomesLike
from tracker.model.parse import Count, CountLike, DateLike
from tracker.model.priors import Prior
from tracker.model.terms import TermOptions, Terms


@dataclass(frozen=True, slots=True)
class Entry:
    """One count with its own options, for logging several that differ in one write."""

    count: CountLike
    tray: str | None = None
    open: bool = False
    again: bool = False
    on: DateLike | None = None
    note: str | None = None
    line: int | None = None  # named in the error, if the entry is refused
    rest: OutcomesLike | None = None
    sown_on: DateLike | None = None
    amend: bool = False
    partial: bool = False


class OpenLot(NamedTuple):
    name: str
    terms: Terms
    note: str | None = None
    keep_case: bool = False


class ChangeLot(NamedTuple):
    terms: TermOptions
    name: str | None = None
    note: str | None = None  # an empty one removes the note
    no_target: bool = False
    keep_case: bool = False


class LogCounts(NamedTuple):
    name: str
    entries: Sequence[Entry]
    today: dt.date
    prior: Prior | None = None


class AmendBatch(NamedTuple):
    """Whatever is None stays as it is. An empty note or tray removes it."""

    batch: str  # a number, or a tray's label
    by: str | None = None  # "number" or "tray", where it could be either
    new_count: Count | None = None
    date: dt.date | None = None
    note: str | None = None
    tray: str | None = None
    rest: Outcomes | None = None
    sown_on: dt.date | None = None


class VoidBatch(NamedTuple):
    batch: str
    by: str | None = None


Command = OpenLot | ChangeLot | LogCounts | AmendBatch | VoidBatch
