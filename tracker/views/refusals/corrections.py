"""Why a batch was not amended or voided."""

from tracker.errors import Choice, InputError, call, option, quoted
from tracker.model.rules import corrections


def batch_unchanged(no: corrections.BatchUnchanged) -> InputError:
    return InputError(
        f"That changes nothing in batch {no.batch.number}. "
        f"Give a new count, or something else such as {option('on')} or {option('note')}."
    )


def label_needed(no: corrections.LabelNeeded) -> InputError:
    return InputError(f"An open tray needs a label of its own. Give another {option('tray')}.")


def number_or_label(no: corrections.NumberOrLabel) -> InputError:
    other = next(batch for batch in no.labelled if batch != no.numbered)
    choices = [Choice(f"you mean batch {no.typed}", {"by": "number"})] if no.numbered else []
    if len(no.labelled) == 1:
        choices.append(Choice(f"you mean tray {quoted(no.typed)}", {"by": "tray"}))
    return InputError(
        f"{no.typed} could be batch {no.typed} ({no.numbered.count if no.numbered else 'void'}) "
        f"or the tray of that label, which is batch {other.number} ({other.count}).",
        *choices,
    )


def batch_is_void(no: corrections.BatchIsVoid) -> InputError:
    return InputError(
        f"Batch {no.number} of {quoted(no.lot)} is void or was undone. "
        "Undo the void, or log the count again."
    )


def no_one_batch(no: corrections.NoOneBatch) -> InputError:
    return InputError(
        f"{quoted(no.lot)} has {'more than one' if no.has_several else 'no'} batch "
        f"{quoted(no.typed)}. See the numbers with:{call('history', no.lot)}"
    )
