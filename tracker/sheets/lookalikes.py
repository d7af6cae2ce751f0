"""The second rule: a new row may be a tray that the ledger has from the bench or another sheet."""

import datetime as dt
from typing import Any, NamedTuple

import numpy as np

from tracker.model.batches import Look
from tracker.model.columns import COUNT
from tracker.model.groups import Groups, previous, sums
from tracker.model.table import Array, Table, is_present
from tracker.sheets.layout import LONGEST_PAUSE
from tracker.sheets.matching import NO_PAIRS, Matcher, Pairs, Test, all_of, fingerprints
from tracker.sheets.sheet import Sheet

_DAY = np.timedelta64(1, "D")


class Lookalikes(NamedTuple):
    """Places in the fold's batches, each beside a place among the new rows."""

    moving_on: Pairs = NO_PAIRS  # the row names an open tray, and can be its next look
    in_doubt: Pairs = NO_PAIRS
    duplicates: Pairs = NO_PAIRS  # those in doubt that are the same in date, label and count


class Continuation(NamedTuple):
    """For each row, whether and how it could carry on the batch beside it."""

    can_follow: Array
    overlaps: Array  # one of the row's looks has the date of the batch's
    pause: Array  # days from the batch to the row's first look


def find_lookalikes(sheet: Sheet, rows: Table, counts: Table, longest_open: int) -> Lookalikes:
    """Holds the rows against the `counts` from elsewhere, the most alike first.

    `longest_open` is the pause in days after which a row no longer moves an open tray on.
    """
    if not len(counts):
        return Lookalikes()
    matcher = Matcher(counts, rows, owner=counts["held"])
    is_open, labelled = counts["is_open"], is_present(counts["tray"])

    def can_move_on(batches: Table, rows: Table) -> Any:
        found = continuation(sheet, batches, rows)
        return found.can_follow & ~(found.pause > max(sheet.layout.gap or 0, longest_open))

    def may_be_later_look(batches: Table, rows: Table) -> Any:
        found = continuation(sheet, batches, rows)
        is_soon = ~(found.pause > (sheet.layout.gap or LONGEST_PAUSE))
        return found.overlaps | (found.can_follow & is_soon)

    is_finished = ~counts.has("held", counts["held"][is_open])
    duplicates = matcher.pair("label", "date", *COUNT, old=is_finished & is_present(counts["date"]))
    matcher.set_aside(counts["retired"])
    in_doubt = [duplicates, matcher.pair("label", "date", *COUNT, old=is_finished)]
    moving_on = all_of(_next_under_label(matcher, is_open & labelled, can_move_on))
    in_doubt += _same_counts(matcher)
    in_doubt.append(matcher.pair("label", "date", old=labelled))
    if not sheet.layout.separate:
        in_doubt.append(
            _next_under_label(matcher, labelled & ~counts["is_past"], may_be_later_look)
        )
    in_doubt.append(matcher.pair("label", old=is_open & labelled))
    in_doubt.append(_same_size_as_open_trays(matcher))
    found = (moving_on, all_of(*in_doubt), duplicates)
    return Lookalikes(*(Pairs(counts["held"][pairs.old], pairs.new) for pairs in found))


def _same_size_as_open_trays(matcher: Matcher) -> Pairs:
    """The highest row goes with the highest tray, so that as many as can are later looks."""
    is_open = matcher.old_is_free & matcher.old["is_open"]
    if not is_open.any():
        return NO_PAIRS
    matcher.old = _ranked(matcher.old, is_open)
    matcher.new = _ranked(matcher.new, matcher.new_is_free)
    return matcher.pair("trials", "rank", old=is_open)


def _ranked(rows: Table, among: Array) -> Table:
    """With each row's `rank` by count, from the highest, among those of its lot and number sown."""
    peers = rows.only("lot", "trials").with_columns(is_marked=among)
    order = peers.with_columns(fall=-rows["successes"]).order_by(*peers.columns, "fall")
    rank = np.zeros(len(rows), np.int32)
    rank[order] = Groups(*peers.take(order).columns.values()).rank
    return rows.with_columns(rank=rank)


def _same_counts(matcher: Matcher) -> list[Pairs]:
    """Equal counts that neither label nor date tells apart, the most alike first."""
    found, dates = [], matcher.old["date"]
    near = {"day after": dates + _DAY, "day before": dates - _DAY, "swapped": _swapped(dates)}
    matcher.old = matcher.old.with_columns(**near)
    for label, old, new in _equal_or_missing(matcher, "label", "tray"):
        for date, old_too, new_too in _equal_or_missing(matcher, "date", "date"):
            found.append(matcher.pair(*label, *date, *COUNT, old=old & old_too, new=new & new_too))
            for name in near if date else ():
                is_dated = old & is_present(near[name])
                found.append(matcher.pair(*label, (name, "date"), *COUNT, old=is_dated, new=new))
    return found


def _equal_or_missing(matcher: Matcher, field: str, cell: str) -> list[tuple[list[str], Any, Any]]:
    """The ways in which a field tells nothing: what to compare, among which old and new rows."""
    old_lacks, new_lacks = ~is_present(matcher.old[cell]), ~is_present(matcher.new[cell])
    return [([field], True, True), ([], old_lacks, True), ([], True, new_lacks)]


def _swapped(dates: Array) -> Array:
    """Each date with its day and month changed over, where that is a date too."""
    distinct, places = np.unique(dates, return_inverse=True)
    days = distinct.tolist()
    swapped = [dt.date(d.year, d.day, d.month) if d and d.day <= 12 else None for d in days]
    return np.array(swapped, "M8[D]")[places]


def _next_under_label(matcher: Matcher, among: Array, only_if: Test) -> Pairs:
    """Pairs each free row with the newest batch of its lot and label that is not dated after it."""
    olds, news = np.flatnonzero(matcher.old_is_free & among), np.flatnonzero(matcher.new_is_free)
    if not (len(olds) and len(news)):
        return NO_PAIRS
    sides = [side.only("lot", "label", "date") for side in (matcher.old, matcher.new)]
    both = Table.joined(sides[0].take(olds), sides[1].take(news))
    is_new = np.arange(len(both)) >= len(olds)
    both = both.with_columns(
        key=fingerprints(both.only("lot", "label")),
        is_last=is_new & ~is_present(both["date"]),  # an undated row can come after any batch
        is_new=is_new,
        place=np.concatenate([olds, news]),
    ).sorted_by("key", "is_last", "date", "is_new")
    # Only a row that comes directly after a batch can be its next look.
    is_next = ~Groups(both["key"]).is_first & both["is_new"] & ~previous(both["is_new"])
    pairs = Pairs(previous(both["place"])[is_next], both["place"][is_next])
    return matcher.take(pairs.take(only_if(*matcher.rows(pairs))))


def continuation(sheet: Sheet, batches: Table, rows: Table) -> Continuation:
    """Holds every look of each row against the batch beside it."""
    earlier = sheet.looks_of(rows).only("place", "date", "day", *COUNT)
    looks = Table.joined(earlier, rows.with_columns(place=np.arange(len(rows))))
    place, is_last = looks["place"], np.arange(len(looks)) >= len(earlier)
    batch, look = Look.of(batches.take(place)), Look.of(looks)

    def in_any(marks: Array) -> Array:
        """For each row, whether any of its looks is marked."""
        return sums(marks, place, len(rows)) > 0

    is_after = batch.is_before(look)
    is_same_time = ~is_after & ~look.is_before(batch) & (look.days_since(batch) == 0)
    # A sheet of only the newly germinated leaves out the seeds from before its first look.
    carried = np.where(~in_any(~is_after) & sheet.layout.partial, batches["successes"], 0)
    look = look._replace(successes=look.successes + carried[place])
    differs_at_the_time = is_same_time & (look.successes != batch.successes)
    disagrees = np.where(is_after | is_last, ~look.can_follow(batch), differs_at_the_time)
    # Counts of the newly germinated may or may not include the batch's, unless their times tell.
    is_placed = in_any(~np.isnan(look.days_since(batch))) | (not sheet.layout.partial)
    return Continuation(
        can_follow=~in_any(disagrees | (look.successes > look.trials)) & is_placed,
        overlaps=in_any(look.date == batch.date) | ~is_placed,
        pause=(rows["first_date"] - batches["date"]) / _DAY,
    )
