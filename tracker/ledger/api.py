"""The half of the API that records. Each method is one write: all of it is stored, or none."""

import getpass
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVarTuple, Unpack

from tracker.analysis.event_log import Receipt, story
from tracker.errors import InputError, quoted
from tracker.ledger.lookup import all_names, lot_named, namesakes
from tracker.ledger.reading import LedgerReader
from tracker.lot import Lot
from tracker.model import corrections, counting, lots, parse
from tracker.model.counting import Entry
from tracker.model.events import Draft, LotEvent, Write
from tracker.model.fold import State
from tracker.model.keywords import check_keywords
from tracker.model.priors import PriorLike
from tracker.model.terms import DEFAULT, TermOptions
from tracker.store.database import Location, Notify
from tracker.store.journal import Journal

if TYPE_CHECKING:
    from tracker.sheets.files import Source
    from tracker.sheets.plan import ImportSummary

More = TypeVarTuple("More")
Decide = Callable[[Journal], tuple[Draft, State, *More]]
_EVENTS_IN_A_RECEIPT = 1000


class Ledger(LedgerReader):
    """A ledger: a file or PostgreSQL URL, else TRACKER_DB, else the file in your data folder.

    It holds no connection between calls, so there is nothing to close. `notify` is told when a
    call has to wait for another writer.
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

    def new(
        self,
        lot: str,
        *,
        note: str | None = None,
        keep_case: bool = False,
        **terms: Unpack[TermOptions],
    ) -> Receipt:
        """Opens a lot, with a `prior`, a target (`above` or `below`) and `rivals`."""
        check_keywords(terms, TermOptions.__annotations__)
        name, chosen = parse.name(lot), DEFAULT.changed(terms)

        def decide(journal: Journal) -> tuple[Draft, State]:
            others = namesakes(journal, name)
            draft = lots.opened(journal.next_lot(), name, chosen, note, others, keep_case)
            return draft, journal.state([])

        return self._record("new", decide)

    def log(
        self,
        lot: str,
        *counts: parse.CountLike | Entry,
        tray: str | None = None,
        open: bool = False,
        again: bool = False,
        on: parse.DateLike | None = None,
        note: str | None = None,
        prior: PriorLike | None = None,
        id: str | None = None,
    ) -> Receipt:
        """Logs counts such as "14/20", (14, 20) or "+8", opening the lot if it is new."""
        name, terms = parse.name(lot), DEFAULT.changed({"prior": prior})
        entries = [
            each if isinstance(each, Entry) else Entry(each, tray, open, again, on, note)
            for each in counts
        ]
        key = parse.label(id, "A retry key")
        if id is not None and key is None:
            raise InputError("A retry key cannot be empty. Give one such as bench-7.")
        request = key and counting.request(name, prior, entries)

        def decide(journal: Journal) -> tuple[Draft, State]:
            found, opening = lots.find(name, namesakes(journal, name)), []
            if key and (earlier := journal.retried(key)):
                if earlier.request != request:
                    raise InputError(
                        f"The key {quoted(key)} was used for other words, at event "
                        f"{earlier.last_event}. Give a new --id, or correct that batch with amend."
                    )
                return Draft(), journal.state([found.lot] if found else [])
            if found is None:
                lots.check_no_slip(name, all_names(journal))
                (found,) = opening = lots.opened(
                    journal.next_lot(), name, terms, None, [], False
                ).lots
            elif prior is not None:
                lots.check_prior_is_kept(found, terms.prior)
            state = journal.state([found.lot])
            return Draft(opening, counting.counted(state, found, entries)), state

        return self._record("log", decide, retry_key=key, request=request)

    def amend(
        self,
        lot: str,
        batch: int | str,
        count: parse.CountLike | None = None,
        *,
        on: parse.DateLike | None = None,
        note: str | None = None,
        tray: str | None = None,
        why: str | None = None,
    ) -> Receipt:
        """Corrects a batch or an open tray, given by its number or its tray's name."""
        changes: dict[str, Any] = {"count": count, "on": on, "note": note, "tray": tray}
        return self._correct(
            "amend", lot, partial(corrections.amended, batch=batch, **changes), why
        )

    def void(self, lot: str, batch: int | str, *, why: str | None = None) -> Receipt:
        """Takes a batch or an open tray out of the count. Its number is not used again."""
        return self._correct("void", lot, partial(corrections.voided, batch=batch), why)

    def set(
        self,
        lot: str,
        *,
        name: str | None = None,
        note: str | None = None,
        no_target: bool = False,
        keep_case: bool = False,
        why: str | None = None,
        **terms: Unpack[TermOptions],
    ) -> Receipt:
        """Changes a lot's name, note, prior, target or rivals."""
        check_keywords(terms, TermOptions.__annotations__)
        name = None if name is None else parse.name(name)

        def decide(journal: Journal) -> tuple[Draft, State]:
            found, others = lot_named(journal, lot), namesakes(journal, name) if name else []
            draft = lots.changed(
                found, others, terms, name=name, note=note, no_target=no_target, keep_case=keep_case
            )
            return draft, journal.state([found.lot])

        return self._record("set", decide, why)

    def undo(
        self, lot: str | None = None, *, write: int | None = None, why: str | None = None
    ) -> Receipt:
        """Reverses your newest write not yet undone: of any lot, of `lot`, or just that `write`."""

        def decide(journal: Journal) -> tuple[Draft, State, Write]:
            number = None if lot is None else lot_named(journal, lot).lot
            if (mine := journal.undoable(self.user, number, write)) is None:
                raise InputError(
                    f"{quoted(self.user)} has nothing left to undo here. "
                    "To correct someone else's count, use amend or void."
                )
            touched = journal.lots_touched([mine.write])
            former_names = {event.name for event in journal.lot_events(touched)}
            state = journal.state(touched | journal.lots_ever_named(former_names))
            return corrections.undone(state, mine.write, journal.write), state, mine

        undo, draft, state, mine = self._append("undo", decide, why=parse.text(why, "A reason"))
        reversal = _receipt(mine, draft, state)
        return replace(reversal, write=undo and undo.write, new_trials=0, undid=mine)

    def import_sheet(
        self, file: "Source", *, progress: Notify = lambda stage: None, **options: Any
    ) -> "ImportSummary":
        """Imports a file, a DataFrame or rows. `options` are those of `tracker import`."""
        from tracker.ledger import importing

        sheet, terms = importing.sheet_and_terms(file, options, progress)  # before any lock

        def decide(journal: Journal) -> tuple[Draft, State, "ImportSummary"]:
            progress("Comparing with the ledger")
            draft, state, summary = importing.decide(journal, sheet, terms)
            progress(f"Storing {len(draft):,} events")
            return draft, state, summary

        if not sheet.layout.dry_run:
            return self._append("import", decide)[-1]
        with self._database.reading() as connection:
            return importing.decide(Journal(self._database, connection), sheet, terms)[-1]

    def _correct(
        self, command: str, lot: str, rule: Callable[[State, LotEvent], Draft], why: str | None
    ) -> Receipt:
        def decide(journal: Journal) -> tuple[Draft, State]:
            found = lot_named(journal, lot)
            state = journal.state([found.lot])
            return rule(state, found), state

        return self._record(command, decide, why)

    def _record(
        self, command: str, decide: Decide[()], why: str | None = None, **about: str | None
    ) -> Receipt:
        return _receipt(*self._append(command, decide, why=parse.text(why, "A reason"), **about))

    def _append(
        self, command: str, decide: Decide[*More], **about: str | None
    ) -> tuple[Write | None, Draft, State, *More]:
        """Lock, read, decide, append. Gives the write, and all that `decide` gave."""

        def checked(journal: Journal) -> tuple[Draft, State, *More]:
            decided = decide(journal)
            decided[1].check_lot_limit(decided[0])
            return decided

        database, write = self._database, None
        # A refusal must not leave an empty ledger behind, so with no ledger, decide first.
        decided = None if database.may_exist() else checked(Journal(database, None))
        if decided is None or decided[0]:
            with database.writing() as connection:
                journal = Journal(database, connection)
                if decided is None or journal.head():
                    decided = checked(journal)
                if draft := decided[0]:
                    write = journal.append(draft, author=self.user, command=command, **about)
        return write, *decided


def _receipt(write: Write | None, draft: Draft, before: State) -> Receipt:
    state = before.after(draft)
    events = story(state, [write] if write else [], most=_EVENTS_IN_A_RECEIPT)
    standing, new_trials = None, 0
    touched = {event.lot for event in draft.lots} or set(state.lots)
    if len(touched) == 1 and (lot := state.lots.get(touched.pop())):
        standing = Lot.from_state(state, lot, {}).show()
    if write and write.command == "log":
        new_trials = int(state.finished["trials"][state.finished["write"] == write.write].sum())
    return Receipt(write and write.write, events, new_trials, standing)


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return f"user {os.getuid()}"
