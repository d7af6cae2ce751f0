"""The batch events that an import stores."""

import datetime as dt
from typing import NamedTuple

import numpy as np

from tracker.model import batches as rules
from tracker.model import parse, trails
from tracker.model.batches import Look
from tracker.model.columns import BATCH_COLUMNS, COUNT, Action
from tracker.model.fold import Fold
from tracker.model.outcomes import OUTCOMES
from tracker.model.table import Array, Groups, Table, is_present, repeated, unfilled
from tracker.sheets.matching import differs
from tracker.sheets.sheet import Sheet

_COLUMNS = ("lot", "batch", "action", *BATCH_COLUMNS, "row", "looks")


def _events(rows: Table, action: Action | Array, **changed: Array) -> Table:
    actions = np.broadcast_to(np.asarray(action, np.int8), len(rows))
    return rows.with_columns(action=actions, **changed).only(*_COLUMNS)


def added(sheet: Sheet, rows: Table, fold: Fold) -> Table:
    """New batches, numbered in the sheet's order, each after its earlier looks."""
    rows = rows.sorted_by("lot")
    numbers = fold.last_batch_numbers(rows["lot"]) + Groups(rows["lot"]).rank + 1
    rows = rows.with_columns(batch=numbers)
    events = _events(rows, Action.COUNTED)
    if len(looks := sheet.looks_of(rows)):
        return Table.joined(_looks(looks, rows), events).sorted_by("lot", "batch")
    return events


def _looks(looks: Table, trays: Table) -> Table:
    """Earlier looks as the events of their trays, while those were still open."""
    own = looks.only("row", "day", "successes", "note").columns
    its_tray, size = trays.take(looks["place"]), len(looks)
    return _events(
        its_tray.with_columns(**own, **dict.fromkeys(OUTCOMES, unfilled("i8", size))),
        Action.COUNTED,
        date=looks["date"],
        open=np.broadcast_to(True, size),
        looks=unfilled("O", size),
    )


class Revision(NamedTuple):
    """Batches that are `held`, each beside what a sheet said of it and says now."""

    held: Table
    was: Table
    now: Table
    moves_on: Array  # marks the further looks, as opposed to corrections
    carried: Array  # the seeds that a batch has, and the sheet's total leaves out

    def merged(self, on: dt.date | None) -> Table:
        """Each batch with what has changed in the sheet, and all else kept. `on` dates a look."""
        held, was, now, moves_on, carried = self
        changed = {name: differs(was[name], now[name]) for name in BATCH_COLUMNS}
        for name in ("successes", "day"):  # a further look replaces the last, even an amended one
            changed[name] |= moves_on
        after = {name: np.where(changed[name], now[name], held[name]) for name in BATCH_COLUMNS}
        after["successes"] = after["successes"] + carried
        grown = held["trials"] + now["trials"] - was["trials"]
        after["trials"] = np.where(moves_on, grown, after["trials"])
        if on:
            after["date"][moves_on & ~is_present(now["date"])] = on
        # Where what was done by hand no longer fits, the sheet is right.
        count, outcomes = (after["successes"], after["trials"]), sum(after[n] for n in OUTCOMES)
        is_sound = parse.is_count(*count) & ~rules.has_too_many_outcomes(*count, outcomes)
        after |= {name: np.where(is_sound, after[name], now[name]) for name in (*COUNT, *OUTCOMES)}
        is_early = rules.is_before_sowing(after["date"], after["sown_on"])
        after["sown_on"] = np.where(is_early, now["sown_on"], after["sown_on"])
        # A trail says that the earlier looks are these, even if one look is all that is left.
        has_trail = (is_present(was["looks"]) | is_present(now["looks"])) & (carried == 0)
        trail = np.where(has_trail, trails.of(now), unfilled("O", len(now)))
        return held.with_columns(**after, row=now["row"], looks=trail)


def revised(sheet: Sheet, revision: Revision, after: Table) -> Table:
    """New looks, each batch as it is `after`, and a note wherever the sheet says otherwise."""
    held, was, now, moves_on, carried = revision
    # A batch that was voided stays void, and one that the bench has looked at since stays too.
    stays = (held["action"] == Action.VOIDED) | (moves_on & Look.of(after).is_before(Look.of(held)))
    stays |= ~_any_differs(after, held) & ~differs(was["looks"], now["looks"])
    looks = sheet.looks_of(now)
    looks = looks.with_columns(successes=looks["successes"] + carried[looks["place"]])
    look, last = Look.of(looks), Look.of(held.take(looks["place"]))
    is_new = look.can_follow(last) & (last.is_before(look) | (look.successes > last.successes))
    return Table.joined(
        _looks(looks.take(is_new & (moves_on & ~stays)[looks["place"]]), after),
        _events(after, np.where(moves_on, Action.COUNTED, Action.AMENDED)).take(~stays),
        matched(held, now).take(stays | _any_differs(after, now) | (carried != 0)),
    )


def _any_differs(one: Table, other: Table) -> Array:
    unequal: Array = np.any([differs(one[name], other[name]) for name in BATCH_COLUMNS], axis=0)
    return unequal


def matched(held: Table, rows: Table) -> Table:
    """Notes what the sheet says of these batches, so that next time it can be compared."""
    return _events(rows, Action.MATCHED, lot=held["lot"], batch=held["batch"])


def removed(held: Table, is_kept: Array) -> Table:
    """Voids the batches whose rows have gone, or only notes that for those which are kept."""
    actions = np.where(is_kept, Action.MATCHED, Action.VOIDED)
    trail = np.where(is_kept, repeated(trails.GONE, len(held)), unfilled("O", len(held)))
    return _events(held, actions, row=unfilled("f8", len(held)), looks=trail)
