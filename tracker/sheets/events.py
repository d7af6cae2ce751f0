"""The batch events that an import stores, as columns."""

import datetime as dt

import numpy as np

from tracker.model import trails
from tracker.model.batches import Look
from tracker.model.columns import BATCH_COLUMNS, Action
from tracker.model.fold import Fold
from tracker.model.groups import Groups
from tracker.model.outcomes import OUTCOMES
from tracker.model.table import Array, Table, is_present, repeated
from tracker.sheets.matching import any_differs
from tracker.sheets.sheet import Sheet, dated

_COLUMNS = ("lot", "batch", "action", *BATCH_COLUMNS, "row", "looks")


def _as_events(rows: Table, action: Action | Array) -> Table:
    actions = np.broadcast_to(np.asarray(action, np.int8), len(rows))
    return rows.with_columns(action=actions).only(*_COLUMNS)


def added(sheet: Sheet, rows: Table, fold: Fold) -> Table:
    """New batches, numbered in the sheet's order, each after its earlier looks."""
    rows = rows.sorted_by("lot")
    numbers = fold.last_batch_numbers(rows["lot"]) + Groups(rows["lot"]).rank + 1
    rows = rows.with_columns(batch=numbers)
    batches = _as_events(rows, Action.COUNTED)
    if len(looks := sheet.looks_of(rows)):
        return Table.joined(_looked_at(looks, rows), batches).sorted_by("lot", "batch")
    return batches


def as_the_rows_say(
    held: Table, was: Table, now: Table, moves_on: bool, on: dt.date | None
) -> Table:
    """For `revised`: batches that nothing but their rows has touched, as those rows are now."""
    action = Action.COUNTED if moves_on else Action.AMENDED
    after = now.with_columns(batch=held["batch"], looks=trails_to_store(was, now))
    after = after.replaced(~is_present(was["date"]) & ~is_present(now["date"]), held.only("date"))
    if moves_on and on:
        after = after.with_columns(date=dated(now, on)["date"])
    return after.with_columns(action=np.full(len(now), action), carried=np.zeros(len(now), int))


def trails_to_store(was: Table, now: Table) -> Array:
    """A trail says that the earlier looks are these, even if one look is all that is left."""
    has_looks = is_present(was["looks"]) | is_present(now["looks"])
    return np.where(has_looks, trails.of(now), repeated(None, len(now)))


def revised(sheet: Sheet, held: Table, now: Table, after: Table) -> Table:
    """New looks, each batch as it is `after`, and a note wherever its row says otherwise.

    `after` also has each batch's `action`, and the seeds `carried` beyond its row's total.
    """
    looks = sheet.looks_of(now)
    tray = looks["place"]
    looks = looks.with_columns(successes=looks["successes"] + after["carried"][tray])
    look, last = Look.of(looks), Look.of(held.take(tray))
    is_new = look.can_follow(last) & (last.is_before(look) | (look.successes > last.successes))
    stays = after["action"] == Action.MATCHED
    says_otherwise = any_differs(after, now, *BATCH_COLUMNS) | (trails.of(after) != trails.of(now))
    return Table.joined(
        _looked_at(looks.take(is_new & (after["action"][tray] == Action.COUNTED)), after),
        _as_events(after, after["action"]).take(~stays),
        matched(held, now).take(stays | says_otherwise),
    )


def _looked_at(looks: Table, trays: Table) -> Table:
    """Earlier looks as the events of their trays, while those were still open."""
    own = looks.only("row", "date", "day", "successes", "note")
    unknown_yet = Table.blank(dict.fromkeys(OUTCOMES, "i8") | {"looks": "O"}, len(looks))
    then = trays.take(looks["place"]).with_columns(**own.columns, **unknown_yet.columns)
    return _as_events(then.with_columns(open=np.broadcast_to(True, len(looks))), Action.COUNTED)


def matched(held: Table, rows: Table) -> Table:
    """Notes what the sheet says of these batches, so that next time it can be compared."""
    return _as_events(rows.with_columns(lot=held["lot"], batch=held["batch"]), Action.MATCHED)


def removed(held: Table, is_kept: Array) -> Table:
    """Voids the batches whose rows have gone, or only notes that for those which are kept."""
    held = held.with_columns(**Table.blank({"row": "f8", "looks": "O"}, len(held)).columns)
    held = held.replaced(is_kept, Table(looks=repeated(trails.GONE, len(held))))
    return _as_events(held, np.where(is_kept, Action.MATCHED, Action.VOIDED))
