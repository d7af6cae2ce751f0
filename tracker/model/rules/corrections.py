"""The rules for amending and voiding. Each appends an event; neither rewrites one."""

from dataclasses import replace
from itertools import islice

from tracker.errors import Choice, InputError, call, option, quoted
from tracker.model.batches import Batch
from tracker.model.commands import AmendBatch, VoidBatch
from tracker.model.events import BatchAmended, BatchVoided
from tracker.model.state import State


def amend_batch(state: State, command: AmendBatch) -> BatchAmended:
    before = _batch_meant(state, command.batch, command.by)
    batch = replace(
        before,
        count=command.new_count or before.count,
        date=command.date or before.date,
        note=before.note if command.note is None else command.note or None,
        tray=before.tray if command.tray is None else command.tray or None,
        rest=command.rest or before.rest,
        sown_on=command.sown_on or before.sown_on,
    )
    batch.check(state.earlier_looks(batch.number) if command.date or command.sown_on else ())
    if batch == before:
        raise InputError(
            f"That changes nothing in batch {batch.number}. "
            f"Give a new count, or something else such as {option('on')} or {option('note')}."
        )
    if batch.open and batch.tray != before.tray:
        namesakes = [tray for tray in state.open_under(batch.tray or "") if tray != before]
        if namesakes or not batch.tray:
            raise InputError(
                f"An open tray needs a label of its own. Give another {option('tray')}."
            )
    event, trial = BatchAmended(batch), state.scratch()
    trial.apply(event)
    trial.check_limit()
    return event


def void_batch(state: State, command: VoidBatch) -> BatchVoided:
    return BatchVoided(_batch_meant(state, command.batch, command.by))


def _batch_meant(state: State, typed: str, by: str | None) -> Batch:
    """The batch of that number, or the one tray of that label. An open tray comes first."""
    is_number = typed.isdecimal() and len(typed) < 12 and by != "tray"
    numbered = state.batch(int(typed)) if is_number else None
    labelled = []
    if by != "number":
        labelled = state.open_under(typed) or list(islice(state.finished_under(typed), 2))
    was_given_out = is_number and 0 < int(typed) <= state.last_number
    if was_given_out and (others := [batch for batch in labelled if batch != numbered]):
        choices = []
        if numbered:
            choices.append(Choice(f"you mean batch {typed}", {"by": "number"}))
        if len(labelled) == 1:
            choices.append(Choice(f"you mean tray {quoted(typed)}", {"by": "tray"}))
        raise InputError(
            f"{typed} could be batch {typed} ({numbered.count if numbered else 'void'}) or the "
            f"tray of that label, which is batch {others[0].number} ({others[0].count}).",
            *choices,
        )
    if numbered or len(labelled) == 1:
        return numbered or labelled[0]
    if was_given_out:
        raise InputError(
            f"Batch {typed} of {quoted(state.lot.name)} is void or was undone. "
            "Undo the void, or log the count again."
        )
    raise InputError(
        f"{quoted(state.lot.name)} has {'more than one' if labelled else 'no'} batch "
        f"{quoted(typed)}. See the numbers with:{call('history', state.lot.name)}"
    )
