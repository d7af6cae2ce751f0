"""The rules: `decide` gives the event that a command comes to, or raises a `Refusal`.

No rule reads a database, or changes the state that it is given.
"""

from tracker.model import commands
from tracker.model.events import BatchEvent, Change, Event
from tracker.model.rules import corrections, counting, lots
from tracker.model.state import State


def decide(state: State, command: commands.Command) -> Event | None:
    match command:
        case commands.LogCount():
            return counting.log_count(state, command)
        case commands.OpenLot():
            return lots.open_lot(state, command)
        case commands.OpenLotIfNew():
            return lots.open_lot_if_new(state, command)
        case commands.ChangeLot():
            return lots.change_lot(state, command)
        case commands.AmendBatch():
            return corrections.amend_batch(state, command)
        case commands.VoidBatch():
            return corrections.void_batch(state, command)


def carry_out(state: State, command: commands.Command) -> list[Change]:
    """Decides, and moves the state on."""
    if (event := decide(state, command)) is None:
        return []
    before = state.batch(event.batch.number) if isinstance(event, BatchEvent) else state.settings
    state.apply(event)
    return [Change(event, state.lot.name, before)]
