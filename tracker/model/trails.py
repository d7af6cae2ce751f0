"""A trail is all of a tray's looks as one text, which an import stores in the column `looks`.

Each look is WHEN/TOTAL: "7/60 14/61" by days, or "2026-03-03/12 2026-03-06/26" by dates.
"""

import itertools

import numpy as np

from tracker.model.groups import Groups, lookup
from tracker.model.table import Array, Table, is_present, objects, plain_values

GONE = "gone"  # in place of a trail, in the note that a row has left its sheet


def stored(looks: Table, trays: Groups) -> Array:
    """Each tray's trail, or None for a tray that was counted once."""
    spelled, starts = _spelled(looks), np.flatnonzero(trays.is_first).tolist()
    each_tray = (spelled[start:end] for start, end in itertools.pairwise([*starts, len(looks)]))
    return objects([" ".join(its) if len(its) > 1 else None for its in each_tray])


def of(trays: Table) -> Array:
    """Each tray's trail. One that stores none has the trail of its only look."""
    return np.where(is_present(trays["looks"]), trays["looks"], objects(_spelled(trays)))


def _spelled(looks: Table) -> list[str]:
    columns = (plain_values(looks[name]) for name in ("day", "date", "successes"))
    return [
        f"{date or ''}/{total}" if day is None else f"{day:.17g}/{total}"
        for day, date, total in zip(*columns, strict=True)
    ]


def totals(trail: str) -> str:
    """As in "60, 61"."""
    return ", ".join(look.rpartition("/")[2] for look in trail.split())


def without_last_look(trail: str) -> str:
    return trail.rpartition(" ")[0]


def earlier_looks(events: Table) -> Table:
    """The looks in these events' trails, each with its event's `curve`.

    The look that the event itself holds is left out, since that one may be amended again.
    """
    trails = zip(events["curve"].tolist(), events["looks"], strict=True)
    parts = [(tray, *look.split("/")) for tray, trail in trails for look in trail.split()]
    whens = [(when, None) if when.count("-") == 2 else (None, when or None) for _, when, _ in parts]
    looks = Table(
        curve=np.array([tray for tray, _, _ in parts], np.int64),
        date=np.array([date for date, _ in whens], "M8[D]"),
        day=np.array([day for _, day in whens], float),
        successes=np.array([total for _, _, total in parts], np.int64),
    )
    own = events.take(lookup(events["curve"], looks["curve"]))
    return looks.take((looks["day"] != own["day"]) & (looks["date"] != own["date"]))
