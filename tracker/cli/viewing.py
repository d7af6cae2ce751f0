"""Which lot a reading command is about, and through what window."""

from typing import TYPE_CHECKING, Any

from tracker.cli import options
from tracker.cli.options import ledger, lot_argument, option, repeatable, together
from tracker.errors import InputError

if TYPE_CHECKING:
    from tracker.lot import Lot

level_option = option("--level RATE", "The probability that an interval covers. Default: 0.95.")
batch_options = together(
    option("--since DATE", "Use only batches counted on or after this date."),
    option("--last N", "Use only the last N batches, by date counted."),
)
window_options = together(
    batch_options,
    option(
        "--on DATE", "Answer for this day, past or future, from the tests up to it. Default: today."
    ),
    options.as_of_option,
)
view_options = together(
    options.terms_options,
    level_option,
    option("--pooled", "Take every batch as one rate, however old or unlike."),
    window_options,
)
lot_or_counts = together(
    lot_argument(required=False),
    repeatable("--counts 14/20,12/20", "Use these counts in place of a LOT in the ledger."),
)
one_lot = together(lot_or_counts, view_options)
patterns_argument = lot_argument("patterns", nargs=-1, metavar="[PATTERN]...")


def lot_asked_about(
    lot: str | None, counts: tuple[str, ...], as_of: str | None, **view: Any
) -> "Lot":
    if (lot is None) == (not counts):
        raise InputError("Name a lot, or give counts in its place: --counts 14/20,12/20")
    if lot is not None:
        return ledger().lot(lot, as_of=as_of, **view)
    if as_of:
        raise InputError("--as-of looks back in a ledger, and --counts has none. Name a lot.")
    from tracker.lot import Lot

    return Lot.from_counts(",".join(counts), **view)


def lot_or_prior(lot: str | None, counts: tuple[str, ...], **view: Any) -> "Lot":
    has_priors = view["prior"] or view.get("rivals")
    return lot_asked_about(
        lot, ("",) if has_priors and lot is None and not counts else counts, **view
    )
