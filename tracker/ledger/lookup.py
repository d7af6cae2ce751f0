"""Finding a lot, or a moment, in the journal."""

import datetime as dt
import fnmatch
import re
from collections.abc import Collection, Sequence

from tracker.analysis.scope import Scope
from tracker.errors import InputError, call, quoted
from tracker.model import names, parse
from tracker.model.events import Settings, Write
from tracker.model.fold import Fold
from tracker.model.rules import lots
from tracker.store.columns import Kinds
from tracker.store.journal import Journal

Moment = int | str | dt.date
_MOST_COMPARED = 100  # by one pattern, since the work grows with the number of pairs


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
    number = None if lot is None else lot_named(journal, lot).number
    return journal.fold(None if number is None else [number], also), journal.writes(number)


def all_names(journal: Journal) -> list[str]:
    return [lot.name for lot in journal.lots()]


def scope_at(journal: Journal, as_of: Moment | None) -> Scope:
    """Looking back to a moment, whose local day then stands for today.

    A date means the end of that day, and an event's number the end of the write that stored it.
    """
    if as_of is None:
        return Scope()
    typed, newest = str(as_of).strip(), journal.head().last_event
    if re.fullmatch(r"\d{1,18}", typed):
        if not (write := journal.write_holding(int(typed)) if int(typed) <= newest else None):
            raise InputError(f"The events run from 1 to {newest}. Give one of them, or a date.")
        moment = dt.datetime.fromisoformat(write.recorded)
    else:
        try:
            if ":" in typed:
                moment = dt.datetime.fromisoformat(typed)
            else:
                moment = dt.datetime.combine(parse.date(typed), dt.time.max)
            write = journal.recorded_by(moment)
        except (InputError, ValueError, OverflowError):
            raise InputError(
                f"{quoted(as_of)} is not an event or a time. "
                "Try 12, 2026-03-06 or 2026-03-06T14:30."
            ) from None
    if write is None:
        raise InputError(f"Nothing had been recorded by {typed}. See when with:{call('events')}")
    return Scope(as_of=write.last_event, today=moment.astimezone().date())


def matching(known: Collection[Settings], patterns: Sequence[str]) -> list[Settings]:
    """The lots that any of these globs finds in any letter case, or with no glob all, by name."""
    found = {} if patterns else {lot.number: lot for lot in known}
    for pattern in patterns:
        glob = names.key(parse.name(pattern))
        fits = re.compile(f"{fnmatch.translate(glob)}|{re.escape(glob)}").fullmatch
        if not (own := {lot.number: lot for lot in known if fits(names.key(lot.name))}):
            raise lots.UnknownLot(pattern, [lot.name for lot in known])
        found |= own
    return sorted(found.values(), key=lambda lot: names.key(lot.name))


def names_meant(journal: Journal, typed: Sequence[str], as_of: Moment | None) -> list[str]:
    """For a comparison, in the order typed. A lot's name is that lot, and other text is a glob."""
    found: list[str] = []
    for name in map(parse.name, typed):
        if lot := lots.find(name, namesakes(journal, name)):
            found.append(lot.name)
            continue
        opened = {lot.number for lot in journal.lots(as_of=scope_at(journal, as_of).as_of)}
        matched = matching([lot for lot in journal.lots() if lot.number in opened], [name])
        if len(matched) > _MOST_COMPARED:
            raise InputError(
                f"{quoted(name)} finds {len(matched):,} lots, and at most {_MOST_COMPARED} can be "
                f"compared. Narrow it, or list them with:{call('lots', name)}"
            )
        found += [lot.name for lot in matched if lot.name not in (*found, *typed)]
    return found
