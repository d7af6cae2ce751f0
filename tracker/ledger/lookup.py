"""Finding a lot, or a moment, in the journal."""

import datetime as dt
import fnmatch
import re
from collections.abc import Mapping, Sequence, Set

from tracker.errors import InputError, call, quoted
from tracker.model import names, parse
from tracker.model.events import Settings, Write
from tracker.model.fold import Fold
from tracker.model.rules import lots
from tracker.store.journal import Journal
from tracker.store.reading import Kinds

Moment = int | str | dt.date


def namesakes(journal: Journal, name: str) -> list[Settings]:
    return journal.lots(journal.lots_ever_named([name]))


def lot_named(journal: Journal, typed: str) -> Settings:
    name = parse.name(typed)
    if lot := lots.find(name, namesakes(journal, name)):
        return lot
    raise lots.UnknownLot(name, all_names(journal))


def record_of(
    journal: Journal, lot: str | None, also: Kinds | None = None
) -> tuple[Fold, list[Write]]:
    """The events and the writes of one lot, or of the whole ledger."""
    number = None if lot is None else lot_named(journal, lot).lot
    return journal.fold(None if number is None else [number], also), journal.writes(number)


def all_names(journal: Journal) -> list[str]:
    return [lot.name for lot in journal.lots()]


def event_at(journal: Journal, as_of: Moment | None) -> int | None:
    """The last event known then. A date means the end of that day, in local time.

    A write is stored whole, so an event's number stands for the end of its write.
    """
    if as_of is None:
        return None
    typed, newest = str(as_of).strip(), journal.head().last_event
    if re.fullmatch(r"\d{1,18}", typed):
        if not (write := int(typed) <= newest and journal.write_holding(int(typed))):
            raise InputError(f"The events run from 1 to {newest}. Give one of them, or a date.")
        return write.last_event
    try:
        if ":" in typed:
            moment = dt.datetime.fromisoformat(typed)
        else:
            moment = dt.datetime.combine(parse.date(typed), dt.time.max)
        write = journal.recorded_by(moment)
    except (InputError, ValueError, OverflowError):
        raise InputError(
            f"{quoted(as_of)} is not an event or a time. Try 12, 2026-03-06 or 2026-03-06T14:30."
        ) from None
    if write is None:
        raise InputError(f"Nothing had been recorded by {typed}. See when with:{call('events')}")
    return write.last_event


def day_of(journal: Journal, as_of: Moment) -> dt.date:
    """The local day of a moment that `event_at` has accepted."""
    typed = str(as_of).strip()
    if typed.isdecimal() and (write := journal.write_holding(int(typed))):
        typed = write.recorded
    if ":" in typed:
        return dt.datetime.fromisoformat(typed).astimezone().date()
    return parse.date(typed)


def matching(titles: Mapping[int, str], patterns: Sequence[str]) -> Set[int]:
    """The lots that any of these globs finds, in any letter case; with no glob, all of them."""
    found: set[int] = set()
    for pattern in patterns:
        glob = names.key(parse.name(pattern))
        fits = re.compile(f"{fnmatch.translate(glob)}|{re.escape(glob)}").fullmatch
        if not (own := {number for number, name in titles.items() if fits(names.key(name))}):
            raise lots.UnknownLot(pattern, list(titles.values()))
        found |= own
    return found if patterns else titles.keys()
