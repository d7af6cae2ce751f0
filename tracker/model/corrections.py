"""The rules for amending, voiding and undoing. Each appends; none rewrites."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from tracker.errors import InputError, command, quoted
from tracker.model import names, parse
from tracker.model.events import (
    LOT_OPENED,
    OPEN,
    WRITE_UNDONE,
    Draft,
    Kind,
    LotEvent,
    Write,
    batch_events,
)
from tracker.model.fold import State, batch_keys
from tracker.model.table import Row, is_present


def amended(
    state: State,
    lot: LotEvent,
    batch: int | str,
    count: parse.CountLike | None,
    on: parse.DateLike | None,
    note: str | None,
    tray: str | None,
) -> Draft:
    before = _standing(state, lot, batch)
    event = dict(before)
    if count is not None:
        event |= parse.count(count)._asdict()
    if on is not None:
        event["date"] = parse.date_counted(on)
    if note is not None:
        event["note"] = parse.text(note)
    if tray is not None:
        event["tray"] = parse.label(tray)
    if event == before:
        raise InputError(
            f"That changes nothing in batch {before['batch']}. "
            "Give a new count, --on, --note or --tray."
        )
    is_open = before["type"] in OPEN
    if is_open and tray is not None:
        taken = {names.tray_key(e["tray"]) for e in state.open_trays if e != before}
        if names.tray_key(event["tray"]) in taken | {""}:
            raise InputError("An open tray needs a name of its own. Give another with --tray.")
    event["type"] = Kind.tray_amended if is_open else Kind.batch_amended
    return Draft(batches=batch_events([event]))


def voided(state: State, lot: LotEvent, batch: int | str) -> Draft:
    return Draft(batches=batch_events([_standing(state, lot, batch) | {"type": Kind.batch_voided}]))


def _standing(state: State, lot: LotEvent, batch: int | str) -> Row:
    """The batch of that number or, if it is no number, the one tray of that name."""
    typed = parse.label(batch) or ""
    if typed.isdecimal() and len(typed) < 12:
        found = list(state.batches.take(state.batches["batch"] == int(typed)))
    else:
        named = (rows.take(is_present(rows["tray"])) for rows in (state.open_trays, state.finished))
        alike = (
            [row for row in rows if names.tray_key(row["tray"]) == names.tray_key(typed)]
            for rows in named
        )
        found = next(filter(None, alike), [])
    if len(found) != 1:
        raise InputError(
            f"{quoted(lot.name)} has {'more than one' if found else 'no'} batch {quoted(batch)}. "
            f"See the numbers with:\n  {command('history', lot.name)}"
        )
    if found[0]["type"] == Kind.batch_voided:
        raise InputError(
            f"Batch {typed} of {quoted(lot.name)} is void. Undo the void, or log the count again."
        )
    return found[0]


def undone(state: State, write: int, look_up: Callable[[int], Write]) -> Draft:
    """Reverses a write. `state` holds the lots that it touched, and any that share their names."""
    counts = state.live_batch_events("write", "lot", "type", "batch", "tray")
    mine, later = counts.take(counts["write"] == write), counts.take(counts["write"] > write)
    settings = [event for event in state.live_lot_events if event.write == write]
    changed = {event.lot for event in settings}
    opened = [event.lot for event in settings if event.type == LOT_OPENED]

    building = np.isin(later["lot"], opened) | np.isin(batch_keys(later), batch_keys(mine))
    dependants = later["write"][building].tolist()
    dependants += [e.write for e in state.live_lot_events if e.write > write and e.lot in changed]
    if dependants:
        other = look_up(max(dependants))
        raise InputError(
            f"A later {other.command} by {quoted(other.author)} (event {other.last_event}) depends "
            f"on that {look_up(write).command}. Undo that one first, or use amend, void or set."
        )

    after = State(
        [event for event in state.lot_events if event.write != write],
        counts.take(counts["write"] != write),
    )
    _check_names_stay_apart(state, after)
    touched = sorted(changed | set(mine["lot"].tolist()))
    lots = [after.lots.get(lot) or state.lots[lot] for lot in touched]
    return Draft([LotEvent(e.lot, WRITE_UNDONE, e.name, e.terms, e.note, write) for e in lots])


def _check_names_stay_apart(before: State, after: State) -> None:
    """An undo can bring back the name of a lot or an open tray that has since been taken."""
    for lot in after.lots.values():
        renamed = before.lots[lot.lot]
        # Names that were kept apart by their case may be so again, but never equal.
        if renamed.name != lot.name and any(
            other.name == lot.name or other.write > renamed.write
            for other in after.lots.values()
            if other.lot != lot.lot and names.key(other.name) == names.key(lot.name)
        ):
            raise InputError(
                f"{quoted(renamed.name)} cannot be {quoted(lot.name)} again: another lot has that "
                "name now. Rename that one first, with tracker set."
            )
    open_after = _open_labels(after)
    for lot_and_tray in open_after - _open_labels(before):
        if open_after[lot_and_tray] > 1:
            raise InputError(
                f"That would reopen tray {quoted(lot_and_tray[1])}, and a later tray of that name "
                "is open. Finish that one first, or use amend."
            )


def _open_labels(state: State) -> Counter[tuple[int, str]]:
    trays = state.open_trays.take(is_present(state.open_trays["tray"]))
    return Counter(zip(trays["lot"].tolist(), map(names.tray_key, trays["tray"]), strict=True))
