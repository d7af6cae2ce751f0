"""The standing batches as a sheet, and knowing that sheet when it comes back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tracker.model.columns import COUNT, is_about
from tracker.model.events import Write
from tracker.model.fold import Fold
from tracker.model.groups import is_first_of_its_kind, lookup
from tracker.model.outcomes import OUTCOMES
from tracker.model.table import Array, Table, is_present, objects, unfilled
from tracker.result import Result
from tracker.sheets.faults import Faults
from tracker.sheets.roles import EXPORT_ID

_ID = re.compile(r"(t[0-9a-f]{10}):(\d{1,15})")


@dataclass(frozen=True)
class Export(Result):
    rows_field = "batches"

    batches: Table


def _stamp(write: Write) -> str:
    """Unlike an event's number, a write's hash is not shared by another ledger's events."""
    return f"t{write.hash[:10]}"


def export(fold: Fold, writes: Sequence[Write]) -> Export:
    """The counts as they were made, whatever their lots credit or exclude."""
    batches, stamps = fold.finished, {write.write: _stamp(write) for write in writes}
    events = batches.tuples("write", "event")
    lots = lookup(np.array(list(fold.lots), np.int64), batches["lot"])
    has_outcomes, blank = sum(batches[name] for name in OUTCOMES) > 0, unfilled("O", len(batches))
    in_use = {n: np.where(has_outcomes, batches[n], blank) for n in OUTCOMES if batches[n].any()}
    if is_present(batches["sown_on"]).any():
        in_use["sown_on"] = batches["sown_on"]
    return Export(
        Table(
            batch=batches["batch"],
            lot=objects([lot.name for lot in fold.lots.values()])[lots],
            date=batches["date"],
            tray=batches["tray"],
            germinated=batches["successes"],
            sown=batches["trials"],
            note=batches["note"],
            **in_use,
            **{EXPORT_ID: objects([f"{stamps[write]}:{event}" for write, event in events])},
        )
    )


def events_exported(trays: Table, writes: Sequence[Write]) -> Array:
    """For each row, the event of this ledger that it was exported from, or 0."""
    stamps = set(map(_stamp, writes))
    found = (_ID.fullmatch(text or "") for text in trays["export_id"])
    return np.fromiter((int(id[2]) if id and id[1] in stamps else 0 for id in found), np.int64)


def without_own_rows(
    trays: Table, exported_from: Array, fold: Fold, faults: Faults
) -> tuple[Table, Table]:
    """Sets aside the rows of an export whose batches the ledger has, and gives those batches."""
    events = fold.batch_events
    events = events.take(is_about(events, fold.batches))
    is_own = np.isin(exported_from, events["event"])
    rows, events = trays.take(is_own), events.take(lookup(events["event"], exported_from[is_own]))
    counts = [*COUNT, *(name for name in OUTCOMES if rows[name].any())]
    is_edited = np.any([rows[name] != events[name] for name in counts], axis=0)

    def why(at: int) -> str:
        return (
            f"was exported once, as batch {events['batch'][at]}, {events['successes'][at]}/"
            f"{events['trials'][at]}. Correct that with amend or, for new seeds, "
            f"clear its {EXPORT_ID}"
        )

    faults.add(rows["row"], is_edited | ~is_first_of_its_kind(events["event"]), why)
    faults.report(trays["row"])
    return trays.take(~is_own), events.only("lot", "batch")
