"""The rule for undoing a write. It looks back over events, so it takes a whole fold."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from tracker.errors import InputError, quoted
from tracker.model import names
from tracker.model.columns import batch_keys
from tracker.model.events import LotOpened, Write, WriteUndone
from tracker.model.fold import Fold
from tracker.model.table import is_present


def undo_write(fold: Fold, write: Write, look_up: Callable[[int], Write]) -> list[WriteUndone]:
    """`fold` holds the lots that the write touched, and any that have shared their names."""
    if dependants := _writes_that_build_on(write.write, fold):
        other = look_up(max(dependants))
        raise InputError(
            f"A later {other.command} by {quoted(other.author)} (event {other.last_event}) depends "
            f"on that {write.command}. Undo that one first, or use amend, void or set."
        )
    counts = fold.batch_events
    without = Fold(
        [each for each in fold.lot_events if each.write != write.write],
        counts.take(counts["write"] != write.write),
    )
    _check_lots_keep_their_names(fold, without)
    _check_open_trays_keep_their_labels(fold, without)
    touched = {each.event.settings.lot for each in fold.lot_events if each.write == write.write}
    touched |= set(np.unique(counts["lot"][counts["write"] == write.write]).tolist())
    return [
        WriteUndone(without.lots.get(lot) or fold.lots[lot], write.write) for lot in sorted(touched)
    ]


def _writes_that_build_on(write: int, fold: Fold) -> list[int]:
    """Later writes that touch its batches, use a lot that it opened, or change its settings."""
    counts = fold.batch_events.only("write", "lot", "batch").take(fold.is_live)
    its_own, later = counts.take(counts["write"] == write), counts.take(counts["write"] > write)
    lot_events = [each.event for each in fold.live_lot_events if each.write == write]
    changed = {event.settings.lot for event in lot_events}
    opened = [event.settings.lot for event in lot_events if isinstance(event, LotOpened)]
    builds = np.isin(later["lot"], opened) | np.isin(batch_keys(later), batch_keys(its_own))
    return list(later["write"][builds].tolist()) + [
        each.write
        for each in fold.live_lot_events
        if each.write > write and each.event.settings.lot in changed
    ]


def _check_lots_keep_their_names(before: Fold, after: Fold) -> None:
    """Undoing a rename brings back a name, which another lot may have taken since."""
    last_changed = {each.event.settings.lot: each.write for each in before.live_lot_events}
    for lot in after.lots.values():
        renamed = before.lots[lot.lot]
        # Names that were kept apart by their case may be so again, but never equal.
        if renamed.name != lot.name and any(
            other.name == lot.name or last_changed[other.lot] > last_changed[lot.lot]
            for other in after.lots.values()
            if other.lot != lot.lot and names.key(other.name) == names.key(lot.name)
        ):
            raise InputError(
                f"{quoted(renamed.name)} cannot be {quoted(lot.name)} again: another lot has that "
                "name now. Rename that one first, with set."
            )


def _check_open_trays_keep_their_labels(before: Fold, after: Fold) -> None:
    open_after = _open_labels(after)
    for lot, label in open_after - _open_labels(before):
        if open_after[lot, label] > 1:
            raise InputError(
                f"That would reopen tray {quoted(label)}, and a later tray of that name is open. "
                "Finish that one first, or use amend."
            )


def _open_labels(fold: Fold) -> Counter[tuple[int, str]]:
    trays = fold.open_trays.take(is_present(fold.open_trays["tray"]))
    return Counter(zip(trays["lot"].tolist(), map(names.tray_key, trays["tray"]), strict=True))
