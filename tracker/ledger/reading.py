"""The half of the API that writes nothing to the ledger."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from tracker.analysis.event_log import EventLog
from tracker.analysis.evidence import Evidence
from tracker.analysis.scope import Scope
from tracker.errors import InputError, LedgerError, call, option
from tracker.ledger.lookup import (
    Moment,
    all_names,
    lot_named,
    matching,
    names_meant,
    record_of,
    scope_at,
)
from tracker.ledger.pinning import pinned
from tracker.lot import TOO_FEW_TO_COMPARE, Lot, viewed, viewed_with_rivals
from tracker.model import names, parse
from tracker.model.events import Settings
from tracker.model.fold import Fold
from tracker.model.terms import DEFAULT
from tracker.store.database import Location, Notify
from tracker.store.journal import Journal
from tracker.store.location import database_at
from tracker.store.sqlite import InMemory
from tracker.view_options import ViewOptions, confidence_of, rescoped, seen_with

if TYPE_CHECKING:
    from tracker.analysis.comparison import Comparison
    from tracker.analysis.overview import Collection, Overview, WorkList
    from tracker.analysis.report import Report
    from tracker.analysis.speed import Speed
    from tracker.sheets.export import Export
    from tracker.store.integrity import Verified

_FIRST_STEPS = (
    "Check where yours is (TRACKER_DB can name it), or start one:"
    + call("new", "lot-meridian", prior="2,2", above=0.5)
    + call("log", "lot-meridian", "14/20", "12/20")
    + call("history", "lot-meridian")
)


class LedgerReader:
    def __init__(self, location: Location | None, notify: Notify) -> None:
        self._database = (
            InMemory(notify) if location == ":memory:" else database_at(location, notify)
        )

    def __repr__(self) -> str:
        return f"<Ledger {self.location}>"

    @property
    def location(self) -> str:
        """The file or URL, without any password."""
        return self._database.label

    @contextmanager
    def _journal(self) -> Iterator[Journal]:
        """One consistent view of the ledger, which is empty if there is none yet."""
        if not self._database.may_exist():
            yield Journal(self._database, None)
            return
        with self._database.transaction(write=False) as link:
            yield Journal(self._database, link)

    @contextmanager
    def _reading(self) -> Iterator[Journal]:
        with self._journal() as journal:
            if journal.link is None:
                raise LedgerError(f"There is no ledger yet at {self.location}. {_FIRST_STEPS}")
            yield journal

    def names(self) -> list[str]:
        """The names of the lots; none if there is no ledger yet."""
        with self._journal() as journal:
            return sorted(all_names(journal), key=names.key)

    @viewed_with_rivals
    def lot(self, name: str, *, as_of: Moment | None = None, **options: Unpack[ViewOptions]) -> Lot:
        """One lot, found by today's name in any letter case."""
        with self._reading() as journal:
            lot, scope = lot_named(journal, name), scope_at(journal, as_of)
            fold = journal.fold([lot.number]).as_of(scope.as_of)
        return Lot(seen_with(_evidence(fold, lot, scope), options))

    @viewed
    def lots(
        self,
        *patterns: str,
        as_of: Moment | None = None,
        confidence: parse.RateLike = 0.95,
        **options: Unpack[ViewOptions],
    ) -> "Overview":
        """A row for each lot, or for those that match globs such as "oat/*", the neediest first."""
        from tracker.analysis.overview import overview

        return overview(self._collection(patterns, as_of, confidence, options))

    @viewed
    def due(
        self,
        *patterns: str,
        by: parse.DateLike | None = None,
        as_of: Moment | None = None,
        confidence: parse.RateLike = 0.95,
        **options: Unpack[ViewOptions],
    ) -> "WorkList":
        """The lots to retest or regrow by that date, or within a year, the most urgent first."""
        from tracker.analysis.overview import work_list

        until = None if by is None else parse.date(by)
        collection = self._collection(patterns, as_of, confidence, options)
        return work_list(collection, until or collection.scope.day + dt.timedelta(365))

    def _collection(
        self,
        patterns: Sequence[str],
        as_of: Moment | None,
        confidence: parse.RateLike,
        options: ViewOptions,
    ) -> "Collection":
        from tracker.analysis.overview import Collection

        DEFAULT.changed(options)  # bad terms are refused even where there is no lot to try them on
        with self._reading() as journal:
            scope, sure = rescoped(scope_at(journal, as_of), options), confidence_of(confidence)
            fold = journal.fold().as_of(scope.as_of)
        lots = matching(fold.lots.values(), patterns)
        return Collection.of(self.location, fold, lots, options, scope, sure)

    @viewed
    def compare(
        self,
        *lots: str | Lot,
        against: str | None = None,
        as_of: Moment | None = None,
        **options: Unpack[ViewOptions],
    ) -> "Comparison":
        """Each lot's chance of being best, and each difference; or only those `against` one lot.

        A glob such as "oat/*" stands for the lots that it matches. A `Lot` comes after those named.
        """
        names = [each for each in lots if not isinstance(each, Lot)]
        if names:
            with self._reading() as journal:
                names = names_meant(journal, names, as_of)
        found = [self.lot(name, as_of=as_of) for name in names]
        if not (found := found + [each for each in lots if isinstance(each, Lot)]):
            raise InputError(TOO_FEW_TO_COMPARE)
        control = None if against is None else self.lot(against, as_of=as_of)
        return found[0].compare(*found[1:], against=control, **options)

    def speed(
        self,
        *patterns: str,
        per: str = "lot",
        level: parse.RateLike | None = None,
        since: parse.DateLike | None = None,
        last: int | None = None,
        as_of: Moment | None = None,
    ) -> "Speed":
        """How fast these lots germinated, or all lots, with a row `per` lot, tray or day."""
        from tracker.analysis.speed import PER, speed

        per = parse.one_of(per, PER, "a kind of row")
        with self._reading() as journal:
            scope = scope_at(journal, as_of)
            scope = rescoped(scope, {"level": level, "since": since, "last": last})
            lots = matching(journal.lots(as_of=scope.as_of), patterns)
            fold = journal.fold([lot.number for lot in lots], {"looks": object}).as_of(scope.as_of)
        return speed(fold, lots, scope, per)

    def events(self, lot: str | None = None, *, as_of: Moment | None = None) -> EventLog:
        """The raw ledger, or one lot's part of it."""
        from tracker.views.event_rows import event_rows

        with self._reading() as journal:
            fold, writes = record_of(journal, lot, also={"row": float})
            fold = fold.as_of(scope_at(journal, as_of).as_of)
        return EventLog(event_rows(fold, writes))

    def export(self, lot: str | None = None) -> "Export":
        """The standing batches, as rows that `import_sheet` reads back."""
        from tracker.sheets.export import export

        with self._reading() as journal:
            fold, writes = record_of(journal, lot)
        return export(fold, writes)

    @viewed_with_rivals
    def report(
        self,
        name: str,
        *,
        as_of: Moment | None = None,
        confidence: parse.RateLike = 0.95,
        **options: Unpack[ViewOptions],
    ) -> "Report":
        """One lot's whole case, pinned to an event so that anyone can reproduce it."""
        from tracker.views.event_rows import event_rows

        with self._reading() as journal:
            lot, head = lot_named(journal, name), journal.head()
            scope = scope_at(journal, as_of)
            scope = replace(scope, as_of=scope.as_of or head.last_event)
            fold, writes = journal.fold([lot.number]).as_of(scope.as_of), journal.writes(lot.number)
        evidence = seen_with(_evidence(fold, lot, scope), options)
        report = Lot(evidence).report(confidence, on=evidence.days.item())
        corrections = EventLog(event_rows(fold, writes, routine=False))
        again = pinned({**options, "confidence": confidence}, report.evidence)
        return replace(report, corrections=corrections, options=again)

    def verify(self) -> "Verified":
        """Checks every event against what was written. Raises DamageError if one differs."""
        from tracker.store.integrity import verify

        with self._reading() as journal:
            return verify(journal)

    def backup(self, target: Location) -> "Verified":
        """Makes a consistent, verified copy in a new file or an empty database."""
        from tracker.store.integrity import back_up

        copy = database_at(target, self._database.notify)
        with self._reading() as journal:
            return back_up(journal, copy)


def _evidence(fold: Fold, today: Settings, scope: Scope) -> Evidence:
    """The lot that is called so `today`, as `fold` has it."""
    if today.number not in fold.lots:
        raise InputError(
            f"That lot was opened after event {scope.as_of}. Give a later {option('as_of')}."
        )
    return Evidence.of(fold, today.number, today.name, scope)
