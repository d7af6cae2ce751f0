"""The ledger as an import sees it: its batches, and which sheet each came from."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from tracker.model import trails
from tracker.model.columns import COUNT, Action, is_about, places_among
from tracker.model.fold import Fold, newest
from tracker.model.table import Array, Row, Table, is_present
from tracker.sheets.matching import is_among, label_keys
from tracker.sheets.memory import KnownSheet


@dataclass(frozen=True)
class Sources:
    """In the tables that it gives, `held` is the place of a row's batch in `fold.batches`."""

    fold: Fold
    this: KnownSheet
    sheets: list[KnownSheet]
    exported: Table  # the batches whose rows were set aside, as this ledger's own export

    def held(self, places: Array) -> Table:
        return self.fold.batches.take(places)

    @cached_property
    def rows_given(self) -> Table:
        """This sheet's rows, as it last gave them."""
        events = self.fold.batch_events
        rows = newest(events, events.has("write", self.this.writes))
        has_gone = (rows["action"] == Action.VOIDED) | (rows["looks"] == trails.GONE)
        rows = rows.take(~has_gone & ~is_about(rows, self.exported))
        held = places_among(self.fold.batches, rows)
        batches = self.fold.batches.only("event", "action").take(held)
        return rows.with_columns(
            held=held,
            is_void=batches["action"] == Action.VOIDED,
            has_changed_since=batches["event"] > rows["event"],
            differs_from_its_batch=batches["event"] != rows["event"],
        )

    def is_shared(self, batches: Table) -> Array:
        """Marks those that have had any event but this sheet's own changes."""
        events = self.fold.batch_events
        is_own = events.has("write", self.this.writes) & (events["action"] != Action.MATCHED)
        return is_about(batches, events.only("lot", "batch").take(self.fold.is_live & ~is_own))

    def events_of_each(self, batches: Table) -> Iterator[list[Row]]:
        events = self.fold.batch_events
        events = events.take(self.fold.is_live & is_about(events, batches))
        events = events.with_columns(place=places_among(batches, events)).sorted_by("place")
        return (list(its) for _, its in groupby(events, itemgetter("place")))

    def relabelled(self, rows: Table) -> Table:
        """Of this sheet's rows, those whose tray has another label now, with that `label`."""
        trays = self.fold.batches.only("tray").take(rows["held"])["tray"]
        rows = rows.with_columns(label=label_keys(trays))
        return rows.take(
            ~rows["is_void"] & is_present(trays) & (rows["label"] != label_keys(rows["tray"]))
        )

    def is_from_elsewhere_too(self, batches: Table) -> Array:
        """Marks those that began at the bench, or that another sheet still has a row for."""
        # What a sheet gave before it was reused stays for good, and counts as a sheet with no name.
        sheet_of = {write: "" for sheet in self.sheets for write in sheet.all_writes}
        sheet_of |= {write: sheet.name for sheet in self.sheets for write in sheet.writes}

        def is_claimed(events: list[Row]) -> bool:
            said = {sheet_of[e["write"]]: e["looks"] for e in events if e["write"] in sheet_of}
            del said[self.this.name]
            began_at_the_bench = events[0]["write"] not in sheet_of
            return began_at_the_bench or any(each != trails.GONE for each in said.values())

        marks = self.is_shared(batches)
        marks[marks] = list(map(is_claimed, self.events_of_each(batches.take(marks))))
        return marks

    def counts_elsewhere(self, lots: Array, reused: bool) -> Table:
        """Every count that other batches of these lots have had, with those that stand first.

        A batch that came from a sheet and was voided by hand is included, so that a copy of that
        sheet does not bring it back. So are this sheet's from before it was reused: the `retired`.
        """
        ever, lately = self._batches_in(self.this.all_writes), self._batches_in(self.this.writes)
        own = ever if reused else self.rows_given
        events = self.fold.batch_events
        is_wanted = (
            self.fold.is_live & events.has("lot", lots) & (events["action"] != Action.VOIDED)
        )
        is_wanted &= ~is_about(events, own) & ~is_about(events, self.exported)
        counts = events.only("event", "write", "lot", "batch", "tray", "date", "day", *COUNT)
        counts = counts.take(is_wanted)
        held = places_among(self.fold.batches, counts)
        batches = self.fold.batches.only("event", "write", "action", "open").take(held)
        is_void = batches["action"] == Action.VOIDED
        stands = (batches["event"] == counts["event"]) & ~is_void
        counts = counts.with_columns(
            held=held,
            label=label_keys(counts["tray"]),
            is_past=~stands,
            is_open=stands & batches["open"],
            retired=is_about(counts, ever) & ~is_about(counts, lately),
        )
        imports = [write for sheet in self.sheets for write in sheet.all_writes]
        voided_by_hand = counts.has("write", imports) & ~batches.has("write", imports)
        return counts.take(~is_void | voided_by_hand).sorted_by("is_past")

    def likeliest_sheet(self, rows: Table) -> str | None:
        """For a new sheet, the known one that has most of its counts: only a name to offer."""
        if self.this.writes:
            return None
        counts = self.counts_elsewhere(rows["lot"], reused=False)
        by_write = Counter(counts["write"][is_among(counts, rows, "lot", *COUNT)].tolist())
        shared = {each.name: sum(by_write[w] for w in each.writes) for each in self.sheets[::-1]}
        return max((name for name in shared if shared[name]), key=shared.__getitem__, default=None)

    def _batches_in(self, writes: Collection[int]) -> Table:
        events = self.fold.batch_events
        return events.only("lot", "batch").take(events.has("write", writes))
