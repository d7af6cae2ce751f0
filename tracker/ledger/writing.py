"""How a write is made: lock, read, decide, append."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from tracker.analysis.description import Description
from tracker.analysis.receipt import Receipt
from tracker.errors import InputError, option, quoted
from tracker.ledger.lookup import lot_named, namesakes
from tracker.ledger.session import KeptLot, Session
from tracker.lot import Lot
from tracker.model.commands import ChangeLot, Command, LogCounts, OpenLot
from tracker.model.events import Event, Write, WriteUndone
from tracker.model.fold import Fold
from tracker.model.rules import decide, lots
from tracker.model.rules.undoing import undo_write
from tracker.model.table import Table
from tracker.store.database import Database
from tracker.store.journal import Journal
from tracker.views.event_rows import event_rows

Decided = TypeVar("Decided")
_EVENTS_IN_A_RECEIPT = 1000


class Writer:
    def __init__(self, database: Database, user: str) -> None:
        self.database, self.user, self.session = database, user, Session()

    @contextmanager
    def locked(self, deciding: Callable[[Journal], Decided]) -> Iterator[tuple[Journal, Decided]]:
        """The journal under its write lock, and what was decided from it."""
        # A refusal must not leave an empty ledger behind, so with no ledger, decide first.
        early = None if self.database.may_exist() else deciding(Journal(self.database, None))
        with self.database.transaction(write=True) as link:
            journal = Journal(self.database, link)
            yield journal, early if early and not journal.head().write else deciding(journal)

    def record(
        self,
        verb: str,
        name: str,
        command: Command,
        why: str | None = None,
        retry_key: str | None = None,
        request: str | None = None,
    ) -> Receipt:
        def deciding(journal: Journal) -> tuple[KeptLot, list[Event], Write | None]:
            lot = self._lot(journal, name, command)
            if retry_key and (earlier := journal.retried(retry_key)):
                _check_is_the_same_request(earlier, request)
                return lot, [], earlier
            return lot, decide(lot.state, command), None

        with self.locked(deciding) as (journal, (lot, events, earlier)):
            if earlier:
                receipt = _receipt(lot, None, 0, earlier, journal.is_undone(earlier))
                self._keep(name, lot)
                return receipt
            about = {"why": why, "retry_key": retry_key, "request": request}
            write, recorded = journal.append(events, None, author=self.user, command=verb, **about)
        trials_before = lot.state.total.trials if lot.state.settings else 0
        lot.apply(recorded)  # only now that they are committed
        lot.head = journal.head()
        new_trials = lot.state.total.trials - trials_before if verb == "log" else 0
        receipt = _receipt(lot, write, new_trials)
        if not isinstance(command, ChangeLot):  # which may have changed its name
            self._keep(name, lot)
        return receipt

    def _keep(self, name: str, lot: KeptLot) -> None:
        if self.database.keepers:
            self.session.keep(name, lot)

    def _lot(self, journal: Journal, name: str, command: Command) -> KeptLot:
        if isinstance(command, OpenLot):
            return KeptLot(Fold(), namesakes(journal, name), journal.next_lot())
        lot = self.session.take(journal, name)
        if lot.state.settings is None and not isinstance(command, LogCounts):
            raise lots.unknown(name, [other.name for other in lot.state.others])
        if isinstance(command, ChangeLot) and command.name:
            lot.state.others = namesakes(journal, command.name)
        return lot

    def undo(self, name: str | None, write: int | None, why: str | None) -> Receipt:
        def deciding(journal: Journal) -> tuple[Write, Fold, list[WriteUndone]]:
            lot = None if name is None else lot_named(journal, name).lot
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
        standing = _standing(fold, events[0].settings.lot) if len(events) == 1 else None
        posterior = Lot.from_fold(fold, events[0].settings, {}).posterior if standing else None
        reversed_events = partial(_events, lambda: fold, mine)
        return Receipt(undo.write, posterior, 0, reversed_events, lambda: standing, undid=mine)


def _check_is_the_same_request(earlier: Write, request: str | None) -> None:
    if earlier.request != request:
        raise InputError(
            f"The key {quoted(earlier.retry_key)} was used for other counts or options, at event "
            f"{earlier.last_event}. Give a new {option('id')}, or correct that batch with amend."
        )


def _receipt(
    lot: KeptLot,
    write: Write | None,
    new_trials: int,
    retried: Write | None = None,
    was_undone: bool = False,
) -> Receipt:
    settings, fold = lot.state.settings, partial(lot.fold_at, lot.head.last_event)
    return Receipt(
        write=write and write.write,
        posterior=settings and lot.state.posterior,
        new_trials=new_trials,
        list_events=partial(_events, fold, write),
        describe=lambda: settings and _standing(fold(), settings.lot),
        retried=retried,
        was_undone=was_undone,
    )


def _events(fold: Callable[[], Fold], write: Write | None) -> Table:
    return event_rows(fold(), [write] if write else [], most=_EVENTS_IN_A_RECEIPT)


def _standing(fold: Fold, lot: int) -> Description | None:
    return Lot.from_fold(fold, fold.lots[lot], {}).show() if lot in fold.lots else None
