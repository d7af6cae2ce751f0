"""The events in words: what changed, from what, when and why."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from tracker.analysis.description import Description, Summary
from tracker.model import figures
from tracker.model.events import (
    COUNTED,
    KIND_NAMES,
    LOT_OPENED,
    MATCHED,
    OPEN,
    WRITE_UNDONE,
    Kind,
    LotEvent,
    Write,
)
from tracker.model.fold import State, batch_keys
from tracker.model.table import Array, Row, Table, is_present, objects, repeated
from tracker.model.terms import Terms
from tracker.result import Result

_OF_A_BATCH = ("batch", "successes", "trials", "tray", "day", "row")
_OF_A_LOT = ("prior", "target", "rivals", "undoes")


@dataclass(frozen=True)
class EventLog(Result):
    rows_field = "events"

    events: Table


@dataclass(frozen=True)
class Receipt(Result):
    """What one write did. Its rows are the events that it added or, for an undo, reversed."""

    rows_field = "events"

    write: int | None  # None for a retry, which stores nothing
    events: Table
    new_trials: int
    standing: Description | None  # the lot afterwards
    undid: Write | None = field(default=None, repr=False)

    @property
    def posterior(self) -> Summary | None:
        return self.standing.posterior if self.standing else None


def story(
    state: State, writes: Sequence[Write], most: int | None = None, routine: bool = True
) -> Table:
    """The events of these writes, which are in order.

    At `most` the first few of each table. The `routine` is every count that was not undone.
    """
    numbers = np.array([write.write for write in writes], np.int64)
    wanted = np.isin(state.batch_events["write"], numbers)
    if not routine:
        wanted &= ~(np.isin(state.batch_events["type"], COUNTED) & state.is_live)
    lots = _lot_events(state, {write.write: write for write in writes}, most)
    events = Table.joined(lots, _batch_events(state, np.flatnonzero(wanted)[:most]))
    events = events.take(np.argsort(events["event"], kind="stable"))
    places = np.searchsorted(numbers, events["write"])

    def about(name: str) -> Array:
        return objects([getattr(write, name) for write in writes])[places]

    return Table(
        event=events["event"], recorded=about("recorded"), by=about("author")
    ).with_columns(
        **events.columns,
        why=about("why"),
        file=about("file"),
        undone=np.isin(events["write"], list(state.undone)),
    )


def _lot_events(state: State, writes: dict[int, Write], most: int | None) -> Table:
    told: list[tuple[LotEvent, str]] = []
    before: dict[int, LotEvent] = {}
    for event in state.lot_events:
        if event.write in writes and len(told) != most:
            told.append((event, _lot_words(event, before.get(event.lot, event), writes)))
        before[event.lot] = event
    events = [event for event, _ in told]
    settings = {terms: _settings(terms) for terms in {event.terms for event in events}}
    return Table(
        event=np.array([event.event for event in events], np.int64),
        lot=objects([event.name for event in events]),
        type=objects([event.type for event in events]),
        text=objects([text for _, text in told]),
        write=np.array([event.write for event in events], np.int64),
        **dict.fromkeys(_OF_A_BATCH, repeated(None, len(events))),
        date=np.full(len(events), None, "M8[D]"),
        note=objects([event.note for event in events]),
        **{key: objects([settings[event.terms][key] for event in events]) for key in _OF_A_LOT[:3]},
        undoes=objects([event.undoes for event in events]),
    )


def _settings(terms: Terms) -> Row:
    return {
        "prior": str(terms.prior),
        "target": terms.target and str(terms.target),
        "rivals": figures.series([str(rival) for rival in terms.rivals]) if terms.rivals else None,
    }


def _lot_words(event: LotEvent, before: LotEvent, writes: dict[int, Write]) -> str:
    now = {"name": event.name, **_settings(event.terms), "note": event.note}
    if event.type == LOT_OPENED:
        return "opened with " + ", ".join(f"{k} {v}" for k, v in now.items() if v and k != "name")
    changes = _changes({"name": before.name, **_settings(before.terms), "note": before.note}, now)
    if event.type != WRITE_UNDONE:
        return f"set {changes}"
    undone = writes.get(event.undoes or 0)
    what = f"the {undone.command} at {event_span(undone)}" if undone else f"write {event.undoes}"
    return f"undid {what}" + (f": {changes}" if changes else "")


def event_span(write: Write) -> str:
    first, last = write.first_event, write.last_event
    return f"event {first}" if first == last else f"events {first} to {last}"


def _changes(before: Row, now: Row) -> str:
    return "; ".join(
        f"{key} from {before[key] or 'none'} to {now[key] or 'none'}"
        for key in now
        if before[key] != now[key]
    )


def _batch_events(state: State, places: Array) -> Table:
    events = state.batch_events.take(places)
    nothing = repeated(None, len(events))
    events = Table(day=nothing, row=nothing).with_columns(**events.columns)
    counts = zip(*(events[key].tolist() for key in _OF_A_BATCH[:3]), strict=True)
    text = objects([f"batch {batch}: {successes}/{trials}" for batch, successes, trials in counts])
    # That is all there is to say of most events. The others are told one by one.
    earlier = _earlier(state)[places]
    plain = (events["type"] == Kind.batch_counted) & ~is_present(events["tray"]) & (earlier < 0)
    befores = state.batch_events.take(earlier[~plain])
    text[~plain] = objects(list(_batch_words(events.take(~plain), befores, earlier[~plain] >= 0)))

    # Each event goes by the name that its lot had at the time.
    keys = np.array([event.lot << 40 | event.event for event in state.lot_events], np.int64)
    order = np.argsort(keys)
    named = order[np.searchsorted(keys, events["lot"] << 40 | events["event"], sorter=order) - 1]
    return events.with_columns(
        lot=objects([event.name for event in state.lot_events])[named],
        type=KIND_NAMES[events["type"]],
        text=text,
        **dict.fromkeys(_OF_A_LOT, nothing),
    )


def _earlier(state: State) -> Array:
    """For each batch event, the place of the one that it superseded, or -1."""
    events, keys = state.batch_events, batch_keys(state.batch_events)
    order = np.argsort(keys, kind="stable")
    follows = keys[order[1:]] == keys[order[:-1]]
    previous = np.full(len(events), -1)
    previous[order[1:][follows]] = order[:-1][follows]
    earlier = previous.copy()
    spent = ~state.is_live | np.isin(events["type"], MATCHED)
    for place in np.flatnonzero((previous >= 0) & spent[previous]):
        while (back := earlier[place]) >= 0 and (
            events["type"][back] in MATCHED
            or state.undone.get(events["write"][back], np.inf) < events["event"][place]
        ):
            earlier[place] = previous[back]
    return earlier


def _batch_words(events: Table, befores: Table, has_before: Array) -> Iterable[str]:
    def fields(row: Row) -> Row:
        count = f"{row['successes']}/{row['trials']}"
        return {"count": count, "date": row["date"], "tray": row["tray"], "note": row["note"]}

    for event, before, is_later in zip(events, befores, has_before, strict=True):
        kind, now, then = event["type"], fields(event), fields(before)
        batch = f"batch {event['batch']}" + (f" (tray {event['tray']})" if event["tray"] else "")
        if kind == Kind.batch_voided:
            yield f"voided {batch}, which was {now['count']}"
        elif kind in MATCHED:
            yield f"{batch} stays as it is; its row in the sheet says {now['count']}"
        elif kind in (Kind.batch_amended, Kind.tray_amended):
            state = {"state": "open" if kind in OPEN else "finished"}
            was = {"state": "open" if before["type"] in OPEN else "finished"}
            yield f"amended {batch}: {_changes(then | was, now | state) or 'its earlier looks'}"
        else:
            growth = (
                f", up from {then['count']}" if is_later and then["count"] != now["count"] else ""
            )
            state_words = ", still open" if kind in OPEN else ", finished" if is_later else ""
            yield f"{batch}: {now['count']}{growth}{state_words}"
