"""The commands that only read."""

from typing import TYPE_CHECKING, Any

import click

from tracker.cli import options
from tracker.cli.options import command, flag, ledger, lot_argument, one_lot, option, output_options
from tracker.cli.output import print_result, say
from tracker.errors import InputError

if TYPE_CHECKING:
    from tracker.lot import Lot


def _lot(lot: str | None, counts: tuple[str, ...], as_of: str | None, **view: Any) -> "Lot":
    if (lot is None) == (not counts):
        raise InputError("Name a lot, or give counts in its place: --counts 14/20,12/20")
    if lot is not None:
        return ledger().lot(lot, as_of=as_of, **view)
    if as_of:
        raise InputError("--as-of looks back in a ledger, and --counts has none. Name a lot.")
    from tracker.lot import Lot

    return Lot.from_counts(",".join(counts), **view)


@command("history lot-meridian", "history --counts 14/20,12/20 --prior flat --format csv")
@one_lot
@output_options
def history(format: str, plot: str | None, **view: Any) -> None:
    """The running posterior, batch by batch."""
    print_result(_lot(**view).history(), format, plot)


@command("show lot-meridian --hdi", "show --prior mean=0.8,strength=20 --plot prior.png")
@one_lot
@flag("--hdi", "Highest-density intervals in place of equal-tailed ones.")
@output_options
def show(hdi: bool, format: str, plot: str | None, **view: Any) -> None:
    """The prior beside the posterior, or a prior alone."""
    if view["lot"] is None and view["prior"] and not view["counts"]:
        view["counts"] = ("",)
    print_result(_lot(**view).show(hdi), format, plot)


@command("lots", "lots --above 85% --format csv")
@options.window_options
@options.confidence_option
@output_options
def lots(format: str, plot: str | None, **view: Any) -> None:
    """Every lot and its verdict, the doubtful ones first."""
    print_result(ledger().lots(**view), format, plot)


@command("events lot-meridian")
@lot_argument(required=False)
@options.as_of_option
@options.format_option
@options.db_option
def events(lot: str | None, as_of: str | None, format: str) -> None:
    """The raw ledger: what was recorded, when and by whom."""
    print_result(ledger().events(lot, as_of=as_of), format)


@command(
    "replay lot-meridian",
    "replay lot-meridian --order adversarial --order flattering --plot paths.png",
)
@one_lot
@option(
    "--order",
    "ORDER",
    "logged, reversed, date, adversarial, flattering, shuffle, or 2,1,3. Repeatable.",
    multiple=True,
)
@option(
    "--group",
    "GROUP",
    "batches, seeds, pooled, or a number of trials a step. Repeatable.",
    multiple=True,
)
@option("--seed", "N", "Makes a shuffle repeatable.", type=int)
@output_options
def replay(
    order: tuple[str, ...],
    group: tuple[str, ...],
    seed: int | None,
    format: str,
    plot: str | None,
    **view: Any,
) -> None:
    """The same counts in other orders and groupings."""
    print_result(_lot(**view).replay(order, group, seed), format, plot)


@command(
    "sensitivity lot-meridian --skeptic 0.2",
    "sensitivity --counts 1/12 --prior flat --rival bench:2,20 --below 0.1",
)
@one_lot
@options.rival_option
@option("--skeptic", "RATE", "The mean of the tipping point's prior. Default: the target's rate.")
@options.confidence_option
@output_options
def sensitivity(
    skeptic: str | None, confidence: str, format: str, plot: str | None, **view: Any
) -> None:
    """How much of the conclusion belongs to the prior."""
    print_result(_lot(**view).sensitivity(skeptic, confidence), format, plot)


@command("decide lot-meridian --above 60% --more 100")
@one_lot
@options.rival_option
@options.confidence_option
@option(
    "--more", "N", "The chances that N more trials settle it. Repeatable.", type=int, multiple=True
)
@output_options
def decide(
    confidence: str, more: tuple[int, ...], format: str, plot: str | None, **view: Any
) -> None:
    """Accept, reject, or test more.

    A verdict is a statement of belief, not an error rate or a legal seed test.
    """
    print_result(_lot(**view).decide(confidence, more), format, plot)


@command("predict lot-meridian --next 300", "predict lot-meridian --want 50")
@one_lot
@option("--next", "N", "Forecast the count among N new trials.", type=int)
@option("--want", "K", "Find the fewest seeds to sow for K plants.", type=int)
@options.confidence_option
@output_options
def predict(
    next: int | None, want: int | None, confidence: str, format: str, plot: str | None, **view: Any
) -> None:
    """Forecast new trials, or find how many to sow."""
    if next is not None and want is None:
        print_result(_lot(**view).predict(next), format, plot)
    elif want is not None and next is None:
        print_result(_lot(**view).sow(want, confidence), format, plot)
    else:
        raise InputError(
            "Ask one question: --next 300 for a forecast, or --want 50 for how many to sow."
        )


@command("compare lot-meridian campus-poll", "compare --counts 26/40 --counts 260/400")
@lot_argument("lots", nargs=-1)
@option(
    "--counts", "14/20,12/20", "Counts in place of a lot. They come after any LOT.", multiple=True
)
@options.window_options
@output_options
def compare(
    lots: tuple[str, ...], counts: tuple[str, ...], format: str, plot: str | None, **view: Any
) -> None:
    """The probability that the first lot has the higher rate."""
    if len(lots) + len(counts) != 2:
        raise InputError("Name two lots, or give --counts for each: --counts 26/40 --counts 31/40")
    plain = view | {"as_of": None} if lots else view
    first, second = [_lot(name, (), **view) for name in lots] + [
        _lot(None, (each,), **plain) for each in counts
    ]
    print_result(first.compare(second), format, plot)


@command("report lot-meridian -o meridian.html")
@one_lot
@options.rival_option
@options.confidence_option
@option("-o --output", "FILE.html", "Where to write the page.", required=True)
@option("--plot", "FILE", "Also save the history's picture: .png, .svg, .pdf or .html.")
@options.db_option
def report(
    output: str,
    plot: str | None,
    confidence: str,
    lot: str | None,
    counts: tuple[str, ...],
    **view: Any,
) -> None:
    """One lot's whole case, on a page that prints well."""
    if lot is None or counts:
        made = _lot(lot, counts, **view).report(confidence)
    else:
        made = ledger().report(lot, confidence=confidence, **view)
    if plot:
        made.history.plot(plot)
    made.plot(output)
    say(f"Wrote {click.format_filename(output)}")
