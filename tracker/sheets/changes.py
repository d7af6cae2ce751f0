"""The first rule: a sheet's rows are compared with those that it gave before."""

from typing import Any, NamedTuple

import numpy as np

from tracker.model import trails
from tracker.model.batches import Look
from tracker.model.columns import BATCH_COLUMNS, COUNT
from tracker.model.table import Table, is_present, objects
from tracker.sheets.layout import Layout
from tracker.sheets.lookalikes import Lookalikes
from tracker.sheets.matching import NO_PAIRS, Matcher, Pairs, all_of, label_keys
from tracker.sheets.memory import KnownSheet
from tracker.sheets.sheet import Sheet


class Changes(NamedTuple):
    """The rows that are not as they were, as the `old` and `new` of a matcher."""

    same: int
    moved_on: Pairs
    matcher: Matcher  # with those that have not moved on still free

    @property
    def with_news(self) -> Table:
        """The rows that are new or have moved on."""
        return Table.joined(self.unmatched, self.matcher.new.take(self.moved_on.new))

    @property
    def missing(self) -> Table:
        return self.matcher.old.take(self.matcher.old_is_free)

    @property
    def unmatched(self) -> Table:
        return self.matcher.new.take(self.matcher.new_is_free)


def compare(known: KnownSheet, before: Table, sheet: Sheet, update: bool) -> Changes:
    now = sheet.trays
    # Of equal rows, the one that was voided or amended by hand is the one taken to have gone.
    exact = Matcher(before.sorted_by("is_void", "differs_from_its_batch"), now)
    same = len(exact.pair(*BATCH_COLUMNS, "looks").new)

    before = _comparable(_as_in_the_file(exact.old.take(exact.old_is_free), known))
    if not len(before):
        return Changes(same, NO_PAIRS, Matcher(before, now.take(exact.new_is_free)))
    matcher = Matcher(before, _comparable(now.take(exact.new_is_free)))
    same += len(matcher.pair(*BATCH_COLUMNS.keys() - {"tray"}, "label", "trail").new)
    # The first format took any numbered heading for days, as in week2. An update mends that.
    timeless = BATCH_COLUMNS.keys() - {"tray", "day"}
    is_old = before.has("write", known.first_format) & (not update)
    same += len(matcher.pair(*timeless, "label", "totals", old=is_old).new)
    return Changes(same, _moved_on(matcher, sheet.layout), matcher)


def _as_in_the_file(rows: Table, sheet: KnownSheet) -> Table:
    """Without the dates that were given beside the file, and not in it."""
    dates = rows["date"].copy()
    for write, on in sheet.dated_by_hand.items():
        dates[(rows["write"] == write) & (dates == np.datetime64(on))] = None
    return rows.with_columns(date=dates)


def _comparable(rows: Table) -> Table:
    trail = trails.of(rows)
    return rows.with_columns(
        label=label_keys(rows["tray"]),
        trail=trail,
        totals=objects(list(map(trails.totals, trail))),
    )


def _is_later(was: Table, now: Table) -> Any:
    return Look.of(now).is_later_than(Look.of(was))


def _continues(was: Table, now: Table) -> Any:
    """A finished tray's date must still be among its looks, or this may be another sowing."""
    began_later = was["date"] < now["first_date"]
    return Look.of(now).can_follow(Look.of(was)) & (was["open"] | ~began_later)


def _has_grown(was: Table, now: Table) -> Any:
    more, more_sown = (now[name] - was[name] for name in COUNT)
    return (more_sown > 0) & (more >= 0) & (more <= more_sown)


def _moved_on(matcher: Matcher, layout: Layout) -> Pairs:
    """The trays that have been finished, have a further look, or have gained rows of seeds."""
    before, now = matcher.old, matcher.new
    found = [matcher.pair("label", "date", "trail", *COUNT, old=before["open"], new=~now["open"])]
    # A further look makes the trail longer, so take looks off the new rows until they match.
    shorter = now["trail"]
    while matcher.old_is_free.any():
        shorter = objects(list(map(trails.without_last_look, shorter)))
        if not any(shorter):
            break
        matcher.new = now.with_columns(shorter=shorter)
        found.append(matcher.pair("label", "trials", ("trail", "shorter"), only_if=_continues))
    is_open_and_named = before["open"] & is_present(before["tray"])
    if not layout.partial:  # an open tray's one row may be overwritten by its next look
        overwritten = is_open_and_named & ~is_present(before["looks"])
        found.append(matcher.pair("label", old=overwritten, only_if=_is_later))
    if layout.by_the_seed:
        found.append(matcher.pair("label", "date", only_if=_has_grown))
    return all_of(*found)


def corrections(changes: Changes, elsewhere: Lookalikes) -> Pairs:
    """Pairs each missing row with the row that most nearly takes its place.

    That decides which batch keeps its number and its corrections by hand, and never a total. A row
    that has a lookalike `elsewhere` goes last, so that it is the one left over to be asked about.
    One that has a duplicate there, the same in date and count, is always left over.
    """
    matcher, before = changes.matcher, changes.matcher.old
    has_lookalike = elsewhere.in_doubt.marks_among(matcher.new)
    has_duplicate = elsewhere.duplicates.marks_among(matcher.new)
    labelled = is_present(before["tray"])
    found = [
        matcher.pair(*kept, *COUNT, new=~has_duplicate)
        for kept in (["label", "date"], ["label"], ["date"], [])
    ]
    found.append(matcher.pair("label", "date", old=labelled, new=~has_duplicate))
    # Nothing says that another count is a tray voided by hand, unless it has that tray's label.
    for among in (~has_lookalike, ~has_duplicate):
        found.append(matcher.pair("label", "date", old=~before["is_void"], new=among))
        found.append(matcher.pair("label", old=labelled & ~before["is_void"], new=among))
    return all_of(*found)
