"""The half of the API that writes nothing to the ledger."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

import numpy as np

from tracker.analysis.asking import ViewOptions, confidence_of, rescoped
from tracker.analysis.event_log import EventLog
from tracker.analysis.evidence import COUNT_COLUMNS, Evidence, counted
from tracker.analysis.scope import Scope
from tracker.errors import InputError, LedgerError, Options, call, quoted
from tracker.ledger.lookup import (
    Moment,
    all_names,
    day_of,
    event_at,
    lot_named,
    matching,
    namesakes,
    record_of,
)
from tracker.lot import Lot, compared, viewed, viewed_with_rivals
from tracker.model import names, parse
from tracker.model.fold import Fold
from tracker.model.priors import Prior
from tracker.model.rules.lots import find
from tracker.model.table import Table, lookup
from tracker.model.terms import DEFAULT
from tracker.store.database import Location, Notify
from tracker.store.journal import Journal
from tracker.store.location import database_at
from tracker.store.sqlite import InMemory
from tracker.views.event_rows import event_rows

if TYPE_CHECKING:
    from tracker.analysis.comparison import Comparison
    from tracker.analysis.overview import Collection, Overview, WorkList
    from tracker.analysis.report import Report
    from tracker.analysis.speed import Speed
    from tracker.sheets.export import Export
    from tracker.store.integrity import Verified

_DEFAULTS = {("level", "0.95"), ("confidence", "0.95")}
_MOST_COMPARED = 100  # by one pattern, since the work grows with the number of pairs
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
            lot, scope = lot_named(journal, name), _scope_at(journal, as_of)
            fold = journal.fold([lot.lot]).as_of(scope.as_of)
        return Lot.from_fold(fold, lot, options, scope)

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
            scope, sure = rescoped(_scope_at(journal, as_of), options), confidence_of(confidence)
            fold = journal.fold().as_of(scope.as_of)
        titles = {number: lot.name for number, lot in fold.lots.items()}
        numbers = sorted(matching(titles, patterns), key=lambda number: names.key(titles[number]))
        stored = [fold.lots[number].terms for number in numbers]
        changed = {
            text: terms.changed(options) for text, terms in {t.stored: t for t in stored}.items()
        }
        terms = [changed[each.stored] for each in stored]

        def by_place(batches: Table) -> Table:
            batches = batches.take(np.isin(batches["lot"], numbers))
            return batches.with_columns(lot=lookup(np.array(numbers), batches["lot"]))

        finished = counted(by_place(fold.finished), terms)
        return Collection(
            ledger=self.location,
            names=[titles[number] for number in numbers],
            terms=terms,
            batches=finished.only(*COUNT_COLUMNS).sorted_by("lot"),
            open_trays=by_place(fold.open_trays),
            scope=scope,
            confidence=sure,
        )

    @viewed
    def compare(
        self,
        *lots: str,
        against: str | None = None,
        as_of: Moment | None = None,
        **options: Unpack[ViewOptions],
    ) -> "Comparison":
        """Each lot's chance of being best, and each difference; or only those `against` one lot.

        A glob such as "oat/*" stands for the lots that it matches.
        """
        found = self._to_compare(lots, as_of=as_of, **options)
        control = None if against is None else self.lot(against, as_of=as_of, **options)
        return compared(found, control)

    def _to_compare(
        self, typed: Sequence[str], as_of: Moment | None, **options: Unpack[ViewOptions]
    ) -> list[Lot]:
        with self._reading() as journal:
            found = _names_to_compare(journal, typed, as_of)
        return [self.lot(name, as_of=as_of, **options) for name in found]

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
            scope = _scope_at(journal, as_of)
            scope = rescoped(scope, {"level": level, "since": since, "last": last})
            known = Fold(journal.lot_events(None)).as_of(scope.as_of).lots
            numbers = matching({number: lot.name for number, lot in known.items()}, patterns)
            fold = journal.fold(numbers, also={"looks": object}).as_of(scope.as_of)
        lots = sorted((known[number] for number in numbers), key=lambda lot: names.key(lot.name))
        return speed(fold, lots, scope, per)

    def events(self, lot: str | None = None, *, as_of: Moment | None = None) -> EventLog:
        """The raw ledger, or one lot's part of it."""
        with self._reading() as journal:
            fold, writes = record_of(journal, lot, also={"row": float})
            fold = fold.as_of(event_at(journal, as_of))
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
        with self._reading() as journal:
            lot, head = lot_named(journal, name), journal.head()
            scope = _scope_at(journal, as_of)
            scope = replace(scope, as_of=scope.as_of or head.last_event)
            fold, writes = journal.fold([lot.lot]).as_of(scope.as_of), journal.writes(lot.lot)
        asked = Lot.from_fold(fold, lot, options, scope)
        report = asked.report(confidence, on=asked.estimate.on)
        log = EventLog(event_rows(fold, writes, routine=False))
        return replace(report, story=log, options=_pinned(report.evidence, options, confidence))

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


def _names_to_compare(journal: Journal, typed: Sequence[str], as_of: Moment | None) -> list[str]:
    """In the order typed. A lot's name is that lot, and any other text is a glob."""
    found: list[str] = []
    for each in typed:
        name = parse.name(each)
        if lot := find(name, namesakes(journal, name)):
            found.append(lot.name)
            continue
        opened = Fold(journal.lot_events(None)).as_of(event_at(journal, as_of)).lots
        titles = {lot.lot: lot.name for lot in journal.lots() if lot.lot in opened}
        matched = {titles[number] for number in matching(titles, [each])}
        if len(matched) > _MOST_COMPARED:
            raise InputError(
                f"{quoted(each)} finds {len(matched):,} lots, and at most {_MOST_COMPARED} can be "
                f"compared. Narrow it, or list them with:{call('lots', each)}"
            )
        found += sorted(matched - {*found, *typed}, key=names.key)
    return found


def _scope_at(journal: Journal, as_of: Moment | None) -> Scope:
    if as_of is None:
        return Scope()
    return Scope(as_of=event_at(journal, as_of), today=day_of(journal, as_of))


def _pinned(evidence: Evidence, given: ViewOptions, confidence: parse.RateLike) -> Options:
    """Options that mean the same on any later day, and on the command line."""

    def spelled(prior: object) -> object:
        if not isinstance(prior, Prior):
            return prior
        shapes = f"{prior.shapes.alpha!r},{prior.shapes.beta!r}"
        return f"{prior.name}:{shapes}" if prior.name else shapes

    scope, terms = evidence.scope, evidence.terms
    pinned: Options = {
        "as_of": scope.as_of,
        **given,
        "since": scope.since,
        "on": scope.on,
    }
    if not isinstance(given.get("prior"), str | None):
        pinned["prior"] = spelled(terms.prior)
    if given.get("rivals"):
        pinned["rivals"] = [spelled(rival) for rival in terms.rivals]
    pinned["confidence"] = confidence
    return {key: value for key, value in pinned.items() if (key, str(value)) not in _DEFAULTS}
