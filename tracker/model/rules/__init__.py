"""The rules: `decide` gives the events that a command comes to, or raises an InputError.

Nothing here reads a database or changes the state that it is given.
"""

from tracker.model.commands import AmendBatch, ChangeLot, Command, LogCounts, OpenLot, VoidBatch
from tracker.model.events import Event
from tracker.model.rules import corrections, counting, lots
from tracker.model.state import State


def decide(state: State, command: Command) -> list[Event]:
    match command:
        case LogCounts():
            return counting.log_counts(state, command)
        case OpenLot():
            return [lots.open_lot(state, command)]
        case ChangeLot():
            return [lots.change_lot(state, command)]
        case AmendBatch():
            return [corrections.amend_batch(state, command)]
        case VoidBatch():
            return [corrections.void_batch(state, command)]
