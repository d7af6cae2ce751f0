"""Why a question about a lot has no answer."""

import math

from tracker.analysis import unanswerable
from tracker.errors import InputError, call, option
from tracker.model import limits


def no_target(why: unanswerable.NoTarget) -> InputError:
    return InputError(
        f"A verdict needs a target. Add {option('above', '80%')} or {option('below', '10%')}"
        + (f", or store one:{call('set', why.lot, above='80%')}" if why.lot else ".")
    )


def past_the_limit(why: unanswerable.PastTheLimit) -> InputError:
    return InputError(
        f"That is out of reach of even {limits.FORECAST_TRIALS:,} {why.unit}, the limit of a "
        f"forecast. Lower {option('want')} or {option('confidence')}."
    )


def no_batches(why: unanswerable.NoBatches) -> InputError:
    return InputError("There are no batches to replay. Log some, as in 14/20 12/20.")


def too_many_steps(why: unanswerable.TooManySteps) -> InputError:
    return InputError(
        f"That route is past the limit of {limits.REPLAY_STEPS:,} steps in a replay. "
        f"Try {option('group', 'batches')} or "
        f"{option('group', math.ceil(why.trials / limits.REPLAY_STEPS))}."
    )


def not_every_batch(why: unanswerable.NotEveryBatch) -> InputError:
    example = ",".join(map(str, why.numbers[:12])) + ",..." * (len(why.numbers) > 12)
    return InputError(f"An order names every batch exactly once. Rearrange {example}.")


def no_days(why: unanswerable.NoDays) -> InputError:
    return InputError(
        "Speed needs each tray counted two or more times, on known days from sowing, and no count "
        f"here has such a day. Import a sheet with {option('day')}, with headings such as D7, or "
        f"with dates and {option('sown_on')}. Or give each tray its date of sowing:"
        + call("amend", why.lot, why.batch, sown_on="DATE")
    )


def too_few_replicates(why: unanswerable.TooFewReplicates) -> InputError:
    return InputError(
        "A tolerance is for a test of two or more replicates, and the newest test has "
        f"{why.replicates}. Log each replicate as a count of its own, on one date."
    )
