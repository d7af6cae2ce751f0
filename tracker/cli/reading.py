"""The commands that only read."""

from typing import TYPE_CHECKING, Any

import click

from tracker.cli import options
from tracker.cli.options import (
    command,
    flag,
    ledger,
    lot_argument,
    option,
    output_options,
    together,
)
from tracker.cli.output import print_result, say, warn
from tracker.errors import InputError

if TYPE_CHECKING:
    from tracker.lot import Lot

window_options = together(
    option("--since", "DATE", "Use only batches counted on or after this date."),
    option("--last", "N", "Use only the last N batches, by date counted.", type=int),
    option(
        "--on",
        "DATE",
        "Answer for this day, past or future, from the tests up to it. Default: today.",
    ),
    options.as_of_option,
)
view_options = together(
    options.terms_options,
    option("--level", "RATE", "The probability that an interval covers. Default: 0.95."),
    flag("--pooled", "Take every batch as one rate, however old or unlike."),
    window_options,
)
lot_or_counts = together(
    lot_argument(required=False),
    option(
        "--counts",
        "14/20,12/20",
        "Use these counts in place of a LOT in the ledger.",
        multiple=True,
    ),
)
one_lot = together(lot_or_counts, view_options)
patterns_argument = lot_argument("patterns", nargs=-1, metavar="[PATTERN]...")


def _lot(lot: str | None, counts: tuple[str, ...], as_of: str | None, **view: Any) -> "Lot":
    if (lot is None) == (not counts):
        raise InputError("Name a lot, or give counts in its place: --counts 14/20,12/20")
    if lot is not None:
        return ledger().lot(lot, as_of=as_of, **view)
    if as_of:
        raise InputError("--as-of looks back in a ledger, and --counts has none. Name a lot.")
    from tracker.lot import Lot

    return Lot.from_counts(",".join(counts), **view)


def _lot_or_prior(lot: str | None, counts: tuple[str, ...], **view: Any) -> "Lot":
    has_priors = view["prior"] or view.get("rivals")
    return _lot(lot, ("",) if has_priors and lot is None and not counts else counts, **view)


@command("history lot-meridian", "history --counts 14/20,12/20 --prior flat --format csv")
@one_lot
@output_options
def history(format: str, plot: str | None, **view: Any) -> None:
    """Show the running posterior, batch by batch.

    The posterior is the Beta that the prior and the counts give, with every batch as one rate.
    """
    print_result(_lot(**view).history(), format, plot)


@command("show lot-meridian --hdi", "show --prior mean=0.8,strength=20 --plot prior.png")
@one_lot
@flag("--hdi", "Give the narrowest (highest-density) intervals, not equal-tailed ones.")
@output_options
def show(hdi: bool, format: str, plot: str | None, **view: Any) -> None:
    """Show the prior beside the posterior, or a prior alone."""
    print_result(_lot_or_prior(**view).show(hdi), format, plot)


@command("lots", "lots 'Groundnut/*' --above 85% --format csv")
@patterns_argument
@view_options
@options.confidence_option
@output_options
def lots(patterns: tuple[str, ...], format: str, plot: str | None, **view: Any) -> None:
    """List every lot and its verdict, the neediest first.

    A PATTERN chooses lots by name, where * stands for any text.
    """
    print_result(ledger().lots(*patterns, **view), format, plot)


@command("due", "due 'Groundnut/*' --by 2030-12-31 --format csv")
@patterns_argument
@option("--by", "DATE", "List what is due by this day. Default: a year from today.")
@view_options
@options.confidence_option
@output_options
def due(patterns: tuple[str, ...], format: str, plot: str | None, **view: Any) -> None:
    """List the lots to retest or regrow, the most urgent first.

    A lot is due on the first day on which it is not accepted, and ten years after its newest test
    at the latest. A lot with no target is held to 85% of its first test's rate. A PATTERN chooses
    lots by name, where * stands for any text.
    """
    print_result(ledger().due(*patterns, **view), format, plot)


@command("trend onion --plot onion.png")
@lot_argument()
@view_options
@options.confidence_option
@output_options
def trend(lot: str, confidence: str, format: str, plot: str | None, **view: Any) -> None:
    """Show how a lot's rate has changed, and the years ahead."""
    print_result(ledger().lot(lot, **view).trend(confidence), format, plot)


@command("tolerance rye --label 92%", "tolerance --counts 82/100,90/100,93/100,96/100")
@lot_or_counts
@option("--label", "RATE", "Also check the result against the rate claimed on a label.")
@option("--credit", "OUTCOME", "Count this outcome as a success. Repeatable.", multiple=True)
@option("--exclude", "OUTCOME", "Leave this outcome out of the total. Repeatable.", multiple=True)
@option("--unit", "NAME", "What is counted, if it is not seeds, as in valves.")
@option("--storage", "KIND", "How the seed is kept. It makes no difference to a tolerance.")
@window_options
@options.format_option
@options.db_option
def tolerance(label: str | None, format: str, **view: Any) -> None:
    """Check a lab test against the legal tolerances.

    It checks that the replicates of the newest test, which are the batches of one date, agree as
    closely as the US Federal Seed Act requires.
    """
    print_result(_lot(**view).tolerance(label), format)
    if view["storage"]:
        warn("--storage makes no difference here: a tolerance is about the day of the test.")


@command("speed 'fir/*' --plot curves.pdf", "speed chilled control --per tray --format csv")
@patterns_argument
@option(
    "--per",
    "lot|tray|day",
    "Give a row for each lot, tray, or day of the curves. Default: lot.",
    default="lot",
)
@option("--level", "RATE", "The probability that an interval covers. Default: 0.95.")
@option("--since", "DATE", "Use only batches counted on or after this date.")
@option("--last", "N", "Use only the last N batches, by date counted.", type=int)
@options.as_of_option
@output_options
def speed(patterns: tuple[str, ...], format: str, plot: str | None, **view: Any) -> None:
    """Show how fast the seeds germinated.

    It gives the mean time and t50, the day by which half of the seeds that germinated had done so.
    It needs trays that were counted more than once, and the days from sowing.
    """
    print_result(ledger().speed(*patterns, **view), format, plot)


@command("events lot-meridian")
@lot_argument(required=False)
@options.as_of_option
@options.format_option
@options.db_option
def events(lot: str | None, as_of: str | None, format: str) -> None:
    """List what was recorded, when and by whom."""
    print_result(ledger().events(lot, as_of=as_of), format)


@command(
    "replay lot-meridian",
    "replay lot-meridian --order adversarial --order flattering --plot paths.png",
)
@one_lot
@option(
    "--order",
    "ORDER",
    "logged, reversed, date, adversarial (failures first), flattering (successes first), "
    "shuffle, or batch numbers such as 2,1,3. Repeatable.",
    multiple=True,
)
@option(
    "--group",
    "GROUP",
    "What one step takes: batches, seeds, pooled (all at once), or a number of seeds. Repeatable.",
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
    """Replay the same counts in other orders and groupings.

    You get one route for each pair of an --order and a --group. All end on the same posterior.
    With --plot FILE.html you get a page to play in class.
    """
    print_result(_lot(**view).replay(order, group, seed), format, plot)


@command(
    "sensitivity lot-meridian --skeptic 0.2",
    "sensitivity --counts 1/12 --prior flat --rival bench:2,20 --below 0.1",
)
@one_lot
@options.rival_option
@option("--skeptic", "RATE", "The rate that a skeptic expects. Default: the target's rate.")
@options.confidence_option
@output_options
def sensitivity(
    skeptic: str | None, confidence: str, format: str, plot: str | None, **view: Any
) -> None:
    """Show how much of the conclusion comes from the prior.

    It gives the posterior under each rival prior, and the tipping point: how strongly a skeptic
    would have to believe to remain unconvinced.
    """
    print_result(_lot_or_prior(**view).sensitivity(skeptic, confidence), format, plot)


@command("decide lot-meridian --above 60% --more 100")
@one_lot
@options.rival_option
@options.confidence_option
@option(
    "--more",
    "N",
    "Give the chance that N more seeds would settle it. Repeatable.",
    type=int,
    multiple=True,
)
@option("--costs", "400,100", "The cost of accepting wrongly, and of rejecting wrongly.")
@output_options
def decide(
    confidence: str,
    more: tuple[int, ...],
    costs: str | None,
    format: str,
    plot: str | None,
    **view: Any,
) -> None:
    """Say whether a lot meets its target.

    The verdict is accept or reject once that is as probable as --confidence, and until then
    undecided. It is retest if an accepted lot has aged, or a lab test is out of tolerance.

    A verdict is a statement of belief, not an error rate or a legal seed test.
    """
    print_result(_lot(**view).decide(confidence, more, costs), format, plot)


@command("predict lot-meridian --next 300", "predict lot-meridian --want 50")
@one_lot
@option("--next", "N", "Forecast how many of N new seeds will germinate.", type=int)
@option("--want", "K", "Find the fewest seeds to sow for K plants.", type=int)
@option("--confidence", "RATE", "With --want, how sure to be of getting them. Default: 0.95.")
@output_options
def predict(
    next: int | None,
    want: int | None,
    confidence: str | None,
    format: str,
    plot: str | None,
    **view: Any,
) -> None:
    """Find how many seeds to sow, or forecast a new tray."""
    if next is not None and want is None:
        if confidence is not None:
            raise InputError("--confidence is for --want. Set a forecast's interval with --level.")
        print_result(_lot_or_prior(**view).predict(next), format, plot)
    elif want is not None and next is None:
        print_result(_lot_or_prior(**view).sow(want, confidence or 0.95), format, plot)
    else:
        raise InputError(
            "Ask one question: --next 300 for a forecast, or --want 50 for how many to sow."
        )


@command(
    "compare lot-meridian campus-poll",
    "compare warm cold soaked --against control",
    "compare 'Groundnut/*'",
    "compare --counts 26/40 --counts 260/400",
)
@lot_argument("lots", nargs=-1)
@option(
    "--counts", "14/20,12/20", "Counts in place of a lot. They come after any LOT.", multiple=True
)
@option("--against", "LOT", "Compare each lot with this one, and not with every other.")
@view_options
@output_options
def compare(
    lots: tuple[str, ...],
    counts: tuple[str, ...],
    against: str | None,
    format: str,
    plot: str | None,
    **view: Any,
) -> None:
    """Compare lots: which is best, and by how much.

    A pattern stands for the lots that it matches, where * is any text.
    """
    from tracker.lot import compared

    found = ledger()._to_compare(lots, **view) if lots else []
    if len(found) + len(counts) + (against is not None) < 2:
        raise InputError(
            "Name two lots, or a pattern that matches two or more, or give --counts for each: "
            "--counts 26/40 --counts 31/40"
        )
    plain = view | {"as_of": None} if lots or against else view
    found += [_lot(None, (each,), **plain) for each in counts]
    control = None if against is None else _lot(against, (), **view)
    print_result(compared(found, control), format, plot)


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
    """Write a page about one lot, to print or hand over."""
    if lot is None or counts:
        made = _lot(lot, counts, **view).report(confidence)
    else:
        made = ledger().report(lot, confidence=confidence, **view)
    if plot:
        made.history.plot(plot)
    made.plot(output)
    say(f"Wrote {click.format_filename(output)}")
