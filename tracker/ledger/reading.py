"""The half of the API that writes nothing to the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

import numpy as np

from tracker.analysis.event_log import EventLog, story
from tracker.analysis.overview import Overview, overview
from tracker.analysis.report import Report
from tracker.errors import LedgerError, flags
from tracker.ledger.lookup import Moment, all_names, event_at, lot_named, record_of
from tracker.lot import Lot, ViewOptions, confidence_of, scope_of
from tracker.model import names, parse
from tracker.model.table import Table
from tracker.model.terms import DEFAULT
from tracker.store.database import Location, Notify
from tracker.store.journal import Journal
from tracker.store.location import database_at

if TYPE_CHECKING:
    from tracker.sheets.export import Export
    from tracker.store.integrity import Verified

_DEFAULTS = {("level", "0.95"), ("confidence", "0.95")}
_FIRST_STEPS = """Start one, or name yours with --db or TRACKER_DB:
  tracker new lot-meridian --prior 2,2 --above 0.5
  tracker log lot-meridian 14/20 12/20
  tracker history lot-meridian"""


class LedgerReader:
    def __init__(self, location: Location | None, notify: Notify) -> None:
        self._database = database_at(location, notify)

    def __repr__(self) -> str:
        return f"<Ledger {self.location}>"

    @property
    def location(self) -> str:
        """The file or URL, without any password."""
        return self._database.label

    @contextmanager
    def _reading(self) -> Iterator[Journal]:
        with self._database.reading() as connection:
            if connection is None:
                raise LedgerError(f"There is no ledger yet at {self.location}. {_FIRST_STEPS}")
            yield Journal(self._database, connection)

    def names(self) -> list[str]:
        """The names of the lots; none if there is no ledger yet."""
        with self._database.reading() as connection:
            return sorted(all_names(Journal(self._database, connection)), key=names.key)

    def lot(self, name: str, *, as_of: Moment | None = None, **options: Unpack[ViewOptions]) -> Lot:
        """One lot, found by today's name in any letter case."""
        with self._reading() as journal:
            lot, event = lot_named(journal, name), event_at(journal, as_of)
            state = journal.state([lot.lot]).as_of(event)
        return Lot.from_state(state, lot, options, event)

    def lots(
        self,
        *,
        as_of: Moment | None = None,
        confidence: parse.RateLike = 0.95,
        **options: Unpack[ViewOptions],
    ) -> Overview:
        """A row for each lot, with the verdict that `decide` would give."""
        DEFAULT.changed(options)  # bad terms are refused even where there is no lot to try them on
        with self._reading() as journal:
            event = event_at(journal, as_of)
            scope, sure = scope_of(options, event), confidence_of(confidence)
            state = journal.state().as_of(event)
        numbers = sorted(state.lots)
        lots = [state.lots[number] for number in numbers]
        stored = {lot.terms.stored: lot.terms for lot in lots}
        viewed = {text: terms.changed(options) for text, terms in stored.items()}

        def by_place(batches: Table) -> Table:
            return batches.with_columns(lot=np.searchsorted(numbers, batches["lot"]))

        titles, terms = [lot.name for lot in lots], [viewed[lot.terms.stored] for lot in lots]
        rows = overview(
            titles, terms, by_place(state.finished), by_place(state.open_trays), scope, sure
        )
        order = sorted(range(len(lots)), key=lambda place: names.key(titles[place]))
        return Overview(rows.take(np.array(order, int)), self.location, scope, sure)

    def events(self, lot: str | None = None, *, as_of: Moment | None = None) -> EventLog:
        """The raw ledger, or one lot's part of it."""
        with self._reading() as journal:
            state, writes = record_of(journal, lot, also=("day", "row"))
            state = state.as_of(event_at(journal, as_of))
        return EventLog(story(state, writes))

    def export(self, lot: str | None = None) -> "Export":
        """The standing batches, as rows that `import_sheet` reads back."""
        from tracker.sheets.export import export

        with self._reading() as journal:
            state, writes = record_of(journal, lot)
        return export(state, writes)

    def report(
        self,
        name: str,
        *,
        as_of: Moment | None = None,
        confidence: parse.RateLike = 0.95,
        **options: Unpack[ViewOptions],
    ) -> Report:
        """One lot's whole case, pinned to an event so that anyone can reproduce it."""
        with self._reading() as journal:
            lot, head = lot_named(journal, name), journal.head()
            event = event_at(journal, as_of) or (head.last_event if head else None)
            state, writes = journal.state([lot.lot]).as_of(event), journal.writes(lot.lot)
        report = Lot.from_state(state, lot, options, event).report(confidence)
        scope = report.evidence.scope
        pinned = {"as_of": event, **options, "since": scope.since, "confidence": confidence}
        if "prior" in options and isinstance(shapes := options["prior"], tuple):
            pinned["prior"] = ",".join(map(str, shapes))
        again = flags(
            {key: value for key, value in pinned.items() if (key, str(value)) not in _DEFAULTS}
        )
        return replace(report, story=EventLog(story(state, writes, routine=False)), options=again)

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
