"""The half of the API that records. Each method is one write: all of it is stored, or none."""

import getpass
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self, cast

from tracker.analysis.receipt import Receipt
from tracker.errors import InputError, call, given_only, option
from tracker.ledger import entries
from tracker.ledger.entries import Entry
from tracker.ledger.reading import LedgerReader
from tracker.ledger.session import Session
from tracker.ledger.writing import Writer
from tracker.model import outcomes, parse
from tracker.model.commands import AmendBatch, ChangeLot, OpenLot, VoidBatch
from tracker.model.outcomes import OutcomesLike
from tracker.model.parse import CountLike, DateLike, RateLike
from tracker.model.priors import PriorLike
from tracker.model.terms import DEFAULT, TermOptions
from tracker.store.database import Location, Notify
from tracker.store.journal import Journal

if TYPE_CHECKING:
    from tracker.sheets.files import Source
    from tracker.sheets.plan import ImportSummary

Several = str | Iterable[str] | None
Columns = str | Sequence[str] | None


class Ledger(LedgerReader):
    """A ledger: a file, a PostgreSQL URL or ":memory:"; else TRACKER_DB; else your data folder's.

    It holds no connection between calls, except inside `with`, which is for a stream of them.
    `notify` is told when a call has to wait for another writer.
    """

    def __init__(
        self,
        location: Location | None = None,
        *,
        user: str | None = None,
        notify: Notify = lambda notice: None,
    ) -> None:
        super().__init__(location, notify)
        self.user = parse.label(user or os.environ.get("TRACKER_USER"), "A user's name") or _login()
        self._writer = Writer(self._database, self.user)

    def __enter__(self) -> Self:
        self._database.keep_open()
        return self

    def __exit__(self, *exception: object) -> None:
        self._database.let_go()
        self._writer.session = Session()

    def new(
        self,
        lot: str,
        *,
        prior: PriorLike | None = None,
        above: RateLike | None = None,
        below: RateLike | None = None,
        rivals: Iterable[PriorLike] | None = None,
        storage: str | None = None,
        unit: str | None = None,
        credit: Several = None,
        exclude: Several = None,
        note: str | None = None,
        keep_case: bool = False,
    ) -> Receipt:
        """Opens a lot, with the terms on which it is judged."""
        terms, name = DEFAULT.changed(_terms(locals())), parse.name(lot)
        return self._writer.record("new", name, OpenLot(name, terms, parse.text(note), keep_case))

    def log(
        self,
        lot: str,
        *counts: CountLike | Entry,
        tray: str | None = None,
        open: bool = False,
        again: bool = False,
        amend: bool = False,
        partial: bool = False,
        on: DateLike | None = None,
        sown_on: DateLike | None = None,
        rest: OutcomesLike | None = None,
        note: str | None = None,
        prior: PriorLike | None = None,
        id: str | None = None,
    ) -> Receipt:
        """Logs counts such as "14/20", (14, 20), "+8" or "pass", opening the lot if it is new."""
        given = locals()
        shared = given_only({name: given[name] for name in entries.OPTIONS})
        name, key = parse.name(lot), parse.label(id, "A retry key")
        if id is not None and key is None:
            raise InputError("A retry key cannot be empty. Give one such as bench-7.")
        if not counts:
            raise InputError(f"There are no counts to log. Try:{call('log', name, '14/20')}")
        if rest and len(counts) > 1:
            raise InputError(f"{option('rest')} belongs to one count. Log each with its own.")
        each_count = [entries.entry_of(count, shared) for count in counts]
        return self._writer.log(entries.Log(name, each_count, prior, key))

    def amend(
        self,
        lot: str,
        batch: int | str,
        count: CountLike | None = None,
        *,
        on: DateLike | None = None,
        sown_on: DateLike | None = None,
        rest: OutcomesLike | None = None,
        note: str | None = None,
        tray: str | None = None,
        by: str | None = None,
        why: str | None = None,
    ) -> Receipt:
        """Corrects a batch or an open tray, given by its number or its tray's label."""
        command = AmendBatch(
            *_batch(batch, by),
            new_count=None if count is None else parse.count(count),
            date=None if on is None else parse.date_counted(on),
            note=None if note is None else parse.text(note) or "",
            tray=None if tray is None else parse.label(tray) or "",
            rest=outcomes.counted(rest) if rest else None,
            sown_on=None if sown_on is None else parse.date(sown_on),
        )
        return self._writer.record("amend", parse.name(lot), command, _reason(why))

    def void(
        self, lot: str, batch: int | str, *, by: str | None = None, why: str | None = None
    ) -> Receipt:
        """Takes a batch or an open tray out of the count. Its number is not used again."""
        command = VoidBatch(*_batch(batch, by))
        return self._writer.record("void", parse.name(lot), command, _reason(why))

    def set(
        self,
        lot: str,
        *,
        prior: PriorLike | None = None,
        above: RateLike | None = None,
        below: RateLike | None = None,
        no_target: bool = False,
        rivals: Iterable[PriorLike] | None = None,
        storage: str | None = None,
        unit: str | None = None,
        credit: Several = None,
        exclude: Several = None,
        name: str | None = None,
        note: str | None = None,
        keep_case: bool = False,
        why: str | None = None,
    ) -> Receipt:
        """Changes a lot's terms, name or note."""
        if no_target and (above or below):
            raise InputError(f"Give a new target or {option('no_target')}, not both.")
        command = ChangeLot(
            _terms(locals()),
            name=None if name is None else parse.name(name),
            note=None if note is None else parse.text(note) or "",
            no_target=no_target,
            keep_case=keep_case,
        )
        return self._writer.record("set", parse.name(lot), command, _reason(why))

    def undo(
        self, lot: str | None = None, *, write: int | None = None, why: str | None = None
    ) -> Receipt:
        """Reverses your newest write not yet undone: of any lot, of `lot`, or just that `write`."""
        return self._writer.undo(lot, write, _reason(why))

    def import_sheet(
        self,
        file: "Source",
        *,
        lot: Columns = None,
        into: str | None = None,
        germinated: Columns = None,
        successes: Columns = None,
        percent: Columns = None,
        fraction: Columns = None,
        sown: str | int | None = None,
        trials: str | int | None = None,
        remaining: Columns = None,
        weight: str | None = None,
        rest: Columns = None,
        tray: Columns = None,
        date: str | None = None,
        day: str | None = None,
        sown_on: DateLike | None = None,
        note: str | None = None,
        ignore: Columns = None,
        cumulative: bool = False,
        partial: bool = False,
        separate: bool = False,
        finished: bool = False,
        open: bool = False,
        final_day: int | None = None,
        gap: int | None = None,
        skip_blank: bool = False,
        date_format: str | None = None,
        decimal: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        keep_case: bool = False,
        source: str | None = None,
        update: bool = False,
        reused: bool = False,
        new: bool = False,
        skip_known: bool = False,
        update_known: bool = False,
        on: DateLike | None = None,
        skip_rows: int | str | Sequence[int | str] | None = None,
        dry_run: bool = False,
        prior: PriorLike | None = None,
        above: RateLike | None = None,
        below: RateLike | None = None,
        rivals: Iterable[PriorLike] | None = None,
        storage: str | None = None,
        unit: str | None = None,
        credit: Several = None,
        exclude: Several = None,
        progress: Notify = lambda stage: None,
    ) -> "ImportSummary":
        """Imports a file, a pandas or polars frame, or rows. The terms are for new lots."""
        options = {name: value for name, value in locals().items() if name != "file"}
        from tracker.ledger import importing

        terms = DEFAULT.changed(_terms(options))
        with self._journal() as journal:
            imports = journal.imports()
        read = importing.read_file(file, options, imports, progress)

        def deciding(journal: Journal) -> "importing.Decided":
            progress("Comparing with the ledger")
            return importing.decide(journal, read, terms)

        if dry_run:
            with self._journal() as journal:
                return deciding(journal).plan.summary
        with self._writer.locked(deciding) as (journal, (plan, about)):
            if about:
                progress(f"Storing {len(plan.opened) + len(plan.batch_events):,} events")
                about |= {"author": self.user, "command": "import"}
                journal.append(plan.opened, plan.batch_events, **about)
        return plan.summary


def _terms(keywords: dict[str, Any]) -> TermOptions:
    terms = {name: keywords[name] for name in TermOptions.__annotations__}
    return cast(TermOptions, terms)


def _batch(batch: int | str, by: str | None) -> tuple[str, str | None]:
    by = by and parse.one_of(by, ("number", "tray"), "a way to name a batch")
    return parse.label(batch) or "", by


def _reason(why: str | None) -> str | None:
    return parse.text(why, "A reason")


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return f"user {os.getuid()}"
