"""The second rule: a new row may be a tray that the ledger has from the bench or another sheet."""

import datetime as dt
from typing import Any, NamedTuple

import numpy as np

from tracker.model.batches import Look
from tracker.model.columns import COUNT, Action, batch_keys
from tracker.model.fold import Fold
from tracker.model.table import Array, Groups, Table, is_present, lookup, previous, sums, unfilled
from tracker.sheets.layout import LONGEST_PAUSE
from tracker.sheets.matching import NO_PAIRS, Matcher, Pairs, Test, all_of, fingerprints, label_keys
from tracker.sheets.sheet import Sheet

_DAY = np.timedelta64(1, "D")


class Lookalikes(NamedTuple):
    """Places in the fold's batches, each beside a place among the new rows."""

    moving_on: Pairs  # the row names an open tray, and can be its next look
    in_doubt: Pairs
    duplicates: Pairs  # those in doubt that are the same in date, label and count


class Continuation(NamedTuple):
    """For each row, whether and how it could carry on the batch beside it."""

    can_follow: Array
    overlaps: Array  # one of the row's looks has the date of the batch's
    pause: Array  # days from the batch to the row's first look
    carried: Array  # seeds that the batch has and the row, giving only new ones, leaves out


def versions_elsewhere(fold: Fold, own: Array, retired: Array, imports: list[int]) -> Table:
    """Every count that the batches which are not `own` have had, each with its place, `held`.

    A batch that came from a sheet and was voided by hand is included, so that a copy of that sheet
    does not bring it back. `retired` marks the batches of this sheet from before it was reused.
    """
    batches, events = fold.batches, fold.batch_events
    events = events.only("event", "write", "lot", "batch", "action", "tray", "date", "day", *COUNT)
    events = events.take(fold.is_live & (events["action"] != Action.VOIDED))
    held = lookup(batch_keys(batches), batch_keys(events))
    is_void = batches["action"][held] == Action.VOIDED
    voided_by_hand = np.isin(events["write"], imports) & ~np.isin(batches["write"][held], imports)
    stands = (batches["event"][held] == events["event"]) & ~is_void
    events = events.with_columns(
        held=held, stands=stands, retired=retired[held], is_open=stands & batches["open"][held]
    )
    events = events.take(~own[held] & (~is_void | voided_by_hand))
    events = events.take(np.argsort(~events["stands"], kind="stable"))  # those that stand first
    return events.with_columns(label=label_keys(events["tray"]))


def find_lookalikes(sheet: Sheet, rows: Table, versions: Table, longest_open: int) -> Lookalikes:
    """`longest_open` is the pause in days after which a row no longer moves an open tray on."""
    if not (len(rows) and len(versions)):
        return Lookalikes(NO_PAIRS, NO_PAIRS, NO_PAIRS)
    matcher = Matcher(versions, rows, owner=versions["held"])
    is_open, labelled = versions["is_open"], is_present(versions["tray"])

    def can_move_on(batches: Table, rows: Table) -> Any:
        found = continuation(sheet, batches, rows)
        return found.can_follow & ~(found.pause > max(sheet.layout.gap or 0, longest_open))

    def may_be_later_look(batches: Table, rows: Table) -> Any:
        found = continuation(sheet, batches, rows)
        is_soon = ~(found.pause > (sheet.layout.gap or LONGEST_PAUSE))
        return found.overlaps | (found.can_follow & is_soon)

    is_finished = ~np.isin(versions["held"], versions["held"][is_open])
    is_dated = is_present(versions["date"])
    duplicates = matcher.pair("label", "date", *COUNT, old=is_finished & is_dated)
    matcher.set_aside(versions["retired"])
    in_doubt = [duplicates, matcher.pair("label", "date", *COUNT, old=is_finished)]
    moving_on = matcher.take(_previous_under_label(matcher, is_open & labelled, can_move_on))
    in_doubt += _same_counts(matcher)
    in_doubt.append(matcher.pair("label", "date", old=labelled))
    if not sheet.layout.separate:
        standing = versions["stands"] & labelled
        in_doubt.append(matcher.take(_previous_under_label(matcher, standing, may_be_later_look)))
    in_doubt.append(matcher.pair("label", old=is_open & labelled))
    # The highest row goes with the highest open tray, so that as many as can are later looks.
    matcher.new = rows.with_columns(rank=_rank(rows, matcher.new_is_free))
    rank = _rank(versions, matcher.old_is_free & is_open)
    in_doubt.append(matcher.pair("trials", "rank", old=is_open, rank=rank))
    found = (moving_on, all_of(*in_doubt), duplicates)
    return Lookalikes(*(Pairs(versions["held"][pairs.old], pairs.new) for pairs in found))


def _rank(rows: Table, among: Array) -> Array:
    """Each row's rank by count, from the highest, among those marked of its lot and number sown."""
    if not among.any():
        return unfilled("i8", len(rows))
    ranked = rows.with_columns(fall=-rows["successes"], place=np.arange(len(rows)))
    ranked = ranked.only("lot", "trials", "fall", "place").take(among)
    ranked = ranked.sorted_by("lot", "trials", "fall")
    ranks = np.zeros(len(rows), np.int32)
    ranks[ranked["place"]] = Groups(ranked["lot"], ranked["trials"]).rank
    return ranks


def _same_counts(matcher: Matcher) -> list[Pairs]:
    """Equal counts that neither label nor date tells apart, the most alike first."""
    found, dates = [], matcher.old["date"]
    near_dates = (dates + _DAY, dates - _DAY, _swapped(dates))
    for label, old, new in _equal_or_missing(matcher, "label", "tray"):
        for date, old_too, new_too in _equal_or_missing(matcher, "date", "date"):
            found.append(matcher.pair(*label, *date, *COUNT, old=old & old_too, new=new & new_too))
            for near in near_dates if date else ():
                dated = old & is_present(near)
                found.append(matcher.pair(*label, *date, *COUNT, old=dated, new=new, date=near))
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


def _previous_under_label(matcher: Matcher, among: Array, only_if: Test) -> Pairs:
    """Each free row beside the newest batch of its lot and label that is not dated after it."""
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
    return pairs.take(only_if(*matcher.rows(pairs)))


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
        carried=carried,
    )
