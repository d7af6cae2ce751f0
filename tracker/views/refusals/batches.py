"""A batch or a look that cannot be right."""

from tracker.errors import InputError, quoted
from tracker.model import batches, limits


def cannot_follow(why: batches.CannotFollow) -> InputError:
    tray = f"Tray {quoted(why.tray)}" if why.tray else "The tray"
    earlier, now = why.earlier, why.now
    if now.trials != earlier.trials:
        return InputError(f"{tray} stood at {earlier}, and {now} changes the number sown.")
    if now.successes < earlier.successes:
        return InputError(f"{tray} stood at {earlier}, and a count cannot fall to {now}.")
    when = earlier.date if now.date < earlier.date else f"day {earlier.day:g}"
    return InputError(f"{tray} was counted on {when}, and the next look cannot come before that.")


def too_many_outcomes(why: batches.TooManyOutcomes) -> InputError:
    left = why.count.trials - why.count.successes
    return InputError(
        f"{why.count} leaves {left:,} that did not germinate, but the outcomes ({why.rest}) add up "
        f"to {sum(why.rest):,}. Correct the count or the outcomes."
    )


def counted_before_sowing(why: batches.CountedBeforeSowing) -> InputError:
    return InputError(
        f"The count on {why.date} comes before the sowing on {why.sown_on}. "
        "Correct one of the dates."
    )


def looks_out_of_order(why: batches.LooksOutOfOrder) -> InputError:
    return InputError(
        f"Batch {why.batch} was counted on {why.earlier_look}, and no later look can come before "
        "that. If that date is wrong, void the batch and log it again."
    )


def lot_is_full(why: batches.LotIsFull) -> InputError:
    return InputError(
        f"That is past the limit of {limits.LOT_TRIALS:,} trials in a lot. Start another lot."
    )
