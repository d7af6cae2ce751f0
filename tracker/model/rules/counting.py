"""The rules for logging a count. Counting a tray again does not make new seeds."""

from dataclasses import replace

from tracker.errors import Refusal
from tracker.model import parse
from tracker.model.batches import Batch
from tracker.model.commands import AmendBatch, Increase, LogCount
from tracker.model.events import BatchAmended, BatchCounted, BatchEvent, Settings
from tracker.model.parse import Count
from tracker.model.state import State


class PassIsAmbiguous(Refusal):
    lot: Settings


class SeveralOpenTrays(Refusal):
    label: str | None


class NotCountedYet(Refusal):
    command: LogCount


class TrayIsOpen(Refusal):
    tray: Batch


class TrayIsFinished(Refusal):
    tray: Batch
    now: Batch | None  # None where only an increase was given


class MayBeARecount(Refusal):
    count: Count
    open_trays: list[Batch]


class NotTheNextLook(Refusal):
    before: Batch
    now: Batch
    is_increase: bool


def log_count(state: State, command: LogCount) -> BatchEvent:
    check_pass_or_fail(state, command)
    still_open = state.open_under(command.tray)
    if len(still_open) > 1:
        raise SeveralOpenTrays(command.tray)
    before = still_open[0] if still_open else next(state.finished_under(command.tray), None)
    if command.amend:
        event = _correct_last_look(command, before)
    elif before and before.open:
        event = _look_again(command, before)
    else:
        event = _new_batch(command, state, before)
    state.check(event, against_earlier_looks=bool(command.sown_on or command.amend))
    return event


def check_pass_or_fail(state: State, command: LogCount | AmendBatch) -> None:
    """Where the rate should be low, a pass could mean a success or the lack of one."""
    if command.is_pass_or_fail and state.lot.terms.should_be_low:
        raise PassIsAmbiguous(state.lot)


def _new_batch(command: LogCount, state: State, finished: Batch | None) -> BatchCounted:
    """A new batch, unless these may be seeds that the lot has already."""
    if isinstance(command.seen, Increase):
        raise TrayIsFinished(finished, None) if finished else NotCountedYet(command)
    count, date = command.seen, command.date or command.today
    batch = Batch(state.lot.number, state.last_number + 1, count, date, command.tray)
    if finished and not (command.again or command.open):
        raise TrayIsFinished(finished, batch)
    if not (command.again or command.tray) and (alike := state.open_of_size(count.trials)):
        raise MayBeARecount(count, alike)
    return BatchCounted(_with_details(batch, command))


def _look_again(command: LogCount, before: Batch) -> BatchCounted:
    if command.again:
        raise TrayIsOpen(before)
    date = command.date or command.today
    now = replace(before, count=_total(command, before), date=date, day=None)
    if not now.look.can_follow(before.look):
        raise NotTheNextLook(before, now, isinstance(command.seen, Increase))
    return BatchCounted(_with_details(now, command))


def _correct_last_look(command: LogCount, before: Batch | None) -> BatchEvent:
    """If the tray was finished too soon, and this count is dated later, both looks are kept."""
    if before is None:
        raise NotCountedYet(command)
    now = replace(before, count=_total(command, before), date=command.date or before.date)
    if not before.open and now.look.is_later_than(before.look):
        return BatchCounted(_with_details(replace(now, day=None), command))
    return BatchAmended(_with_details(now, command))


def _total(command: LogCount, before: Batch) -> Count:
    if isinstance(seen := command.seen, Count):
        return seen
    so_far, sown = before.count
    return parse.count((so_far + seen.successes, seen.trials or sown))


def _with_details(batch: Batch, command: LogCount) -> Batch:
    """What the command does not give stays as it was at the last look."""
    return replace(
        batch,
        open=command.open,
        note=command.note or batch.note,
        sown_on=command.sown_on or batch.sown_on,
        rest=command.rest or batch.rest,
    )
