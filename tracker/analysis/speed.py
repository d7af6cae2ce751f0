"""How fast seeds germinated, tray by tray and lot by lot, in days from sowing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from tracker.analysis import germination
from tracker.analysis.evidence import of_lots
from tracker.analysis.looks import standing_looks
from tracker.analysis.scope import Scope
from tracker.analysis.unanswerable import NoDays
from tracker.model.events import Settings
from tracker.model.fold import Fold
from tracker.model.groups import Groups, sums
from tracker.model.table import Array, Table, is_present, objects
from tracker.result import Result

# Why a tray has no figures. For all but the first it is also left out of its lot's curve.
NO_GERMINATION, STILL_OPEN, ONE_LOOK = "no germination", "still open", "one look"
NO_DAYS, BEFORE_SOWING = "no days", "counted before sowing"
PER = ("lot", "tray", "day")


@dataclass(frozen=True)
class Speed(Result):
    """A figure that cannot be given is None. `per` says which of the three tables is its rows."""

    lots: Table
    trays: Table
    curves: Table
    per: str = field(repr=False)
    scope: Scope = field(repr=False)
    has_terms: bool = field(repr=False)  # some lot credits or excludes an outcome

    @property
    def rows(self) -> Table:
        return {"lot": self.lots, "tray": self.trays, "day": self.curves}[self.per]

    def data(self) -> Any:
        if self.per != "lot":
            return self.rows
        trays = iter(self.trays)
        own = objects([list(islice(trays, size)) for size in self.lots["batches"]])
        return {"level": self.scope.level, "lots": self.lots.with_columns(trays=own)}


def speed(fold: Fold, lots: Sequence[Settings], scope: Scope, per: str) -> Speed:
    numbers, names = [lot.number for lot in lots], objects([lot.name for lot in lots])
    trays = Table.joined(scope.window(fold.finished), fold.open_trays)
    trays = trays.take(trays.has("lot", numbers))
    trays = trays.with_columns(place=of_lots(trays, numbers)["lot"]).sorted_by("place", "batch")
    looks = standing_looks(fold, trays)
    if len(trays) and not is_present(looks["day"]).any():
        raise NoDays(names[trays["place"][0]], int(trays["batch"][0]))
    # A count of none at sowing tells nothing, and must not pass for a first look.
    looks = looks.take((looks["day"] != 0) | (looks["total"] > 0) | Groups(looks["curve"]).is_last)
    reason = _reasons(trays, looks)
    is_used = ~is_present(reason) | (reason == NO_GERMINATION)
    steps = germination.steps_of(looks.take(is_used[looks["curve"]] & (looks["day"] >= 0)))
    curves = germination.added_up(steps, trays["place"][steps["curve"]])

    size, ends = len(trays), Groups(looks["curve"])
    t50 = germination.day_of_share(steps, np.full(size, 0.5))
    each_tray = Table(
        lot=names[trays["place"]],
        **trays.only("batch", "tray").columns,
        germinated=trays["successes"],
        sown=trays["trials"],
        last_day=looks["day"][ends.is_last],
        t50=t50,
        mean_time=germination.mean_of(steps["day"], steps, steps["curve"], size),
        half_by_first_look=is_used & (looks["total"][ends.is_first] > trays["successes"] / 2),
        reason=reason,
    )
    each_lot = Table(
        lot=names,
        batches=np.bincount(trays["place"], minlength=len(lots)),
        left_out=sums(~is_used, trays["place"], len(lots)),
        germinated=sums(trays["successes"] * is_used, trays["place"], len(lots)),
        sown=sums(trays["trials"] * is_used, trays["place"], len(lots)),
        **_figures(steps, trays["place"][steps["curve"]], curves, len(lots), scope.level).columns,
    )
    each_day = Table(
        lot=names[curves["curve"]],
        day=curves["day"],
        germinated=curves["total"],
        sown=each_lot["sown"][curves["curve"]],
    )
    has_terms = any(lot.terms.credit or lot.terms.exclude for lot in lots)
    return Speed(each_lot, each_tray, each_day, per, scope, has_terms)


def _reasons(trays: Table, looks: Table) -> Array:
    """Why each tray has no figures, or None. The first reason that holds is given."""
    of_a_tray = Groups(looks["curve"])
    holds = {
        STILL_OPEN: trays["open"],
        NO_GERMINATION: trays["successes"] == 0,
        BEFORE_SOWING: of_a_tray.sum(looks["day"] < 0) > 0,
        ONE_LOOK: of_a_tray.sizes < 2,
        NO_DAYS: of_a_tray.sum(~is_present(looks["day"])) > 0,
    }
    return np.select(list(holds.values()), list(holds), objects([None]))


def _figures(steps: Table, lot: Array, curves: Table, size: int, level: float) -> Table:
    """The interval of t50 is that of the share germinated by then, read back off the curve."""
    half = np.full(size, 0.5)
    t50 = germination.day_of_share(curves, half)
    done = germination.share_done_by(t50[lot], steps)
    share = germination.margin_of_mean(done, steps, lot, size, level)
    mean = germination.mean_of(steps["day"], steps, lot, size)
    days = germination.margin_of_mean(steps["day"], steps, lot, size, level)
    return Table(
        t50=t50,
        t50_low=germination.day_of_share(curves, np.maximum(half - share, 0)),
        t50_high=germination.day_of_share(curves, np.minimum(half + share, 1)),
        mean_time=mean,
        mean_time_low=np.maximum(mean - days, 0),
        mean_time_high=mean + days,
    )
