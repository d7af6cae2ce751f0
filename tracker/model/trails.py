"""A trail is all of a tray's looks as one text, which an import stores in the column `looks`.

Each look is WHEN/TOTAL: "7/60 14/61" by days, or "2026-03-03/12 2026-03-06/26" by dates.
"""

import datetime as dt
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tracker.model.groups import Groups
from tracker.model.table import Array, Row, Table, is_present, objects, plain_values

GONE = "gone"  # in place of a trail, in the note that a row has left its sheet


class TrailLook(NamedTuple):
    day: float | None
    date: dt.date | None
    total: int


def stored(looks: Table, trays: Groups) -> Array:
    """Each tray's trail, or None for a tray that was counted once."""
    each_look, starts = _spelled(looks), np.flatnonzero(trays.is_first).tolist()
    each_tray = (each_look[start:end] for start, end in itertools.pairwise([*starts, len(looks)]))
    return objects([" ".join(its) if len(its) > 1 else None for its in each_tray])


def of(trays: Table) -> Array:
    """Each tray's trail. One that stores none has the trail of its only look."""
    return np.where(is_present(trays["looks"]), trays["looks"], objects(_spelled(trays)))


def _spelled(looks: Table) -> list[str]:
    columns = (plain_values(looks[name]) for name in ("day", "date", "successes"))
    return list(map(spelled, *columns))


def spelled(day: float | None, date: dt.date | str | None, total: int) -> str:
    return f"{date or ''}/{total}" if day is None else f"{day:.17g}/{total}"


def parsed(trail: str) -> Iterator[TrailLook]:
    for when, _, total in (look.partition("/") for look in trail.split()):
        if when.count("-") == 2:
            yield TrailLook(None, dt.date.fromisoformat(when), int(total))
        else:
            yield TrailLook(float(when) if when else None, None, int(total))


def looks_in(row: Row) -> list[TrailLook]:
    """Those of its trail, or else its only look."""
    return list(parsed(row["looks"] or spelled(row["day"], row["date"], row["successes"])))


def totals(trail: str) -> str:
    """As in "60, 61"."""
    return ", ".join(look.rpartition("/")[2] for look in trail.split())


def without_last_look(trail: str) -> str:
    return trail.rpartition(" ")[0]
