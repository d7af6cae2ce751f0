"""The counts that are given to `log`, and the commands that they come to."""

import datetime as dt
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from tracker.errors import InputError, Options, given_only, option, quoted
from tracker.model import outcomes, parse, priors
from tracker.model.commands import Increase, LogCount, OpenLotIfNew
from tracker.model.events import Change
from tracker.model.outcomes import OutcomesLike
from tracker.model.parse import Count, CountLike, DateLike
from tracker.model.rules import carry_out
from tracker.model.state import State


@dataclass(frozen=True, slots=True)
class Entry:
    """One count with its own options, for logging several that differ in one write."""

    count: CountLike
    tray: str | None = None
    open: bool = False
    again: bool = False
    on: DateLike | None = None
    note: str | None = None
    line: int | None = None  # named in the error, if the entry is refused
    rest: OutcomesLike | None = None
    sown_on: DateLike | None = None
    amend: bool = False
    partial: bool = False


OPTIONS = [field.name for field in fields(Entry) if field.name not in ("count", "line")]


class Log(NamedTuple):
    """One call of `log`."""

    lot: str
    entries: Sequence[Entry]
    prior: priors.PriorLike | None
    retry_key: str | None

    @property
    def request(self) -> str | None:
        """What is stored beside a retry key. Options not given are left out."""
        if self.retry_key is None:
            return None
        counts = [{"count": entry.count} | _options_of(entry) for entry in self.entries]
        is_from_scipy = hasattr(self.prior, "dist")  # its str() differs from run to run
        prior = priors.prior(self.prior).shapes if self.prior and is_from_scipy else self.prior
        return json.dumps({"lot": self.lot, "prior": prior, "counts": counts}, default=str)

    def changes(self, state: State) -> list[Change]:
        """Carries out each count in turn, so that it sees those before it."""
        prior, today = None if self.prior is None else priors.prior(self.prior), dt.date.today()
        changes = carry_out(state, OpenLotIfNew(self.lot, prior))
        for entry in self.entries:
            try:
                changes += carry_out(state, _command(entry, today))
            except InputError as error:
                if entry.line is None and len(self.entries) == 1:
                    raise
                raise _about_one_of_several(error, entry) from None
        return changes


def entry_of(count: CountLike | Entry, shared: Options) -> Entry:
    """The options of the call hold for an entry too. They may not contradict its own."""
    if not isinstance(count, Entry):
        return Entry(count, **shared)
    for name, own in _options_of(count).items():
        if own != shared.get(name, own):
            raise InputError(
                f"{option(name)} is given twice: {own!r} and {shared[name]!r}. Give it once."
            )
    return replace(count, **shared)


def _options_of(entry: Entry) -> Options:
    given = given_only({name: getattr(entry, name) for name in OPTIONS})
    return {name: value for name, value in given.items() if value != ""}


def _command(entry: Entry, today: dt.date) -> LogCount:
    seen, tray = _count(entry), parse.label(entry.tray)
    is_increase = isinstance(seen, Increase)
    if sum([entry.again, entry.amend, is_increase]) > 1:
        raise InputError(
            f"Give only one of {option('again')} (new seeds), {option('amend')} (with the whole "
            f"right count), and +N or {option('partial')} (more have come up)."
        )
    if tray is None and (entry.open or entry.amend or is_increase):
        raise InputError(
            f"{option('open')}, {option('amend')}, {option('partial')} and +N are for a "
            f"named tray. Add one, as in {option('tray', 'A')}."
        )
    return LogCount(
        seen,
        today,
        date=None if entry.on is None else parse.date_counted(entry.on),
        tray=tray,
        open=entry.open,
        again=entry.again,
        amend=entry.amend,
        note=parse.text(entry.note),
        rest=outcomes.with_numbers(entry.rest) if entry.rest else None,
        sown_on=None if entry.sown_on is None else parse.date(entry.sown_on),
        is_pass_or_fail=parse.is_pass_or_fail(entry.count),
    )


def _count(entry: Entry) -> Count | Increase:
    if plus := re.fullmatch(r"\s*\+(\d{1,99})\s*", str(entry.count)):
        return Increase(int(plus[1]))
    count = parse.count(entry.count)
    return Increase(*count) if entry.partial else count


def _about_one_of_several(error: InputError, entry: Entry) -> InputError:
    """Trying again with a choice would change every count, so the choices become advice."""
    place = f"Line {entry.line}" if entry.line else f"The count {quoted(entry.count)} is refused"
    advice = "".join(
        f"\nIf {meaning}, log that count with {' and '.join(option(*o) for o in options.items())}."
        for meaning, options in error.offers
    )
    return InputError(f"{place}, so nothing was stored: {error.message}{advice}")
