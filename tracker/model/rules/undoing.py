"""The rule for undoing a write. It looks back over events, so it takes a whole fold."""

from collections import Counter
from collections.abc import Callable

from tracker.errors import Refusal
from tracker.model import names
from tracker.model.columns import is_about
from tracker.model.events import LotOpened, Write, WriteUndone
from tracker.model.fold import Fold


class WasBuiltOn(Refusal):
    write: Write
    later: Write


class OldNameIsTaken(Refusal):
    name: str
    old_name: str


class WouldReopen(Refusal):
    label: str


def undo_write(fold: Fold, write: Write, look_up: Callable[[int], Write]) -> list[WriteUndone]:
    """`fold` holds the lots that the write touched, and any that have shared their names."""
    if later := _writes_that_build_on(write.write, fold):
        raise WasBuiltOn(write, look_up(max(later)))
    without = fold.without(write.write)
    _check_lots_keep_their_names(fold, without)
    _check_open_trays_keep_their_labels(fold, without)
    touched = {each.event.settings.number for each in fold.lot_events if each.write == write.write}
    touched |= fold.batch_events.only("write", "lot").where(write=write.write).distinct("lot")
    return [
        WriteUndone(without.lots.get(lot) or fold.lots[lot], write.write) for lot in sorted(touched)
    ]


def _writes_that_build_on(write: int, fold: Fold) -> set[int]:
    """Later writes that touch its batches, use a lot that it opened, or change its settings."""
    own = [each.event for each in fold.live_lot_events if each.write == write]
    changed = {event.settings.number for event in own}
    opened = {event.settings.number for event in own if isinstance(event, LotOpened)}
    counts = fold.batch_events.only("write", "lot", "batch").take(fold.is_live)
    later = counts.take(counts["write"] > write)
    builds = later.has("lot", opened) | is_about(later, counts.where(write=write))
    return later.take(builds).distinct("write") | {
        each.write
        for each in fold.live_lot_events
        if each.write > write and each.event.settings.number in changed
    }


def _check_lots_keep_their_names(before: Fold, after: Fold) -> None:
    """Undoing a rename brings back a name, which another lot may have taken since."""
    last_changed = {each.event.settings.number: each.write for each in before.live_lot_events}
    for lot in after.lots.values():
        renamed = before.lots[lot.number]
        # Names that were kept apart by their case may be so again, but never equal.
        if renamed.name != lot.name and any(
            other.name == lot.name or last_changed[other.number] > last_changed[lot.number]
            for other in after.lots.values()
            if other.number != lot.number and names.key(other.name) == names.key(lot.name)
        ):
            raise OldNameIsTaken(renamed.name, lot.name)


def _check_open_trays_keep_their_labels(before: Fold, after: Fold) -> None:
    open_after = _open_labels(after)
    for lot, label in open_after - _open_labels(before):
        if open_after[lot, label] > 1:
            raise WouldReopen(label)


def _open_labels(fold: Fold) -> Counter[tuple[int, str]]:
    trays = fold.open_trays.tuples("lot", "tray")
    return Counter((lot, names.tray_key(label)) for lot, label in trays if label)
