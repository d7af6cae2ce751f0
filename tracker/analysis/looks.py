"""Each tray's looks as they stand, read back from its events."""

import numpy as np

from tracker.model import trails
from tracker.model.columns import Action, is_about, places_among
from tracker.model.fold import Fold
from tracker.model.groups import Groups, filled_down
from tracker.model.table import Table, is_present


def standing_looks(fold: Fold, trays: Table) -> Table:
    """A row for each look: its `day` from sowing, its running `total`, and its `curve`.

    A curve is a tray's place in `trays`, and a day that cannot be told is NaN. The fold must have
    been read with its `looks` column.
    """
    events = fold.batch_events
    is_look = fold.is_live & events.has("action", (Action.COUNTED, Action.AMENDED))
    events = events.only("lot", "batch", "action", "date", "day", "successes", "looks")
    events = events.take(is_look & is_about(events, trays))
    events = events.with_columns(curve=places_among(trays, events))
    looks = _as_amended(events.sorted_by("curve"))
    by_date = (looks["date"] - trays["sown_on"][looks["curve"]]) / np.timedelta64(1, "D")
    day = np.where(is_present(looks["day"]), looks["day"], by_date)
    return _in_order(Table(curve=looks["curve"], day=day, total=looks["successes"]))


def _as_amended(events: Table) -> Table:
    """An amendment replaces the look before it or, if it has a sheet's trail, all of them."""
    amends = events["action"] == Action.AMENDED
    versions = Groups(events["curve"], breaks=~amends)  # a look and its amendments
    # The first release stored no day with an amendment by hand, so the newest one given stands.
    is_given = is_present(events["day"]) | versions.is_first
    events = events.with_columns(day=filled_down(events["day"], is_given))

    has_trail, trays = amends & is_present(events["looks"]), Groups(events["curve"])
    is_replaced = trays.running_sum(has_trail) < trays.spread(trays.sum(has_trail))
    in_trails = _in_trails(events.take(has_trail & ~is_replaced))
    return Table.joined(in_trails, events.take(versions.is_last & ~is_replaced)).sorted_by("curve")


def _in_trails(events: Table) -> Table:
    """Without the look that each event itself holds, since that one may be amended again."""
    rows = [
        {"curve": curve, "date": look.date, "day": look.day, "successes": look.total}
        for curve, trail, day, date in events.tuples("curve", "looks", "day", "date")
        for look in trails.parsed(trail)
        if (look.day is None or look.day != day) and (look.date is None or look.date != date)
    ]
    return Table.typed(rows, {"curve": "i8", "date": "M8[D]", "day": "f8", "successes": "i8"})


def _in_order(looks: Table) -> Table:
    """Where looks disagree the newer is right, so days always rise and totals never fall."""
    trays = Groups(looks["curve"])
    next_day = np.roll(trays.least_to_come(looks["day"]), -1)
    looks = looks.with_columns(total=trays.least_to_come(looks["total"]))
    return looks.take(trays.is_last | ~(looks["day"] >= next_day))
