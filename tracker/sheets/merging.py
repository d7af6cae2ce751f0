"""The events that bring a ledger up to date with a sheet: never twice, never dropped."""

from collections.abc import Iterator

import numpy as np

from tracker.errors import InputError, listed, plural, quoted
from tracker.model import parse
from tracker.model.events import MATCHED, OPEN, Kind, batch_events
from tracker.model.fold import State, batch_keys
from tracker.model.table import Array, Row, Table, firsts, repeated, running
from tracker.sheets.elsewhere import Elsewhere
from tracker.sheets.known import Known
from tracker.sheets.pairing import Pair, Pairing
from tracker.sheets.sheet import Sheet
from tracker.sheets.trays import LONGEST_TEST, gap

_OF_A_BATCH = ("successes", "trials", "date", "tray", "note", "open")


def merge(
    sheet: Sheet,
    state: State,
    pairing: Pairing,
    known: Known | None,
    others: list[Known],
    imports: set[int],
) -> tuple[Table, dict[str, int]]:
    """The events, and a tally of what became of the rows."""
    asked, edited, moved_on = (
        sheet.layout,
        list(pairing.retouched),
        pairing.moved_on + pairing.grown,
    )
    for was, now in pairing.edited:
        (moved_on if asked.cumulative and _is_overwritten(was, now) else edited).append((was, now))
    removed = _only_in(known, pairing.removed, state) if known and pairing.removed else []
    if known and (edited or removed) and not asked.update:
        raise _refusal(known.name, edited, removed, state)

    added, events = pairing.added, []
    repeats: list[Pair] = []
    looks: list[Pair] = []
    if len(added) and len(state.batches):
        own, merged_in = _fed_by([known] if known else [], state), _fed_by(others, state)
        elsewhere = Elsewhere(
            sheet, state, own, merged_in, imports, bool(asked.source) and not known
        )
        added, repeats, looks = elsewhere.sift(added)
    events += [_matched(held, now) for held, now in repeats]
    for held, now in looks:
        was = held | {"open": held["type"] in OPEN, "note": now["note"] and held["note"]}
        events += _revised(was, now, held, sheet, further=True)
    for further, pairs in ((True, moved_on), (False, edited)):
        for (was, now), held in zip(pairs, _held([was for was, _ in pairs], state), strict=True):
            events += _revised(was, now, held, sheet, further)
    events += [held | {"type": Kind.batch_voided, "looks": None} for held in _held(removed, state)]

    new = _counted(added, sheet, state)
    tally = {
        "added": len(added),
        "unchanged": pairing.same,
        "moved_on": len(moved_on) + len(looks),
        "corrected": len(edited),
        "voided": len(removed),
        "known_elsewhere": len(repeats),
    }
    return Table.joined(batch_events(events), new) if events else new, tally


def _is_overwritten(was: Row, now: Row) -> bool:
    """Whether a tray's one row now holds a later look in place of the earlier one."""
    later = was["tray"] and not was["looks"] and 0 < (gap(was, now) or 0) <= LONGEST_TEST
    return bool(later and now["trials"] == was["trials"] and now["successes"] >= was["successes"])


def _held(rows: list[Row], state: State) -> Table:
    return state.batches.take([row["held"] for row in rows])


def _fed_by(sheets: list[Known], state: State) -> Array:
    """Marks the batches that have a row in one of these sheets."""
    marks = np.zeros(len(state.batches), bool)
    for sheet in sheets:
        marks[sheet.rows["held"]] = True
    return marks


def _only_in(known: Known, rows: list[Row], state: State) -> list[Row]:
    """A row's batch does not go with it if it came from elsewhere, or another sheet has it too."""
    events = state.live_batch_events("write", "lot", "type", "batch")
    foreign = ~np.isin(events["write"], known.writes)
    claims = np.isin(events["type"], MATCHED)
    claims[np.unique(batch_keys(events), return_index=True)[1]] = True
    shared = np.isin(batch_keys(_held(rows, state)), batch_keys(events)[foreign & claims])
    return [row for row, is_shared in zip(rows, shared, strict=True) if not is_shared]


def _counted(added: Table, sheet: Sheet, state: State) -> Table:
    """New batches, numbered in the sheet's order, each after its earlier looks."""
    added = added.take(np.argsort(added["lot"], kind="stable"))
    places = running(np.ones(len(added), np.int64), firsts(added["lot"]))
    unnumbered = np.broadcast_to(0, len(added))
    last = added.with_columns(
        event=unnumbered,
        write=unnumbered,
        batch=state.last_batch_numbers(added["lot"]) + places,
        type=np.where(added["open"], Kind.tray_counted, Kind.batch_counted).astype(np.int8),
    )
    earlier = sheet.earlier_looks.take(np.isin(sheet.earlier_looks["of"], added["of"]))
    if not len(earlier):
        return last
    order = np.argsort(added["of"])
    owners = order[np.searchsorted(added["of"], earlier["of"], sorter=order)]
    kind, no_trail = np.full(len(owners), Kind.tray_counted, np.int8), repeated(None, len(owners))
    events = Table.joined(
        last.take(owners).with_columns(**earlier.columns, type=kind, looks=no_trail), last
    )
    return events.take(np.argsort(batch_keys(events), kind="stable"))


def _revised(was: Row, now: Row, held: Row, sheet: Sheet, further: bool) -> Iterator[Row]:
    """Applies what changed in the sheet, and keeps what was changed only by hand."""
    after = held | {"open": held["type"] in OPEN}
    after |= {name: now[name] for name in _OF_A_BATCH if now[name] != was[name]}
    if further and held["amended"] and not sheet.layout.cumulative:
        # The sheet gives what came up since, which adds to the count as it was corrected.
        after |= {name: held[name] + now[name] - was[name] for name in ("successes", "trials")}
    if not parse.is_count(after["successes"], after["trials"]):
        after |= {name: now[name] for name in ("successes", "trials")}
    as_in_sheet = all(after[name] == now[name] for name in _OF_A_BATCH)
    overtaken = further and after["successes"] < held["successes"]
    stays = overtaken or held["type"] == Kind.batch_voided
    if not stays:
        if further and as_in_sheet:
            yield from (after | look for look in _looks_between(was, now, sheet))
        kind = f"{'tray' if after['open'] else 'batch'}_{'counted' if further else 'amended'}"
        yield after | {name: now[name] for name in ("day", "row", "looks")} | {"type": Kind[kind]}
    if stays or not as_in_sheet:
        yield _matched(held, now)


def _looks_between(was: Row, now: Row, sheet: Sheet) -> Iterator[Row]:
    for place, look in enumerate(sheet.looks_of(now)[:-1]):
        in_trail = "trail" in was and place <= was["trail"].count(" ")
        if not in_trail and look["successes"] >= was["successes"] + ("trail" not in was):
            yield look | {"type": Kind.tray_counted, "looks": None}


def _matched(held: Row, now: Row) -> Row:
    kind = Kind.tray_matched if now["open"] else Kind.batch_matched
    return now | {"lot": held["lot"], "batch": held["batch"], "type": kind}


def _refusal(name: str, edited: list[Pair], removed: list[Row], state: State) -> InputError:
    lines = [
        f"row {now['row']}: {_in_words(now, state)} was {_in_words(was, state)}"
        for was, now in edited[:20]
    ]
    lines += [f"gone: {_in_words(was, state)}, batch {was['batch']}" for was in removed[:20]]
    total = len(edited) + len(removed)
    return InputError(
        f"This is the sheet {quoted(name)}, with {plural(total, 'row')} edited or removed since it "
        f"was imported:{listed(lines, total)}\nAdd --update to record that as corrections, "
        "or --source NAME if this is another sheet."
    )


def _in_words(row: Row, state: State) -> str:
    looks = ", ".join(mark.rpartition("/")[2] for mark in (row["looks"] or "").split())
    details = [row["date"], row["tray"] and f"tray {quoted(row['tray'])}", row["open"] and "open"]
    details += [looks and f"looks {looks}", row["note"] and quoted(row["note"])]
    said = ", ".join(map(str, filter(None, details)))
    count = f"{quoted(state.lots[row['lot']].name)} {row['successes']}/{row['trials']}"
    return f"{count} ({said})" if said else count
