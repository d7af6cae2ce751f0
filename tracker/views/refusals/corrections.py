"""Why a batch was not amended or voided."""

from tracker.errors import Choice, InputError, call, option, quoted
from tracker.model.rules import corrections


def batch_unchanged(why: corrections.BatchUnchanged) -> InputError:
    return InputError(
        f"That changes nothing in batch {why.batch.number}. "
        f"Give a new count, or something else such as {option('on')} or {option('note')}."
    )


def label_needed(why: corrections.LabelNeeded) -> InputError:
    return InputError(f"An open tray needs a label of its own. Give another {option('tray')}.")


def number_or_label(why: corrections.NumberOrLabel) -> InputError:
    other = next(batch for batch in why.labelled if batch != why.numbered)
    choices = [Choice(f"you mean batch {why.typed}", {"by": "number"})] if why.numbered else []
    if len(why.labelled) == 1:
        choices.append(Choice(f"you mean tray {quoted(why.typed)}", {"by": "tray"}))
    count = why.numbered.count if why.numbered else "void"
    return InputError(
        f"{why.typed} could be batch {why.typed} ({count}) or the tray of that label, "
        f"which is batch {other.number} ({other.count}).",
        *choices,
    )


def batch_is_void(why: corrections.BatchIsVoid) -> InputError:
    return InputError(
        f"Batch {why.number} of {quoted(why.lot)} is void or was undone. "
        "Undo the void, or log the count again."
    )


def no_one_batch(why: corrections.NoOneBatch) -> InputError:
    return InputError(
        f"{quoted(why.lot)} has {'more than one' if why.has_several else 'no'} batch "
        f"{quoted(why.typed)}. See the numbers with:{call('history', why.lot)}"
    )
