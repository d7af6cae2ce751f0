"""The batch events that an import stores, as columns."""

import numpy as np

from tracker.model import trails
from tracker.model.columns import BATCH_COLUMNS, Action
from tracker.model.fold import Fold
from tracker.model.groups import Groups
from tracker.model.outcomes import OUTCOMES
from tracker.model.table import Array, Table, repeated
from tracker.sheets.sheet import Sheet

_COLUMNS = ("lot", "batch", "action", *BATCH_COLUMNS, "row", "looks")


def of(rows: Table, action: Action | Array) -> Table:
    actions = np.broadcast_to(np.asarray(action, np.int8), len(rows))
    return rows.with_columns(action=actions).only(*_COLUMNS)


def added(sheet: Sheet, rows: Table, fold: Fold) -> Table:
    """New batches, numbered in the sheet's order, each after its earlier looks."""
    rows = rows.sorted_by("lot")
    numbers = fold.last_batch_numbers(rows["lot"]) + Groups(rows["lot"]).rank + 1
    rows = rows.with_columns(batch=numbers)
    batches = of(rows, Action.COUNTED)
    if len(looks := sheet.looks_of(rows)):
        return Table.joined(looked_at(looks, rows), batches).sorted_by("lot", "batch")
    return batches


def looked_at(looks: Table, trays: Table) -> Table:
    """Earlier looks as the events of their trays, while those were still open."""
    own = looks.only("row", "date", "day", "successes", "note")
    unknown_yet = Table.blank(dict.fromkeys(OUTCOMES, "i8") | {"looks": "O"}, len(looks))
    then = trays.take(looks["place"]).with_columns(**own.columns, **unknown_yet.columns)
    return of(then.with_columns(open=np.broadcast_to(True, len(looks))), Action.COUNTED)


def matched(held: Table, rows: Table) -> Table:
    """Notes what the sheet says of these batches, so that next time it can be compared."""
    return of(rows.with_columns(lot=held["lot"], batch=held["batch"]), Action.MATCHED)


def removed(held: Table, is_kept: Array) -> Table:
    """Voids the batches whose rows have gone, or only notes that for those which are kept."""
    held = held.with_columns(**Table.blank({"row": "f8", "looks": "O"}, len(held)).columns)
    held = held.replaced(is_kept, Table(looks=repeated(trails.GONE, len(held))))
    return of(held, np.where(is_kept, Action.MATCHED, Action.VOIDED))
