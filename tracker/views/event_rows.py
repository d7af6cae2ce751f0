"""Lot events and batch events as one table, each with its words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import starmap

import numpy as np

from tracker.model.batches import Batch
from tracker.model.columns import (
    BATCH_EVENT_TYPES,
    Action,
    batch_keys,
    batch_of,
    event_of,
    is_about,
)
from tracker.model.events import LOT_EVENT_TYPES, Settings, Write, WriteUndone
from tracker.model.fold import Fold
from tracker.model.groups import filled_down, is_first_of_its_kind, lookup
from tracker.model.outcomes import OUTCOMES
from tracker.model.table import Array, Row, Table, is_present, objects, unfilled
from tracker.views import event_words

_COLUMNS = (
    *("event", "recorded", "by", "lot", "type", "text", "write", "batch", "successes", "trials"),
    *("tray", "day", "row", *OUTCOMES, "date", "sown_on", "note", "prior", "target", "rivals"),
    *("undoes", "why", "file", "undone"),
)


def event_rows(
    fold: Fold, writes: Sequence[Write], most: int | None = None, routine: bool = True
) -> Table:
    """The events of these writes, in order.

    `most` caps the lot events, and the batch events. With `routine` off, counts are left out
    unless they were undone.
    """
    by_number = {write.write: write for write in writes}
    wanted = fold.batch_events.has("write", by_number)
    if not routine:
        wanted &= ~((fold.batch_events["action"] == Action.COUNTED) & fold.is_live)
    of_batches = _batch_rows(fold, fold.batch_events.take(np.flatnonzero(wanted)[:most]))
    events = Table.stacked(_lot_rows(fold, by_number, most), of_batches).sorted_by("event")
    about = Table.of([write._asdict() for write in writes], ("recorded", "author", "why", "file"))
    about = about.take(lookup(np.array(list(by_number)), events["write"]))
    undone = events.has("write", fold.undone)
    return events.with_columns(**about.columns, by=about["author"], undone=undone).only(*_COLUMNS)


def _lot_rows(fold: Fold, writes: dict[int, Write], most: int | None) -> Table:
    rows: list[Row] = []
    before: dict[int, Settings] = {}
    for number, write, event in fold.lot_events:
        lot = event.settings
        if write in writes and len(rows) != most:
            text = event_words.lot_event(event, before.get(lot.number, lot), writes)
            undoes = event.write if isinstance(event, WriteUndone) else None
            rows.append(
                {"event": number, "write": write, "type": LOT_EVENT_TYPES[type(event)]}
                | {"lot": lot.name, "text": text, "note": lot.note, "undoes": undoes}
                | event_words.terms(lot.terms.stored)
            )
        before[lot.number] = lot
    words = ("lot", "type", "text", "note", "prior", "target", "rivals", "undoes")
    return Table.typed(rows, {"event": int, "write": int} | dict.fromkeys(words, object))


def _batch_rows(fold: Fold, events: Table) -> Table:
    events = Table(row=unfilled("f8", len(events))).with_columns(**events.columns)
    given = {name: is_present(events[name]) for name in ("day", "row")}
    given |= {name: events[name] > 0 for name in OUTCOMES}
    return events.with_columns(
        lot=_names_at_the_time(fold, events),
        type=objects([BATCH_EVENT_TYPES[kind] for kind in events.tuples("action", "open")]),
        text=_batch_texts(fold, events),
        **{name: _where_given(events[name], marks) for name, marks in given.items()},
    )


def _where_given(numbers: Array, given: Array) -> Array:
    """As Python's numbers, whole where they can be, and None where they are not given."""
    if not given.any():
        return unfilled("O", len(numbers))
    cells = np.full(len(numbers), None)
    cells[given] = objects([int(n) if n % 1 == 0 else n for n in numbers[given].tolist()])
    return cells


def _names_at_the_time(fold: Fold, events: Table) -> Array:
    namings = Table(
        lot=np.array([each.event.settings.number for each in fold.lot_events], int),
        event=np.array([each.number for each in fold.lot_events], int),
        name=objects([each.event.settings.name for each in fold.lot_events]),
    )
    both = Table.stacked(namings, events.only("lot", "event")).sorted_by("lot", "event")
    names = filled_down(both["name"], is_present(both["name"]))
    return names[lookup(both["event"], events["event"])]


def _batch_texts(fold: Fold, events: Table) -> Array:
    """Most batches were counted once, and have only their count to tell."""
    counts = events.tuples("batch", "tray", "successes", "trials")
    texts = np.fromiter(starmap(event_words.count, counts), object, len(events))
    related = fold.batch_events.take(is_about(fold.batch_events, events))
    has_more = related["open"] | (sum(related[name] for name in OUTCOMES) > 0)
    has_more |= ~is_first_of_its_kind(batch_keys(related))
    told = dict(_told_in_full(related.take(is_about(related, related.take(has_more))), fold))
    is_told = events.has("event", told)
    texts[is_told] = [told[number] for number in events["event"][is_told].tolist()]
    return texts


def _told_in_full(events: Table, fold: Fold) -> Iterator[tuple[int, str]]:
    """Each event's number and words, given what stood when it was recorded."""
    earlier: dict[tuple[int, int], list[tuple[int, Batch]]] = defaultdict(list)
    for row in events:
        if row["action"] == Action.MATCHED:
            has_gone = "row" in row and row["row"] is None
            yield row["event"], event_words.importers_note(batch_of(row), has_gone)
            continue
        event, past = event_of(row), earlier[row["lot"], row["batch"]]
        while past and fold.undone.get(past[-1][0], np.inf) < row["event"]:
            past.pop()  # it had been undone by then
        yield row["event"], event_words.batch_event(event, past[-1][1] if past else None)
        past.append((row["write"], event.batch))
