"""The half of the API that records. Each method is one write: all of it is stored, or none."""

import getpass
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self, Unpack

from tracker.analysis.receipt import Receipt
from tracker.errors import InputError, call, given_only, option
from tracker.ledger import entries
from tracker.ledger.entries import Entry
from tracker.ledger.reading import LedgerReader
from tracker.ledger.session import Session
from tracker.ledger.writing import Writer
from tracker.model import outcomes, parse
from tracker.model.commands import AmendBatch, ChangeLot, OpenLot, VoidBatch
from tracker.model.keywords import with_keywords
from tracker.model.outcomes import OutcomesLike
from tracker.model.parse import CountLike, DateLike
from tracker.model.priors import PriorLike
from tracker.model.terms import DEFAULT, TermOptions
from tracker.store.database import Location, Notify
from tracker.store.journal import Journal

if TYPE_CHECKING:
    from tracker.sheets.files import Source
    from tracker.sheets.plan import ImportSummary

with_terms = with_keywords(TermOptions)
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

    @with_terms
    def new(
        self,
        lot: str,
        *,
        note: str | None = None,
        keep_case: bool = False,
        **terms: Unpack[TermOptions],
    ) -> Receipt:
        """Opens a lot, with the terms on which it is judged."""
        command = OpenLot(parse.name(lot), DEFAULT.changed(terms), parse.text(note), keep_case)
        return self._writer.run("new", command.name, command)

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
            rest=outcomes.with_numbers(rest) if rest else None,
            sown_on=None if sown_on is None else parse.date(sown_on),
            is_pass_or_fail=parse.is_pass_or_fail(count),
        )
        return self._writer.run("amend", parse.name(lot), command, _reason(why))

    def void(
        self, lot: str, batch: int | str, *, by: str | None = None, why: str | None = None
    ) -> Receipt:
        """Takes a batch or an open tray out of the count. Its number is not used again."""
        command = VoidBatch(*_batch(batch, by))
        return self._writer.run("void", parse.name(lot), command, _reason(why))

    @with_terms
    def set(
        self,
        lot: str,
        *,
        no_target: bool = False,
        name: str | None = None,
        note: str | None = None,
        keep_case: bool = False,
        why: str | None = None,
        **terms: Unpack[TermOptions],
    ) -> Receipt:
        """Changes a lot's terms, name or note."""
        if no_target and (terms.get("above") or terms.get("below")):
            raise InputError(f"Give a new target or {option('no_target')}, not both.")
        command = ChangeLot(
            terms,
            name=None if name is None else parse.name(name),
            note=None if note is None else parse.text(note) or "",
            no_target=no_target,
            keep_case=keep_case,
        )
        return self._writer.run("set", parse.name(lot), command, _reason(why))

    def undo(
        self, lot: str | None = None, *, write: int | None = None, why: str | None = None
    ) -> Receipt:
        """Reverses your newest write not yet undone: of any lot, of `lot`, or just that `write`."""
        return self._writer.undo(lot, write, _reason(why))

    @with_terms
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
        progress: Notify = lambda stage: None,
        **terms: Unpack[TermOptions],
    ) -> "ImportSummary":
        """Imports a file, a pandas or polars frame, or rows. The terms are for new lots."""
        options = {name: value for name, value in locals().items() if name != "file"}
        from tracker.ledger import importing

        of_new_lots = DEFAULT.changed(terms)
        with self._journal() as journal:
            imports = journal.imports()
        read = importing.read_file(file, options, imports, progress)

        def deciding(journal: Journal) -> "importing.Planned":
            progress("Comparing with the ledger")
            return importing.decide(journal, read, of_new_lots)

        if dry_run:
            with self._journal() as journal:
                return deciding(journal).plan.summary
        with self._writer.locked(deciding) as (journal, (plan, about)):
            if about:
                progress(f"Storing {len(plan.opened) + len(plan.batch_events):,} events")
                about |= {"author": self.user, "command": "import"}
                journal.append(plan.opened, plan.batch_events, **about)
        return plan.summary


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
