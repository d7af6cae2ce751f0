"""What can be asked of a lot. `decide` turns each of these into events, or refuses it."""

import datetime as dt
from typing import NamedTuple

from tracker.model.outcomes import Outcomes
from tracker.model.parse import Count
from tracker.model.priors import Prior
from tracker.model.terms import TermOptions, Terms


class OpenLot(NamedTuple):
    name: str
    terms: Terms
    note: str | None = None
    keep_case: bool = False


class OpenLotIfNew(NamedTuple):
    """Opens the lot, if these are its first counts."""

    name: str
    prior: Prior | None = None


class ChangeLot(NamedTuple):
    terms: TermOptions
    name: str | None = None
    note: str | None = None  # an empty one removes the note
    no_target: bool = False
    keep_case: bool = False


class Increase(NamedTuple):
    """Only the seeds that came up since the last look, as in +8."""

    successes: int
    trials: int | None = None


class LogCount(NamedTuple):
    seen: Count | Increase
    today: dt.date
    date: dt.date | None = None
    tray: str | None = None
    open: bool = False
    again: bool = False  # these are new seeds, however like others they look
    amend: bool = False  # this corrects the tray's last look
    note: str | None = None
    rest: Outcomes | None = None
    sown_on: dt.date | None = None
    is_pass_or_fail: bool = False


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
    is_pass_or_fail: bool = False


class VoidBatch(NamedTuple):
    batch: str
    by: str | None = None


Command = OpenLot | OpenLotIfNew | ChangeLot | LogCount | AmendBatch | VoidBatch
