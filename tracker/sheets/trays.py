"""From typed rows to trays. Every layout becomes a list of looks, each tray's in order.

A look's `tray_id` is the number of its tray.
"""

from contextlib import suppress

import numpy as np

from tracker.errors import Choice, InputError, option
from tracker.model import batches, parse, trails
from tracker.model.batches import Look
from tracker.model.columns import BATCH_COLUMNS
from tracker.model.groups import Groups, previous
from tracker.model.outcomes import OUTCOMES, Outcomes
from tracker.model.table import Array, Table, is_present, unfilled
from tracker.sheets import cells
from tracker.sheets.dates import date_reader
from tracker.sheets.faults import Doubt, Faults
from tracker.sheets.layout import LONGEST_PAUSE, Layout
from tracker.sheets.roles import MissingColumns, heading_pattern


def each_count_a_batch(rows: Table, counts: list[Array]) -> Table:
    looks = rows.take(np.repeat(np.arange(len(rows)), len(counts)))
    return looks.with_columns(
        successes=np.column_stack(counts).ravel(), tray_id=np.arange(len(looks))
    )


def looks_across(rows: Table, counts: list[Array], headings: list[str], layout: Layout) -> Table:
    """A row for each tray, a column for each look."""
    dates, days = _heading_times(headings, layout)
    order = np.argsort(dates if is_present(dates).all() else days, kind="stable")
    are_one_two_three = (days[order] == np.arange(len(days)) + 1).all()
    has_a_word = any(map(str.isalpha, headings[0]))
    if are_one_two_three and has_a_word and not cells.days_in_unit(headings[0]):
        days = unfilled("f8", len(days))  # count1, count2 tell the order of the looks but no more
    tray = np.repeat(np.arange(len(rows)), len(counts))
    looks = rows.take(tray).with_columns(
        tray_id=tray,
        successes=np.column_stack(counts)[:, order].ravel(),
        day=np.tile(days[order], len(rows)),
    )
    if is_present(dates).all():
        return looks.with_columns(date=np.tile(dates[order], len(rows)))
    return looks


def _heading_times(headings: list[str], layout: Layout) -> tuple[Array, Array]:
    """The headings as dates or as day numbers, where all of them are."""
    dates, days = unfilled("M8[D]", len(headings)), unfilled("f8", len(headings))
    if len(set(map(heading_pattern, headings))) == 1:  # unlike "3 days" and "1 week"
        with suppress(InputError):
            found = np.array([cells.day(heading) or 0 for heading in headings], float)
            if found.max() < 1900:
                return dates, found
    read = date_reader(headings, layout.date_format)
    with suppress(InputError):
        dates = np.array([read(heading) for heading in headings], "M8[D]")
    return dates, days


def looks_down(rows: Table, layout: Layout, faults: Faults) -> tuple[Table, list[Doubt]]:
    """A row for each look. A label that is used again starts another tray."""
    never = np.isinf(rows["day"])
    if never.any() and is_present(rows["date"]).any():  # such a row has no date, and comes last
        last = np.fmax.reduce(rows["date"])
        rows = rows.with_columns(
            date=np.where(never & ~is_present(rows["date"]), last, rows["date"])
        )
    looks = rows.sorted_by("lot", "label", "date", "day")
    date, day, count = looks["date"], looks["day"], looks["successes"]
    is_later_look = ~Groups(looks["lot"], looks["label"]).is_first & ~np.isinf(day)
    pause = np.where(is_later_look, (date - previous(date)) / np.timedelta64(1, "D"), 0)
    starts_over = (pause > 0) & (day <= previous(day))
    starts_over |= (pause > LONGEST_PAUSE) & (count < previous(count)) & layout.cumulative
    # Until the pause is known, a year ends a sowing.
    breaks = starts_over | (pause > (365 if layout.gap is None else layout.gap))
    trays = Groups(looks["lot"], looks["label"], breaks=breaks)
    timed = date if is_present(date).any() else day
    faults.add(
        looks["row"],
        ~is_present(timed) & is_present(timed).any() & ~(trays.is_first & trays.is_last),
        "has no date or day to place it among its tray's looks",
    )
    unsure = (pause > LONGEST_PAUSE) & ~starts_over & (layout.gap is None)
    doubts = [_long_pause(looks["row"][unsure], pause[unsure])] if unsure.any() else []
    return looks.with_columns(tray_id=trays.number), doubts


def _long_pause(rows: Array, pauses: Array) -> Doubt:
    question = InputError(
        f"Row {rows[0]} comes {pauses[0]:.0f} days after the last look under its label. "
        f"How long a pause ends a sowing? Any number of days can be given as {option('gap')}.",
        Choice("the label was used again, for new seeds", {"gap": LONGEST_PAUSE}),
        Choice("they are the same slow seeds", {"gap": max(400, int(pauses.max()))}),
    )
    return Doubt(rows, question)


def sown_from_the_never_germinated(looks: Table, layout: Layout, faults: Faults) -> Table:
    """Takes out the rows of day Inf. With no number sown, they complete it."""
    never, trays = np.isinf(looks["day"]), Groups(looks["tray_id"])
    if never.any() and not layout.has_looks:
        reason = "counts the seeds that never came up (day Inf)"
        faults.add(looks["row"], never, reason, Choice("the other rows add up", {"partial": True}))
    if layout.partial and not layout.remaining and not is_present(looks["trials"]).any():
        if not never.any():
            raise MissingColumns("No column is headed sown.")
        sown = trays.sum(np.nan_to_num(looks["successes"]))
        # A tray with no such row may be unfinished, unless it has as many seeds as one that has.
        is_whole = np.isin(sown, sown[trays.sum(never & is_present(looks["successes"])) > 0])
        looks = looks.with_columns(trials=trays.spread(np.where(is_whole, sown, np.nan)))
    nothing_came_up = never & trays.is_first
    if nothing_came_up.any():
        looks = looks.with_columns(
            successes=np.where(nothing_came_up, 0, looks["successes"]),
            day=np.where(nothing_came_up, np.nan, looks["day"]),
        )
    return looks.take(~never | nothing_came_up)


def seeds_summed(rows: Table, layout: Layout) -> Table:
    """A row for each seed, or for `weight` seeds that did alike."""
    weight = rows["weight"] if layout.weight else np.ones(len(rows))
    seeds = {name: rows[name] * weight for name in ("successes", *OUTCOMES)}
    rows = rows.with_columns(**seeds, trials=weight).take(weight > 0)
    rows = rows.sorted_by("lot", "date", "label")
    trays = Groups(rows["lot"], rows["date"], rows["label"])
    summed = {name: trays.sum(rows[name]) for name in (*seeds, "trials")}
    return rows.take(trays.is_first).with_columns(**summed, tray_id=np.arange(len(trays)))


def open_marks(looks: Table, layout: Layout, across: bool) -> Array:
    """For each look, whether its tray is left open."""
    trays, counted = Groups(looks["tray_id"]), is_present(looks["successes"])
    last_is_blank = ~counted[trays.is_last]
    if layout.final_day is not None:
        day = looks["day"]
        if not is_present(day).any():
            if not is_present(looks["date"]).all():
                raise InputError(f"{option('final_day')} needs each look's {option('day')}.")
            began = np.fmin(trays.spread(looks["date"][trays.is_first]), looks["sown_on"])
            day = (looks["date"] - began).astype(np.int64)
        return ~trays.any(counted & (day >= layout.final_day))
    if last_is_blank.any() and not (layout.open or layout.finished):
        rows, last_day = looks["row"][trays.is_last][last_is_blank], np.fmax.reduce(looks["day"])
        growing = {"open": True} if across or np.isnan(last_day) else {"final_day": int(last_day)}
        shown = ", ".join(map(str, rows[:8])) + (", ..." if len(rows) > 8 else "")
        raise InputError(
            f"The last count is blank for {len(rows):,} of the trays (row {shown}).",
            Choice("they are done", {"finished": True}),
            Choice("they are still growing", growing),
        )
    return trays.spread((last_is_blank | (not across)) & layout.open)


def running_totals(looks: Table, layout: Layout, across: bool, faults: Faults) -> Table:
    """Each counted look as germinated so far, of sown, held to the rules that `log` uses."""
    looks = looks.take(is_present(looks["successes"]))
    trays, so_far = Groups(looks["tray_id"]), looks["successes"].astype(np.int64)
    so_far = trays.running_sum(so_far) if layout.partial else so_far
    sown = looks["trials"]
    if layout.remaining:
        sown = looks["remaining"] + (trays.spread(so_far[trays.is_last]) if across else so_far)
    looks = looks.with_columns(successes=so_far, trials=sown.astype(np.int64))
    if layout.partial and not across:  # outcomes too are only those since the last look
        given = (name for name in OUTCOMES if looks[name].any())
        looks = looks.with_columns(**{name: trays.running_sum(looks[name]) for name in given})
    _check_each_look(looks, layout, faults)
    later = looks.take(~trays.is_first)
    earlier = looks.take(~trays.is_last)

    def why(at: int) -> str:
        return batches.CannotFollow(
            later["tray"][at], Look.of(earlier[at]), Look.of(later[at])
        ).message

    falls = later["successes"] < earlier["successes"]
    newly = Choice("each count is only the newly germinated", {"cumulative": None, "partial": True})
    faults.add(later["row"], falls, why, newly)
    faults.add(later["row"], ~Look.of(later).can_follow(Look.of(earlier)), why)
    return looks


def _check_each_look(looks: Table, layout: Layout, faults: Faults) -> None:
    rows, so_far, sown = looks["row"], looks["successes"], looks["trials"]
    running = Choice("the counts are running totals", {"partial": None, "cumulative": True})
    faults.add(
        rows,
        ~parse.is_count(so_far, sown),
        lambda at: parse.why_no_count(so_far[at], sown[at]),
        *([running] if layout.partial else []),
    )
    faults.add(
        rows,
        batches.has_too_many_outcomes(so_far, sown, sum(looks[name] for name in OUTCOMES)),
        lambda at: (
            batches.TooManyOutcomes(
                parse.Count(so_far[at], sown[at]), Outcomes(*(looks[name][at] for name in OUTCOMES))
            ).message
        ),
    )
    faults.add(
        rows,
        batches.is_before_sowing(looks["date"], looks["sown_on"]),
        lambda at: batches.CountedBeforeSowing(looks["date"][at], looks["sown_on"][at]).message,
    )


def trays_and_earlier_looks(looks: Table) -> tuple[Table, Table]:
    """Each tray as its last look has it, in the sheet's order; and its earlier looks."""
    trays = Groups(looks["tray_id"])
    last = looks.only("tray_id", "row", "lot", "label", "export_id", *BATCH_COLUMNS).take(
        trays.is_last
    )
    last = last.with_columns(
        **{name: last[name].astype(np.int32) for name in ("tray_id", "successes", "trials")},
        looks=unfilled("O", len(last)),
        first_date=looks.only("date").take(trays.is_first)["date"],
    )
    if len(trays) < len(looks):
        last = last.with_columns(looks=trails.stored(looks, trays))
        for name in ("note", "sown_on"):  # the newest that is given stands
            given, column = is_present(looks[name]), last[name].copy()
            column[trays.number[given]] = looks[name][given]
            last = last.with_columns(**{name: column})
    earlier = looks.only("tray_id", "row", "date", "day", "successes", "trials", "note")
    in_order = np.argsort(looks["row"][trays.is_first], kind="stable")
    return last.take(in_order), earlier.take(~trays.is_last)
