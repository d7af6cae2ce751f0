"""The rules for amending and voiding. Each appends an event; neither rewrites one."""

from dataclasses import replace
from itertools import islice

from tracker.errors import Refusal
from tracker.model.batches import Batch
from tracker.model.commands import AmendBatch, VoidBatch
from tracker.model.events import BatchAmended, BatchVoided
from tracker.model.rules.counting import check_pass_or_fail
from tracker.model.state import State


class BatchUnchanged(Refusal):
    batch: Batch


class LabelNeeded(Refusal):
    """An open tray must have a label that no other open tray has."""


class NumberOrLabel(Refusal):
    typed: str
    numbered: Batch | None  # None if it is void
    labelled: list[Batch]


class BatchIsVoid(Refusal):
    lot: str
    number: int


class NoOneBatch(Refusal):
    lot: str
    typed: str
    has_several: bool


def amend_batch(state: State, command: AmendBatch) -> BatchAmended:
    check_pass_or_fail(state, command)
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
    event = BatchAmended(batch)
    state.check(event, against_earlier_looks=bool(command.date or command.sown_on))
    if batch == before:
        raise BatchUnchanged(batch)
    if batch.open and batch.tray != before.tray:
        namesakes = [tray for tray in state.open_under(batch.tray) if tray != before]
        if namesakes or not batch.tray:
            raise LabelNeeded()
    return event


def void_batch(state: State, command: VoidBatch) -> BatchVoided:
    return BatchVoided(_batch_meant(state, command.batch, command.by))


def _batch_meant(state: State, typed: str, by: str | None) -> Batch:
    """The batch of that number, or the one tray of that label. An open tray comes first."""
    labelled = []
    if by != "number":
        labelled = state.open_under(typed) or list(islice(state.finished_under(typed), 2))
    is_number = by != "tray" and typed.isdecimal() and 0 < int(typed) <= state.last_number
    if not is_number:
        if len(labelled) != 1:
            raise NoOneBatch(state.lot.name, typed, bool(labelled))
        return labelled[0]
    numbered = state.batch(int(typed))
    if any(batch != numbered for batch in labelled):
        raise NumberOrLabel(typed, numbered, labelled)
    if numbered is None:
        raise BatchIsVoid(state.lot.name, int(typed))
    return numbered
