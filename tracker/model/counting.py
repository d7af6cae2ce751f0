"""The rules for logging a count. A recount of a tray is not new seeds."""

import datetime as dt
import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tracker.errors import InputError, command, quoted
from tracker.model import names, parse
from tracker.model.events import Kind, LotEvent, batch_events
from tracker.model.fold import State
from tracker.model.parse import Count
from tracker.model.table import Row, Table, is_present


@dataclass(frozen=True, slots=True)
class Entry:
    """One count with its own options, for logging several that differ in one write."""

    count: parse.CountLike
    tray: str | None = None
    open: bool = False
    again: bool = False
    on: parse.DateLike | None = None
    note: str | None = None
    line: int | None = None  # named in the error, if the entry is refused


def counted(state: State, lot: LotEvent, entries: Iterable[Entry]) -> Table:
    bench, events = _Bench(state, lot), []
    for entry in entries:
        try:
            events.append(bench.take(entry))
        except InputError as error:
            if entry.line is None:
                raise
            raise InputError(f"Line {entry.line}, so nothing was stored: {error}") from None
    if not events:
        raise InputError(f"There are no counts to log. Try: {command('log', lot.name, '14/20')}")
    return batch_events(events)


def request(lot: str, prior: object, entries: Iterable[Entry]) -> str:
    """The words of a `log`, as stored beside a retry key. Options not given are left out."""
    options = ("count", "tray", "open", "again", "on", "note")
    typed = [{key: value for key in options if (value := getattr(e, key))} for e in entries]
    return json.dumps({"lot": lot, "prior": prior, "counts": typed}, default=str)


def why_no_recount(before: Count, now: Count) -> str | None:
    """Why `now` cannot be a later look at a tray that stood at `before`."""
    if now.trials != before.trials:
        return f"stood at {before}, and {now} changes the number sown"
    if now.successes < before.successes:
        return f"stood at {before}, and a count cannot fall to {now}"
    return None


class _Bench:
    """A lot's trays while the entries of one write are taken in turn."""

    def __init__(self, state: State, lot: LotEvent) -> None:
        self.lot, self.today = lot, dt.date.today()
        self.last_number = int(state.last_batch_numbers(np.array([lot.lot]))[0])
        trays = [row for row in state.open_trays if row["tray"]]
        self.open = {names.tray_key(row["tray"]): row for row in trays}
        self.uses = Counter(names.tray_key(row["tray"]) for row in trays)  # a sheet may repeat one
        self.open_sizes = Counter(row["trials"] for row in self.open.values())
        named = state.finished.only("tray", "batch").take(is_present(state.finished["tray"]))
        numbers = dict(zip(named["tray"].tolist(), named["batch"].tolist(), strict=True))
        self.finished = {names.tray_key(tray): number for tray, number in numbers.items()}

    def take(self, entry: Entry) -> Row:
        tray = parse.label(entry.tray)
        key = names.tray_key(tray)
        if self.uses[key] > 1:
            raise InputError(
                f"Several open trays are called {quoted(tray)}. Rename one with amend."
            )
        if earlier := self.open.pop(key, None):
            self.open_sizes[earlier["trials"]] -= 1
            event = earlier | self._recount(entry, earlier)._asdict()
        else:
            count = self._first_count(entry, tray)
            self.last_number += 1
            event = {"lot": self.lot.lot, "batch": self.last_number, "tray": tray, "note": None}
            event |= count._asdict()
        event["type"] = Kind.tray_counted if entry.open else Kind.batch_counted
        event["date"] = self.today if entry.on is None else parse.date_counted(entry.on)
        event["note"] = parse.text(entry.note) or event["note"]
        if entry.open:
            self.open[key] = event
            self.open_sizes[event["trials"]] += 1
        elif tray:
            self.finished[key] = event["batch"]
        return event

    def _recount(self, entry: Entry, earlier: Row) -> Count:
        before, tray = Count(earlier["successes"], earlier["trials"]), earlier["tray"]
        more = _more(entry)
        now = parse.count(entry.count if more is None else (before[0] + more, before[1]))
        if entry.again:
            raise InputError(
                f"Tray {quoted(tray)} is still open at {before}. Finish it before using its name "
                f"again:\n  {self._log(before, '--tray', tray)}"
            )
        if reason := why_no_recount(before, now):
            choices = [
                (command("amend", self.lot.name, earlier["batch"], now), "the last look was wrong"),
                (self._log(now, "--tray", "NEW"), "this is another tray"),
            ]
            if now.trials == before.trials >= now.successes + before.successes:
                adding = self._log(f"+{now.successes}", "--tray", tray, *["--open"] * entry.open)
                choices.insert(0, (adding, "that many more came up"))
            raise InputError(f"Tray {quoted(tray)} {reason}.{_choose(choices)}")
        return now

    def _first_count(self, entry: Entry, tray: str | None) -> Count:
        if tray is None and (entry.open or entry.again or _more(entry) is not None):
            raise InputError("--open, --again and +N are for a named tray. Add one: --tray A")
        done = self.finished.get(names.tray_key(tray))
        if _more(entry) is not None:
            fix = self._log("12/40", "--tray", tray, "--open")
            if done:
                fix = command("amend", self.lot.name, done, "GERMINATED/SOWN")
            state = f"is finished, as batch {done}" if done else "has not been counted yet"
            raise InputError(f"Tray {quoted(tray)} {state}. Give its whole count:\n  {fix}")
        count = parse.count(entry.count)
        if done and not (entry.open or entry.again):
            choices = [
                (command("amend", self.lot.name, done, count), "you counted the same seeds again"),
                (self._log(count, "--tray", tray, "--again"), "these are new seeds"),
            ]
            raise InputError(f"Tray {quoted(tray)} is finished, as batch {done}.{_choose(choices)}")
        if tray is None and self.open_sizes[count.trials]:
            alike = [row["tray"] for row in self.open.values() if row["trials"] == count.trials]
            choices = [
                (self._log(count, "--tray", alike[0]), "it is that tray's last count"),
                (self._log(count, "--tray", alike[0], "--open"), "that tray is still growing"),
                (self._log(count, "--tray", "NEW"), "these are other seeds"),
            ]
            trays = " or ".join(map(quoted, alike[:5]))
            raise InputError(f"{count} may be a recount of open tray {trays}.{_choose(choices)}")
        return count

    def _log(self, count: object, *options: object) -> str:
        return command("log", self.lot.name, count, options=options)


def _more(entry: Entry) -> int | None:
    found = isinstance(entry.count, str) and re.fullmatch(r"\s*\+(\d{1,99})\s*", entry.count)
    return int(found[1]) if found else None


def _choose(choices: list[tuple[str, str]]) -> str:
    return "".join(f"\nIf {meaning}:\n  {line}" for line, meaning in choices)
