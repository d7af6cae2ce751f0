"""The third rule: rows that may be the same seeds counted again raise a question.

Only arithmetic decides. Headings help to word the answers, and to find the order of the looks.
"""

import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from tracker.errors import Choice, InputError, Options, option, quoted
from tracker.model.groups import Groups, lookup, previous, sums
from tracker.model.table import Array, Table, is_present
from tracker.sheets import cells, dates
from tracker.sheets.faults import Doubt
from tracker.sheets.grid import Column
from tracker.sheets.layout import LONGEST_PAUSE
from tracker.sheets.matching import fingerprints, repeats
from tracker.sheets.roles import heading_key
from tracker.sheets.rows import Reader

_DAYS = r"days?|d[ií]as?|jours?|tage?|giorn[oi]|da[spit]|weeks?|hours?"
_names_days = re.compile(rf"(?:{_DAYS})(?:\W.*after.*)?").fullmatch
names_a_time = re.compile(rf"(?<![a-z])(?:{_DAYS}|time\w*|tempo|date|datum|fecha)(?![a-z])").search
_ENOUGH_ROWS = 20_000  # a sample of whole trays this large judges a larger sheet
_MOST_COMBINED = 5  # columns that are tried together as a tray's label
_MOST_OFFERED = 4
_MEANINGS = {
    "cumulative": "each count is a running total",
    "partial": "each count is only the newly germinated",
}
SEPARATE = Choice("every row is a batch of its own, with new seeds", {"separate": True})


class Clock(NamedTuple):
    """An order in which the rows may have been counted, and the options that would say so."""

    times: Array
    options: Options
    tells_time: bool = True  # the order of the rows does not
    counts_days: bool = False  # new batches are often listed by date, but seldom by day number


def recounts(reader: Reader, rows: Table) -> list[Doubt]:
    """`rows` are read as batches of their own. Could they be looks at fewer trays?"""
    is_labelled = is_present(rows["tray"])
    if is_labelled.all() and not repeats(rows.only("lot", "label")).any():
        return []
    rows = rows.only("row", "lot", "label", "date", "day", "successes", "trials")
    rows = rows.with_columns(place=lookup(reader.grid.rows, rows["row"]))
    clocks = list(_clocks(reader, rows))
    by_the_seed = (rows["trials"] == 1).all()
    if by_the_seed:  # any single trials at all could be running totals
        clocks = [clock for clock in clocks if clock.counts_days]
    found = itertools.chain(
        _under_the_trays_label(rows, is_labelled, clocks),
        _under_other_labels(reader, rows, clocks),
        () if by_the_seed or is_labelled.all() else _under_no_label(rows, clocks),
    )
    return list(itertools.islice(found, 1))


def _under_the_trays_label(rows: Table, labelled: Array, clocks: list[Clock]) -> Iterator[Doubt]:
    """A label that is known to be a tray's need come round only once."""
    for clock in clocks:
        runs = _runs(rows.with_columns(time=clock.times).take(labelled), least=2)
        if kinds := [kind for kind in _MEANINGS if runs[kind].any()]:
            yield _doubt(rows, "A tray's label comes again", kinds, clock.options)


def _under_other_labels(reader: Reader, rows: Table, clocks: list[Clock]) -> Iterator[Doubt]:
    """A tray may be named by one column, or by a few together, such as treatment and replicate."""
    columns = [c for c in reader.unused() if splits_a_lot(rows["lot"], c.codes[rows["place"]])]
    columns = [column for column in columns if len(column.texts) <= len(rows)]
    columns.sort(key=lambda column: bool(names_a_time(heading_key(column.heading))))
    fewest = sorted(columns, key=lambda column: len(column.texts))[:_MOST_COMBINED]
    together = (itertools.combinations([c for c in columns if c in fewest], n) for n in (2, 3))
    for labels in itertools.chain(([column] for column in columns), *together):
        codes = {column.heading: column.codes[rows["place"]] for column in labels}
        trays = rows.with_columns(label=fingerprints(Table(**codes, **{"": rows["label"]})))
        is_named = np.any([column.where(bool)[rows["place"]] for column in labels], axis=0)
        for clock in clocks:
            least = 2 if len(labels) == 1 or clock.tells_time else 3
            if kinds := _in_most_lots(trays.with_columns(time=clock.times).take(is_named), least):
                told = {"tray": [*_tray_headings(reader), *codes]} | clock.options
                evidence = f"The labels under {' and '.join(map(quoted, codes))} repeat"
                yield _doubt(rows, evidence, kinds, told)


def _under_no_label(rows: Table, clocks: list[Clock]) -> Iterator[Doubt]:
    """The first row of each date may be one tray, and the second another."""
    for clock in (clock for clock in clocks if clock.tells_time):
        trays = rows.with_columns(time=clock.times).sorted_by("lot", "time")
        turn = Groups(trays["lot"], trays["time"]).rank
        if kinds := _in_most_lots(trays.with_columns(label=turn), 2 if clock.counts_days else 3):
            readable = [] if turn.any() else kinds  # several trays a date need a column of labels
            yield _doubt(rows, "The counts follow one another in time", readable, clock.options)


def _doubt(rows: Table, evidence: str, kinds: list[str], options: Options) -> Doubt:
    question = InputError(
        f"{evidence}, and the rows may be the same seeds counted again. If they are, "
        f"{option('tray')} names the column that tells trays apart, and {option('cumulative')} or "
        f"{option('partial')} says what a count is.",
        *(Choice(_MEANINGS[kind], options | {kind: True}) for kind in kinds),
        SEPARATE,
    )
    return Doubt(rows["row"], question)


def _clocks(reader: Reader, rows: Table) -> Iterator[Clock]:
    is_dated = is_present(rows["date"]).any()
    if is_present(rows["day"]).any():
        yield Clock(rows["day"], {}, counts_days=True)
    if is_dated:
        yield Clock(rows["date"].view(np.int64), {})
    # Of a span's two ends, the one that runs to Inf is when the count was made.
    for column in sorted(reader.unused(), key=lambda column: not has_never(column)):
        if names_a_time(heading_key(column.heading)) or _holds_dates(column):
            yield from _as_clock(column, rows["place"])
    if not is_dated:
        yield Clock(rows["row"], {}, tells_time=False)
        for column in filter(_is_a_schedule, reader.unused()):
            yield from _as_clock(column, rows["place"])


def _as_clock(column: Column, places: Array) -> Iterator[Clock]:
    if _holds_dates(column):
        order = column.codes  # will do where day and month are in doubt
        with suppress(InputError):
            order = column.read(dates.date_reader(column.texts, None), "M8[D]").view(np.int64)
        yield Clock(order[places], {"date": column.heading})
        return
    with suppress(InputError):
        days = column.read(cells.day, float)[places]
        counts_days = bool(_names_days(heading_key(column.heading)))
        yield Clock(days, {"day": column.heading}, counts_days=counts_days)


def has_never(column: Column) -> bool:
    """Whether it has the day Inf, for the seeds that never came up."""
    return any(text.lower() in cells.NEVER for text in column.texts)


def _holds_dates(column: Column) -> bool:
    some = [text for text in column.texts[:20] if not cells.is_blank(text)]
    return bool(some) and all(dates.is_date(t) and not re.fullmatch(r"\d+\.?\d*", t) for t in some)


def _is_a_schedule(column: Column) -> bool:
    """Three or more whole numbers that come round evenly, and do not just count 1, 2, 3."""
    texts, uses = set(filter(None, column.texts)), set(np.bincount(column.codes).tolist()) - {0}
    if len(texts) < 3 or len(uses) > 1 or uses == {1} or not all(map(str.isdecimal, texts)):
        return False
    return texts != {str(number + 1) for number in range(len(texts))}


def splits_a_lot(lot: Array, label: Array) -> bool:
    """Whether any lot has more than one of these labels."""
    some_label = np.zeros(lot.max() + 1, label.dtype)
    some_label[lot] = label
    return bool((some_label[lot] != label).any())


def _in_most_lots(rows: Table, least: int) -> list[str]:
    """The kinds of recount that nearly all the runs fit, in most of the lots that have runs."""
    if len(rows) > _ENOUGH_ROWS:
        rows = rows.take(fingerprints(rows.only("lot", "label")) % (len(rows) // _ENOUGH_ROWS) == 0)
    runs = _runs(rows, least)
    in_all = sums(runs["looks"], runs["lot"], 0)

    def fits_most_lots(kind: str) -> bool:
        fitting = sums(np.where(runs[kind], runs["looks"], 0), runs["lot"], 0)
        return bool((fitting > 0.8 * in_all).sum() > (in_all > 0).sum() / 2)

    return list(filter(fits_most_lots, _MEANINGS))


def _runs(rows: Table, least: int) -> Table:
    """A row for each supposed tray of at least that many looks, saying which readings it fits.

    It may fit in spite of a slip: a total that dips a little, or a seed lost along the way.
    """
    rows = rows.only("lot", "label", "time", "date", "successes", "trials")
    rows = rows.sorted_by("lot", "label", "time")
    count, sown, date = rows["successes"], rows["trials"], rows["date"]
    long_pause: Any = abs(date - previous(date)) > np.timedelta64(LONGEST_PAUSE, "D")
    runs = Groups(rows["lot"], rows["label"], breaks=long_pause)
    change = np.where(runs.is_first, 0, count - previous(count))
    rise, dip = runs.sum(change.clip(0)), runs.sum((-change).clip(0))
    lost = previous(sown) - sown
    other_seeds = (lost < 0) | (lost > sown / 20) | (rows["time"] == previous(rows["time"]))
    same_seeds = runs.sum(other_seeds & ~runs.is_first) == 0
    found = Table(
        lot=rows["lot"][runs.is_first],
        looks=runs.sizes,
        cumulative=same_seeds & (rise >= 8 * dip),
        partial=same_seeds & (runs.sum(count) <= sown[runs.is_first]),
    )
    return found.take(found["looks"] >= least)


def typed_twice(reader: Reader, rows: Table, may_be_separate: bool) -> list[Doubt]:
    """Rows that have the lot, label and time of an earlier row."""
    identity = rows.only("lot", "label", "date", "day")
    if not (again := repeats(identity)).any():
        return []
    places = lookup(reader.grid.rows, rows["row"])
    choices = [
        Choice(
            f"{quoted(column.heading)} tells the trays apart",
            {"tray": [*_tray_headings(reader), column.heading]},
        )
        for column in reader.unused()
        if not names_a_time(heading_key(column.heading))
        and not repeats(identity.with_columns(other=column.codes[places])).any()
    ]
    twice = np.unique(rows["row"][again])
    if len(twice) <= 1000:
        choices.append(reader.faults.skipping(twice, "a row was entered twice"))
    choices = choices[-_MOST_OFFERED:]
    if may_be_separate:
        choices.append(SEPARATE)
    question = InputError(
        f"Row {twice[0]} has the same lot, tray and date or day as an earlier row"
        + (f", and so have {len(twice) - 1:,} more" if len(twice) > 1 else "")
        + f". If they are different trays, {option('tray')} names what tells them apart.",
        *choices,
    )
    return [Doubt(twice, question)]


def _tray_headings(reader: Reader) -> list[str]:
    return [column.heading for column in reader.columns("tray")]
