"""Why a write was not undone."""

from tracker.errors import InputError, quoted
from tracker.model.rules import undoing


def was_built_on(no: undoing.WasBuiltOn) -> InputError:
    return InputError(
        f"A later {no.later.command} by {quoted(no.later.author)} (event {no.later.last_event}) "
        f"depends on that {no.write.command}. Undo that one first, or use amend, void or set."
    )


def old_name_is_taken(no: undoing.OldNameIsTaken) -> InputError:
    return InputError(
        f"{quoted(no.name)} cannot be {quoted(no.old_name)} again: another lot has that name now. "
        "Rename that one first, with set."
    )


def would_reopen(no: undoing.WouldReopen) -> InputError:
    return InputError(
        f"That would reopen tray {quoted(no.label)}, and a later tray of that name is open. "
        "Finish that one first, or use amend."
    )
