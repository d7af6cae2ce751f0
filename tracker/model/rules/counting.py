"""The rules for logging a count. Counting a tray again does not make new seeds."""

import datetime as dt
import re
from dataclasses import replace

from tracker.errors import Choice, InputError, call, option, quoted
from tracker.model import names, outcomes, parse
from tracker.model.batches import Batch
from tracker.model.commands import Entry, LogCounts, OpenLot
from tracker.model.events import BatchAmended, BatchCounted, BatchEvent, Event, LotOpened, Settings
from tracker.model.parse import Count
from tracker.model.rules.lots import open_lot
from tracker.model.state import State
from tracker.model.terms import DEFAULT

_MOST_OFFERED = 4  # open trays, in one question


def log_counts(state: State, command: LogCounts) -> list[Event]:
    if not command.entries:
        raise InputError(f"There are no counts to log. Try:{call('log', command.name, '14/20')}")
    state = state.scratch()  # each count must see those before it
    events: list[Event] = []
    if state.settings is None:
        events.append(_open_for_counts(state, command))
        state.apply(events[-1])
    elif command.prior and command.prior != state.lot.terms.prior:
        shapes = f"{command.prior.shapes.alpha:.12g},{command.prior.shapes.beta:.12g}"
        raise InputError(
            f"{quoted(state.lot.name)} has the prior {state.lot.terms.prior}. Leave out "
            f"{option('prior')}, or change it first:{call('set', state.lot.name, prior=shapes)}"
        )
    for entry in command.entries:
        try:
            event = _count(state, entry, command.today)
            events.append(event)
            state.apply(event)
            if entry.sown_on or entry.amend:
                event.batch.check(state.earlier_looks(event.batch.number))
        except InputError as error:
            if entry.line is None and len(command.entries) == 1:
                raise
            raise _about_one_of_several(error, entry) from None
    state.check_limit()
    return events


def _open_for_counts(state: State, command: LogCounts) -> LotOpened:
    name = command.name
    if near := names.near_misses([name], [lot.name for lot in state.others]).get(name):
        raise InputError(
            f"There is no lot {quoted(name)}. Did you mean {quoted(near)}? "
            f"If it is a new lot, open it first:{call('new', name)}"
        )
    return open_lot(state, OpenLot(name, replace(DEFAULT, prior=command.prior or DEFAULT.prior)))


def _about_one_of_several(error: InputError, entry: Entry) -> InputError:
    """A choice would apply to every count in the write, so it becomes advice about this one."""
    place = f"Line {entry.line}" if entry.line else f"The count {quoted(entry.count)} is refused"
    advice = "".join(
        f"\nIf {meaning}, log that count with {' and '.join(option(*o) for o in options.items())}."
        for meaning, options in error.offers
    )
    return InputError(f"{place}, so nothing was stored: {error.message}{advice}")


def _count(state: State, entry: Entry, today: dt.date) -> BatchEvent:
    label = parse.label(entry.tray)
    date = today if entry.on is None else parse.date_counted(entry.on)
    _check_entry(entry, label, state.lot)
    still_open = state.open_under(label) if label else []
    if len(still_open) > 1:
        raise InputError(f"Several open trays are called {quoted(label)}. Rename one with amend.")
    finished = next(state.finished_under(label), None) if label else None
    if entry.amend:
        return _correct_last_look(entry, still_open[0] if still_open else finished)
    if still_open:
        return _look_again(entry, still_open[0], date)
    if _adds(entry):
        stands = f"is finished, as batch {finished.number}" if finished else "has no count yet"
        raise InputError(f"Tray {quoted(label)} {stands}. Give its whole count, as in 12/40.")
    batch = Batch(state.lot.lot, state.last_number + 1, parse.count(entry.count), date, label)
    if not entry.again:
        _check_seeds_are_new(state, batch, None if entry.open else finished)
    return BatchCounted(_with_details(batch, entry))


def _check_entry(entry: Entry, label: str | None, lot: Settings) -> None:
    if sum([entry.again, entry.amend, _adds(entry)]) > 1:
        raise InputError(f"{option('again')}, {option('amend')} and +N do not go together.")
    if label is None and (entry.open or entry.amend or _adds(entry)):
        raise InputError(
            f"{option('open')}, {option('amend')} and +N are for a named tray. "
            f"Add one, as in {option('tray', 'A')}."
        )
    if lot.terms.should_be_low and str(entry.count).strip().lower() in ("pass", "fail"):
        raise InputError(
            f"{quoted(lot.name)} needs a rate {lot.terms.target}, so it may be counting "
            "failures. Give 1/1 for what that rate counts, and 0/1 otherwise."
        )


def _check_seeds_are_new(state: State, batch: Batch, finished: Batch | None) -> None:
    new_seeds = Choice("these are new seeds", {"again": True})
    if finished:
        recount = Choice("you counted the same seeds again", {"amend": True})
        later = Choice(
            "this is a later look at the same seeds", {"amend": True, "on": str(batch.date)}
        )
        raise InputError(
            f"Tray {quoted(batch.tray)} is finished, as batch {finished.number}.",
            later if _is_a_later_look(batch, finished) else recount,
            new_seeds,
        )
    if batch.tray is None and state.open_sizes[batch.count.trials]:
        same_size = (t for t in state.open_trays.values() if t.count.trials == batch.count.trials)
        alike = sorted(same_size, key=lambda tray: tray.number)[:_MOST_OFFERED]
        choices = []
        for label in (tray.tray for tray in alike if tray.tray):
            choices += [
                Choice(f"it is the last count of tray {quoted(label)}", {"tray": label}),
                Choice(f"tray {quoted(label)} is still growing", {"tray": label, "open": True}),
            ]
        trays = (quoted(t.tray) if t.tray else f"{t.number} (name it with amend)" for t in alike)
        raise InputError(
            f"{batch.count} may be a recount of open tray {' or '.join(trays)}.",
            *choices,
            new_seeds,
        )


def _look_again(entry: Entry, before: Batch, date: dt.date) -> BatchCounted:
    if entry.again:
        raise InputError(
            f"Tray {quoted(before.tray)} is still open at {before.count}. Finish it before you "
            "use its label again, or give these seeds another."
        )
    count = _added(entry, before.count) if _adds(entry) else parse.count(entry.count)
    now = replace(before, count=count, date=date, day=None)
    if now.look.can_follow(before.look):
        return BatchCounted(_with_details(now, entry))
    choices = [] if _adds(entry) else [Choice("the last look was wrong", {"amend": True})]
    has_room = count.trials == before.count.trials >= count.successes + before.count.successes
    if has_room and count.successes < before.count.successes:
        choices.insert(0, Choice("that many more came up", {"partial": True}))
    raise InputError(
        f"Tray {quoted(before.tray)} {now.look.why_it_cannot_follow(before.look)}. "
        "If this is another tray, give it another label.",
        *choices,
    )


def _is_a_later_look(now: Batch, before: Batch) -> bool:
    return bool(now.look.can_follow(before.look) and before.look.is_before(now.look))


def _correct_last_look(entry: Entry, before: Batch | None) -> BatchEvent:
    """If the tray was finished too soon, and this count is dated later, both looks are kept."""
    if before is None:
        raise InputError(
            f"Tray {quoted(entry.tray)} has no count yet. Leave out {option('amend')}."
        )
    date = before.date if entry.on is None else parse.date_counted(entry.on)
    corrected = replace(before, count=parse.count(entry.count), date=date)
    if not before.open and _is_a_later_look(corrected, before):
        return BatchCounted(_with_details(replace(corrected, day=None), entry))
    return BatchAmended(_with_details(corrected, entry))


def _adds(entry: Entry) -> bool:
    """Whether the entry gives only the seeds that came up since the last look, as +8 does."""
    return entry.partial or (isinstance(entry.count, str) and entry.count.lstrip()[:1] == "+")


def _added(entry: Entry, before: Count) -> Count:
    if plus := re.fullmatch(r"\s*\+(\d{1,99})\s*", str(entry.count)):
        return parse.count((before.successes + int(plus[1]), before.trials))
    more = parse.count(entry.count)
    return parse.count((before.successes + more.successes, more.trials))


def _with_details(batch: Batch, entry: Entry) -> Batch:
    """What the entry does not give stays as it was at the last look."""
    batch = replace(
        batch,
        open=entry.open,
        note=parse.text(entry.note) or batch.note,
        sown_on=batch.sown_on if entry.sown_on is None else parse.date(entry.sown_on),
        rest=outcomes.counted(entry.rest) if entry.rest else batch.rest,
    )
    batch.check()
    return batch
