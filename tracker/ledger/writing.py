"""How a write is made: lock, read, decide, append."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, TypeVar

from tracker.analysis.evidence import Evidence
from tracker.analysis.receipt import Receipt, Retry
from tracker.analysis.scope import Scope
from tracker.errors import InputError, Options, option, quoted
from tracker.ledger.entries import Log
from tracker.ledger.lookup import lot_named, namesakes
from tracker.ledger.session import KeptLot, Session
from tracker.model.commands import ChangeLot, Command, OpenLot
from tracker.model.events import Change, LotChanged, Write, WriteUndone
from tracker.model.fold import Fold
from tracker.model.rules import carry_out
from tracker.model.rules.lots import UnknownLot
from tracker.model.rules.undoing import undo_write
from tracker.model.table import Table
from tracker.store.database import Database
from tracker.store.journal import Journal

T = TypeVar("T")
_EVENTS_IN_A_RECEIPT = 1000


class Decided(NamedTuple):
    kept: KeptLot
    changes: list[Change]
    new_trials: int = 0
    retry: Retry | None = None


class Writer:
    def __init__(self, database: Database, user: str) -> None:
        self.database, self.user, self.session = database, user, Session()

    @contextmanager
    def locked(self, deciding: Callable[[Journal], T]) -> Iterator[tuple[Journal, T]]:
        """The journal under its write lock, and what was decided from it."""
        # A refusal must not leave an empty ledger behind, so with no ledger, decide first.
        decided = None if self.database.may_exist() else deciding(Journal(self.database, None))
        with self.database.transaction(write=True) as link:
            journal = Journal(self.database, link)
            if decided is None or journal.head().write:  # another writer may have come first
                decided = deciding(journal)
            yield journal, decided

    def log(self, log: Log) -> Receipt:
        def deciding(journal: Journal) -> Decided:
            kept = self.session.take(journal, log.lot)
            if log.retry_key and (first := journal.retried(log.retry_key)):
                return Decided(kept, [], retry=_retry(log, first, journal))
            trials_before = kept.state.total.trials
            changes = log.changes(kept.state)
            return Decided(kept, changes, new_trials=kept.state.total.trials - trials_before)

        about = {"command": "log", "retry_key": log.retry_key, "request": log.request}
        return self._write(log.lot, deciding, about)

    def run(self, verb: str, name: str, command: Command, why: str | None = None) -> Receipt:
        def deciding(journal: Journal) -> Decided:
            kept = self._lot(journal, name, command)
            return Decided(kept, carry_out(kept.state, command))

        return self._write(name, deciding, {"command": verb, "why": why})

    def _lot(self, journal: Journal, name: str, command: Command) -> KeptLot:
        if isinstance(command, OpenLot):
            return KeptLot(Fold(), namesakes(journal, name), journal.next_lot())
        kept = self.session.take(journal, name)
        if kept.state.settings is None:
            raise UnknownLot(name, [other.name for other in kept.state.others])
        if isinstance(command, ChangeLot) and command.name:
            kept.state.others = namesakes(journal, command.name)
        return kept

    def _write(self, name: str, deciding: Callable[[Journal], Decided], about: Options) -> Receipt:
        write = None
        with self.locked(deciding) as (journal, (kept, changes, new_trials, retry)):
            if events := [change.event for change in changes]:
                write, recorded = journal.append(events, author=self.user, **about)
                kept.note_stored(recorded, journal.head())
        lot, fold = kept.state.settings, partial(kept.fold_at, kept.head.last_event)
        receipt = Receipt(
            write=write.write if write else None,
            posterior=kept.state.posterior if lot else None,
            new_trials=new_trials,
            changes=changes,
            list_events=lambda: _events(fold(), write),
            read_lot=lambda: _standing(fold(), lot.number) if lot else None,
            retry=retry,
        )
        # Deciding moved the lot's state on, so it is kept only now that the write is committed.
        may_be_renamed = any(isinstance(event, LotChanged) for event in events)
        if self.database.open_streams and not may_be_renamed:
            self.session.keep(name, kept)
        return receipt

    def undo(self, name: str | None, write: int | None, why: str | None) -> Receipt:
        def deciding(journal: Journal) -> tuple[Write, Fold, list[WriteUndone]]:
            lot = None if name is None else lot_named(journal, name).number
            if (mine := journal.undoable(self.user, lot, write)) is None:
                raise InputError(
                    f"{quoted(self.user)} has nothing left to undo here. "
                    "To correct someone else's count, use amend or void."
                )
            touched = journal.lots_touched([mine.write])
            former_names = {each.event.settings.name for each in journal.lot_events(touched)}
            fold = journal.fold(touched | journal.lots_ever_named(former_names))
            return mine, fold, undo_write(fold, mine, journal.write)

        with self.locked(deciding) as (journal, (mine, fold, events)):
            undo, recorded = journal.append(events, author=self.user, command="undo", why=why)
        fold = fold.after(recorded)
        standing = _standing(fold, events[0].settings.number) if len(events) == 1 else None
        posterior = standing.posterior if standing else None
        undone = partial(_events, fold, mine)
        return Receipt(undo.write, posterior, 0, [], undone, lambda: standing, undid=mine)


def _retry(log: Log, first: Write, journal: Journal) -> Retry:
    if first.request != log.request:
        raise InputError(
            f"The key {quoted(log.retry_key)} was used for other counts or options, at event "
            f"{first.last_event}. Give a new {option('id')}, or correct that batch with amend."
        )
    return Retry(first, journal.is_undone(first))


def _events(fold: Fold, write: Write | None) -> Table:
    from tracker.views.event_rows import event_rows

    return event_rows(fold, [write] if write else [], most=_EVENTS_IN_A_RECEIPT)


def _standing(fold: Fold, lot: int) -> Evidence | None:
    return Evidence.of(fold, lot, fold.lots[lot].name, Scope()) if lot in fold.lots else None
