"""What an event changed, and from what."""

from functools import cache

from tracker.model.batches import Batch
from tracker.model.events import (
    BatchAmended,
    BatchEvent,
    BatchVoided,
    Change,
    LotEvent,
    LotOpened,
    Settings,
    Write,
    WriteUndone,
)
from tracker.model.table import Row
from tracker.model.terms import Terms

_UNSET = {"storage": "not given", "unit": "not given"}


def in_words(change: Change) -> str:
    event, _, before = change
    if isinstance(event, BatchEvent):
        return batch_event(event, before if isinstance(before, Batch) else None)
    return lot_event(event, before if isinstance(before, Settings) else event.settings, {})


def batch_event(event: BatchEvent, before: Batch | None) -> str:
    batch, name = event.batch, batch_name(event.batch.number, event.batch.tray)
    if isinstance(event, BatchVoided):
        return f"voided {name}, which was {batch.count}"
    if isinstance(event, BatchAmended):
        changes = _changes(_of_a_batch(before or batch), _of_a_batch(batch))
        return f"amended {name}: {changes or 'its earlier looks'}"
    said = [count(batch.number, batch.tray, *batch.count)]
    if before and before.count != batch.count:
        said.append(f"up from {before.count}")
    if before or batch.open:
        said.append("still open" if batch.open else "finished")
    said += [f"{seeds} {outcome}" for outcome, seeds in batch.rest._asdict().items() if seeds]
    return ", ".join(said)


def count(batch: int, tray: str | None, successes: int, trials: int) -> str:
    return f"{batch_name(batch, tray)}: {successes}/{trials}"


def batch_name(batch: int, tray: str | None) -> str:
    return f"batch {batch} (tray {tray})" if tray else f"batch {batch}"


def importers_note(row: Batch, has_gone: bool) -> str:
    said = "has left the sheet" if has_gone else f"in the sheet says {row.count}"
    return f"{batch_name(row.number, row.tray)} stays as it is; its row {said}"


def lot_event(event: LotEvent, before: Settings, writes: dict[int, Write]) -> str:
    then, now = _of_a_lot(before), _of_a_lot(event.settings)
    if isinstance(event, LotOpened):
        return "opened with " + ", ".join(f"{k} {v}" for k, v in now.items() if v and k != "name")
    changes = _changes(then, now)
    if not isinstance(event, WriteUndone):
        return f"set {changes}"
    undone = writes.get(event.write)
    what = f"the {undone.command} at {event_range(undone)}" if undone else f"write {event.write}"
    return f"undid {what}: {changes}" if changes else f"undid {what}"


def event_range(write: Write) -> str:
    first, last = write.first_event, write.last_event
    return f"event {first}" if first == last else f"events {first} to {last}"


@cache
def terms(stored: str) -> Row:
    each = Terms.from_stored(stored)
    return {
        "prior": str(each.prior),
        "target": each.target and str(each.target),
        "rivals": " and ".join(map(str, each.rivals)) or None,
        "storage": each.storage,
        "unit": each.unit,
        "credit": " and ".join(each.credit),
        "exclude": " and ".join(each.exclude),
    }


def _of_a_lot(lot: Settings) -> Row:
    return {"name": lot.name, **terms(lot.terms.stored), "note": lot.note}


def _of_a_batch(batch: Batch) -> Row:
    return {
        "count": batch.count,
        "date": batch.date,
        "tray": batch.tray,
        "note": batch.note,
        "state": "open" if batch.open else "finished",
        "date of sowing": batch.sown_on,
        "outcomes": str(batch.rest),
    }


def _changes(before: Row, now: Row) -> str:
    return "; ".join(
        f"{key} from {before[key] or _UNSET.get(key, 'none')} to {now[key] or 'none'}"
        for key in now
        if before[key] != now[key]
    )
