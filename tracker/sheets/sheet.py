"""The one pipeline from a grid of cells to trays."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tracker.errors import Choice, InputError, option
from tracker.model.groups import Groups, lookup
from tracker.model.table import Array, Table, is_present
from tracker.sheets import recounts, strays, trays
from tracker.sheets.faults import Doubt, Faults
from tracker.sheets.grid import Grid, Tab
from tracker.sheets.layout import Layout
from tracker.sheets.matching import repeats
from tracker.sheets.roles import Roles, columns_in, count_role, roles_of
from tracker.sheets.rows import Reader
from tracker.sheets.strays import NONE_SKIPPED, Skipped
from tracker.sheets.totals import find_totals

_MAY_BE_MERGED = ("lot", "tray", "date", "day", "sown", "sown_on", "note")  # a count never is


class PassedOver(NamedTuple):
    """The numbers of the rows that were not read, by cause."""

    totals: Array
    blank: Array
    skipped: Array


@dataclass(frozen=True)
class Sheet:
    layout: Layout
    tab: Tab
    columns: dict[str, list[str]]  # the headings read in each role, and those "ignored"
    lots: list[str]  # a tray's lot is a place in this list
    trays: Table
    earlier_looks: Table
    doubts: list[Doubt]
    passed_over: PassedOver
    skipped: Skipped
    adds_outcomes: bool  # each look gives only those since the last, as it does its count

    def looks_of(self, trays: Table) -> Table:
        """The earlier looks of these trays, each with its tray's `place` in that table."""
        looks = self.earlier_looks.take(np.isin(self.earlier_looks["tray_id"], trays["tray_id"]))
        return looks.with_columns(place=lookup(trays["tray_id"], looks["tray_id"]))


def dated(trays: Table, on: dt.date | None) -> Table:
    """With that date, if one is given, for the trays that have none."""
    if on is None:
        return trays
    day = np.broadcast_to(np.datetime64(on), len(trays))
    for name in ("date", "first_date"):
        trays = trays.replaced(~is_present(trays[name]), Table(**{name: day}))
    return trays


def read_sheet(
    grid: Grid, layout: Layout, skip_rows: Sequence[int] = (), skipped: Skipped = NONE_SKIPPED
) -> Sheet:
    roles, faults = roles_of(layout, grid.headings), Faults(skip_rows)
    strays.check_header(grid, roles)
    grid = grid.filled_down(columns_in(roles, *_MAY_BE_MERGED))
    skip, skipped = strays.rows_to_skip(grid, roles, skip_rows, skipped)
    skipped_rows, grid = grid.rows[skip], grid.without(skip)
    grid = grid.without(strays.repeated_headers(grid, roles, faults))

    totals = find_totals(grid, roles, layout)
    faults.add(grid.rows, totals.stale, "says that it is a total, but does not add up")
    doubts = _possible_totals(grid.rows[totals.possible], faults)
    reader = Reader(grid.without(totals.certain), roles, layout, faults)
    lots, looks, blank_rows = _looks(reader, doubts)
    passed_over = PassedOver(grid.rows[totals.certain], blank_rows, skipped_rows)

    columns = {role: reader.columns(role) for role in roles if role != "ignore"}
    columns["ignored"] = reader.columns("ignore") + reader.unused()
    headings = {role: [column.heading for column in each] for role, each in columns.items()}
    found = trays.trays_and_earlier_looks(looks)
    adds = layout.partial and not _has_a_run(reader)
    return Sheet(layout, grid.tab, headings, lots, *found, doubts, passed_over, skipped, adds)


def _possible_totals(rows: Array, faults: Faults) -> list[Doubt]:
    if not len(rows):
        return []
    question = InputError(
        f"Row {', '.join(map(str, rows[:20]))} may be the sum of the rows above it.",
        faults.skipping(rows, "it is a total"),
        recounts.SEPARATE,
    )
    return [Doubt(rows, question)]


def _looks(reader: Reader, doubts: list[Doubt]) -> tuple[list[str], Table, Array]:
    """The lots, every look as a running total, and the blank rows. Adds to `doubts`."""
    layout, faults = reader.layout, reader.faults
    lots, rows, counts = reader.read()
    _check_options(layout, reader.roles)
    across = _is_across(reader, rows)
    if across:
        headings = [column.heading for column in reader.columns(count_role(reader.roles))]
        looks = trays.looks_across(rows, counts, headings, layout)
    elif layout.has_looks:
        looks, pauses = trays.looks_down(rows.with_columns(successes=counts[0]), layout, faults)
        doubts += pauses
        timed = looks.take(is_present(looks["date"]) | is_present(looks["day"]))
        twice = [] if faults.rows else recounts.typed_twice(reader, timed, may_be_separate=False)
        if twice:
            raise twice[0].question
    else:
        looks = trays.each_count_a_batch(rows, counts)
    looks = trays.sown_from_the_never_germinated(looks, layout, faults)
    looks, blank_rows = _without_blanks(looks, reader, lots)
    by_the_seed = layout.by_the_seed and not layout.has_looks
    if by_the_seed:
        if len(looks) and not (layout.separate or layout.weight):
            doubts += recounts.recounts(reader, looks)
        looks = trays.seeds_summed(looks, layout)
    if len(looks):
        looks = looks.with_columns(open=trays.open_marks(looks, layout, _has_a_run(reader)))
        looks = trays.running_totals(looks, layout, across, faults)
    faults.report(reader.grid.rows)
    if not len(looks):
        raise InputError("The sheet has no counts: every row is blank.")

    if not by_the_seed and (across or not layout.has_looks):
        doubts += _doubts_about_whole_rows(reader, looks, has_one_count=len(counts) == 1)
    return lots, looks, blank_rows


def _doubts_about_whole_rows(reader: Reader, looks: Table, has_one_count: bool) -> list[Doubt]:
    """Where each row is read as a tray of its own. An export's rows were that in a ledger."""
    layout = reader.layout
    rows = looks.take(Groups(looks["row"]).is_last & ~is_present(looks["export_id"]))
    may_be_recounts = has_one_count and not layout.separate and len(rows)
    doubts = recounts.recounts(reader, rows) if may_be_recounts else []
    labelled = rows.take(is_present(rows["tray"]))
    return doubts + recounts.typed_twice(reader, labelled, may_be_separate=not layout.has_looks)


def _check_options(layout: Layout, roles: Roles) -> None:
    several = len(roles[count_role(roles)]) > 1
    if several and not (layout.has_looks or (layout.separate and not layout.remaining)):
        choices = [
            Choice("they are one tray's running totals", {"separate": None, "cumulative": True}),
            Choice("each is only the newly germinated", {"separate": None, "partial": True}),
        ]
        if not layout.remaining:
            choices.append(Choice("each is a replicate of its own", {"separate": True}))
        raise InputError("Each row has several counts.", *choices)
    if several and layout.rest and not layout.has_looks:
        raise InputError(f"{option('rest')} needs a row for each replicate, with its own outcomes.")
    if layout.weight and not layout.by_the_seed:
        raise InputError(f"{option('weight')} is for rows of single seeds: {option('sown', 1)}.")
    if layout.gap is not None and not layout.has_looks:
        raise InputError(
            f"{option('gap')} goes with {option('cumulative')} or {option('partial')}."
        )


def _has_a_run(reader: Reader) -> bool:
    """Whether there is a column for each look."""
    layout, role = reader.layout, count_role(reader.roles)
    is_several = len(reader.roles[role]) > 1 or any(".." in name for name in layout.named(role))
    return layout.has_looks and is_several


def _is_across(reader: Reader, rows: Table) -> bool:
    """Whether a row holds all the looks of its tray, as opposed to one of them."""
    layout, roles = reader.layout, reader.roles
    if not layout.has_looks:
        return False
    if _has_a_run(reader):
        if "day" in roles:
            raise InputError(
                f"Days run across (several count columns) or down ({option('day')}), not both. "
                f"If the column of days is something else, name it with {option('ignore')}."
            )
        return True
    if "date" in roles or "day" in roles:
        return False
    # With nothing to tell the time, a label that comes again is a later look.
    return not (is_present(rows["tray"]).all() and repeats(rows.only("lot", "label")).any())


def _without_blanks(looks: Table, reader: Reader, lots: list[str]) -> tuple[Table, Array]:
    layout, faults, trays = reader.layout, reader.faults, Groups(looks["tray_id"])
    size = looks["weight" if layout.weight else "remaining" if layout.remaining else "trials"]
    counted = is_present(looks["successes"])
    uncounted = ~trays.any(counted)
    not_sown = False if layout.weight else ~trays.any((size > 0) | (looks["successes"] > 0))
    blank = uncounted | not_sown | (counted & ~is_present(size))
    if not layout.skip_blank:
        skip = Choice("rows like that were not sown or not counted", {"skip_blank": True})
        faults.add(looks["row"], uncounted, "has no count, and blank is not zero", skip)
        faults.add(looks["row"], blank, "has no number sown", skip)
    nameless = np.array([not name for name in lots], bool)[looks["lot"]] & ~blank
    faults.add(looks["row"], nameless, "has no lot. Fill in its name on every row")
    sound = ~blank & ~np.isin(looks["row"], list(faults.rows))
    return looks.take(sound), np.unique(looks["row"][blank])
