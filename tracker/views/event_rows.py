"""Events as rows, each with its `text`: what changed, and from what."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from tracker.model.batches import Batch
from tracker.model.columns import BATCH_EVENT_TYPES, Action, batch_keys, batch_of
from tracker.model.events import (
    LOT_EVENT_TYPES,
    LotEvent,
    LotOpened,
    Recorded,
    Settings,
    Write,
    WriteUndone,
)
from tracker.model.fold import Fold
from tracker.model.outcomes import OUTCOMES
from tracker.model.table import Array, Row, Table, is_present, lookup, objects, unfilled
from tracker.model.terms import Terms

_OF_A_BATCH = ("batch", "successes", "trials", "tray", "day", "row", *OUTCOMES)
_UNSET = {"storage": "not given", "unit": "not given"}
_TERMS = ("prior", "target", "rivals")
_OF_A_LOT = (*_TERMS, "undoes")


def event_rows(
    fold: Fold, writes: Sequence[Write], most: int | None = None, routine: bool = True
) -> Table:
    """The events of these writes, in order.

    `most` caps the lot events, and the batch events. With `routine` off, counts are left out
    unless they were undone.
    """
    numbers = np.array([write.write for write in writes], np.int64)
    wanted = np.isin(fold.batch_events["write"], numbers)
    if not routine:
        wanted &= ~((fold.batch_events["action"] == Action.COUNTED) & fold.is_live)
    of_lots = _lot_rows(fold, {write.write: write for write in writes}, most)
    of_batches = _batch_rows(fold, np.flatnonzero(wanted)[:most])
    events = Table.joined(of_lots, of_batches).sorted_by("event")
    its_write = lookup(numbers, events["write"])

    def about(name: str) -> Array:
        column: Array = objects([getattr(write, name) for write in writes])[its_write]
        return column

    first_columns = Table(event=events["event"], recorded=about("recorded"), by=about("author"))
    return first_columns.with_columns(
        **events.columns,
        why=about("why"),
        file=about("file"),
        undone=np.isin(events["write"], list(fold.undone)),
    )


def event_span(write: Write) -> str:
    first, last = write.first_event, write.last_event
    return f"event {first}" if first == last else f"events {first} to {last}"


def _lot_rows(fold: Fold, writes: dict[int, Write], most: int | None) -> Table:
    told: list[Recorded[LotEvent]] = []
    texts = []
    before: dict[int, Settings] = {}
    for each in fold.lot_events:
        settings = each.event.settings
        if each.write in writes and len(told) != most:
            told.append(each)
            texts.append(_lot_words(each.event, before.get(settings.lot, settings), writes))
        before[settings.lot] = settings
    lots = [each.event.settings for each in told]
    return Table(
        event=np.array([each.number for each in told], np.int64),
        lot=objects([lot.name for lot in lots]),
        type=objects([LOT_EVENT_TYPES[type(each.event)] for each in told]),
        text=objects(texts),
        write=np.array([each.write for each in told], np.int64),
        **dict.fromkeys(_OF_A_BATCH, unfilled("O", len(told))),
        **dict.fromkeys(("date", "sown_on"), unfilled("M8[D]", len(told))),
        note=objects([lot.note for lot in lots]),
        **{key: objects([_term_words(lot.terms.stored)[key] for lot in lots]) for key in _TERMS},
        undoes=objects([e.write if isinstance(e, WriteUndone) else None for _, _, e in told]),
    )


@cache
def _term_words(stored: str) -> Row:
    terms = Terms.from_stored(stored)
    return {
        "prior": str(terms.prior),
        "target": terms.target and str(terms.target),
        "rivals": " and ".join(map(str, terms.rivals)) or None,
        "storage": terms.storage,
        "unit": terms.unit,
        "credit": " and ".join(terms.credit),
        "exclude": " and ".join(terms.exclude),
    }


def _lot_words(event: LotEvent, before: Settings, writes: dict[int, Write]) -> str:
    then, now = (
        {"name": lot.name, **_term_words(lot.terms.stored), "note": lot.note}
        for lot in (before, event.settings)
    )
    if isinstance(event, LotOpened):
        return "opened with " + ", ".join(f"{k} {v}" for k, v in now.items() if v and k != "name")
    changes = _changes(then, now)
    if not isinstance(event, WriteUndone):
        return f"set {changes}"
    undone = writes.get(event.write)
    what = f"the {undone.command} at {event_span(undone)}" if undone else f"write {event.write}"
    return f"undid {what}" + (f": {changes}" if changes else "")


def _changes(before: Row, now: Row) -> str:
    return "; ".join(
        f"{key} from {before[key] or _UNSET.get(key, 'none')} to {now[key] or 'none'}"
        for key in now
        if before[key] != now[key]
    )


def _batch_rows(fold: Fold, places: Array) -> Table:
    events = fold.batch_events.take(places)
    events = Table(row=unfilled("f8", len(events))).with_columns(**events.columns)
    kinds = zip(events["action"].tolist(), events["open"].tolist(), strict=True)
    given = {name: is_present(events[name]) for name in ("day", "row")}
    given |= {name: events[name] > 0 for name in OUTCOMES}
    return events.with_columns(
        lot=_names_at_the_time(fold, events),
        type=objects(list(map(BATCH_EVENT_TYPES.__getitem__, kinds))),
        text=_batch_texts(fold, events),
        **{name: _where_given(events[name], marks) for name, marks in given.items()},
        **dict.fromkeys(_OF_A_LOT, unfilled("O", len(events))),
    )


def _where_given(numbers: Array, given: Array) -> Array:
    """As Python's numbers, whole where they can be, and None where they are not given."""
    if not given.any():
        return unfilled("O", len(numbers))
    cells = np.full(len(numbers), None)
    cells[given] = objects([int(n) if n % 1 == 0 else n for n in numbers[given].tolist()])
    return cells


def _names_at_the_time(fold: Fold, events: Table) -> Array:
    """For each batch event, the name in the newest event of its lot that comes before it."""
    named = sorted(
        (each.event.settings.lot, each.number, each.event.settings.name) for each in fold.lot_events
    )
    since = np.array([lot * 2**40 + number for lot, number, _ in named], np.int64)  # sorts by both
    newest = np.searchsorted(since, events["lot"] * 2**40 + events["event"]) - 1
    names: Array = objects([name for _, _, name in named])[newest]
    return names


def _batch_texts(fold: Fold, events: Table) -> Array:
    counts = zip(*(events[name].tolist() for name in ("batch", "successes", "trials")), strict=True)
    texts = objects([f"batch {batch}: {successes}/{trials}" for batch, successes, trials in counts])
    # That is all there is to say of a plain batch that has one event. Others are told one by one.
    everything = fold.batch_events.take(np.isin(batch_keys(fold.batch_events), batch_keys(events)))
    keys, uses = np.unique(batch_keys(everything), return_counts=True)
    has_more = (
        is_present(everything["tray"])
        | everything["open"]
        | (sum(everything[n] for n in OUTCOMES) > 0)
    )
    detailed = everything.take(has_more | np.isin(batch_keys(everything), keys[uses > 1]))
    told = dict(_told_in_full(detailed, fold.undone))
    places = np.flatnonzero(np.isin(events["event"], detailed["event"]))
    texts[places] = objects([told[number] for number in events["event"][places].tolist()])
    return texts


def _told_in_full(events: Table, undone: dict[int, int]) -> Iterator[tuple[int, str]]:
    """Each event's number and words, given what stood when it was recorded."""
    earlier: dict[tuple[int, int], list[tuple[int, Batch]]] = defaultdict(list)
    for row in events:
        batch = batch_of(row)
        its_past = earlier[batch.lot, batch.number]
        while its_past and undone.get(its_past[-1][0], np.inf) < row["event"]:
            its_past.pop()  # it had been undone by then
        yield row["event"], _batch_words(row, batch, its_past[-1][1] if its_past else None)
        if row["action"] != Action.MATCHED:
            its_past.append((row["write"], batch))


def _batch_words(row: Row, batch: Batch, before: Batch | None) -> str:
    name = f"batch {batch.number}" + (f" (tray {batch.tray})" if batch.tray else "")
    if row["action"] == Action.VOIDED:
        return f"voided {name}, which was {batch.count}"
    if row["action"] == Action.MATCHED:
        has_gone = "row" in row and row["row"] is None
        return f"{name} stays as it is; " + (
            "its row has left the sheet" if has_gone else f"its row in the sheet says {batch.count}"
        )
    if row["action"] == Action.AMENDED:
        changes = _changes(_fields(before or batch), _fields(batch))
        return f"amended {name}: {changes or 'its earlier looks'}"
    details = [
        before and before.count != batch.count and f"up from {before.count}",
        "still open" if batch.open else before and "finished",
        *(f"{seeds} {outcome}" for outcome, seeds in batch.rest._asdict().items() if seeds),
    ]
    return ", ".join([f"{name}: {batch.count}", *(str(each) for each in details if each)])


def _fields(batch: Batch) -> Row:
    return {
        "count": batch.count,
        "date": batch.date,
        "tray": batch.tray,
        "note": batch.note,
        "state": "open" if batch.open else "finished",
        "date of sowing": batch.sown_on,
        "outcomes": str(batch.rest),
    }
