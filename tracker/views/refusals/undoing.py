"""Why a write was not undone."""

from tracker.errors import InputError, quoted
from tracker.model.rules import undoing


def was_built_on(why: undoing.WasBuiltOn) -> InputError:
    return InputError(
        f"A later {why.later.command} by {quoted(why.later.author)} (event {why.later.last_event}) "
        f"depends on that {why.write.command}. Undo that one first, or use amend, void or set."
    )


def old_name_is_taken(why: undoing.OldNameIsTaken) -> InputError:
    return InputError(
        f"{quoted(why.name)} cannot be {quoted(why.old_name)} again: another lot has that name "
        "now. Rename that one first, with set."
    )


def would_reopen(why: undoing.WouldReopen) -> InputError:
    return InputError(
        f"That would reopen tray {quoted(why.label)}, and a later tray of that name is open. "
        "Finish that one first, or use amend."
    )
