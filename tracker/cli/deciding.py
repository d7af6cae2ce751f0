"""The commands that answer a question: a verdict, a forecast, a comparison."""

from typing import TYPE_CHECKING, Any

import click

from tracker.cli import options
from tracker.cli.options import command, ledger, lot_argument, option, printed_or_drawn, repeatable
from tracker.cli.output import say, warn
from tracker.cli.viewing import (
    batch_options,
    level_option,
    lot_asked_about,
    lot_or_counts,
    lot_or_prior,
    one_lot,
    patterns_argument,
    view_options,
    window_options,
)
from tracker.errors import InputError

if TYPE_CHECKING:
    from tracker.result import Result


@command(
    "sensitivity lot-meridian --skeptic 0.2",
    "sensitivity --counts 1/12 --prior flat --rival bench:2,20 --below 0.1",
)
@one_lot
@options.rival_option
@option("--skeptic RATE", "The rate that a skeptic expects. Default: the target's rate.")
@options.confidence_option
@printed_or_drawn
def sensitivity(skeptic: str | None, confidence: str, **view: Any) -> "Result":
    """Show how much of the conclusion comes from the prior.

    It gives the posterior under each rival prior, and the tipping point: how strongly a skeptic
    would have to believe to remain unconvinced.
    """
    return lot_or_prior(**view).sensitivity(skeptic, confidence)


@command("decide lot-meridian --above 60% --more 100")
@one_lot
@options.rival_option
@options.confidence_option
@repeatable("--more N", "Give the chance that N more seeds would settle it. Repeatable.")
@option("--costs 400,100", "The cost of accepting wrongly, and of rejecting wrongly.")
@printed_or_drawn
def decide(confidence: str, more: tuple[int, ...], costs: str | None, **view: Any) -> "Result":
    """Say whether a lot meets its target.

    The verdict is accept or reject once that is as probable as --confidence, and until then
    undecided. It is retest if an accepted lot has aged, or a lab test is out of tolerance.

    A verdict is a statement of belief, not an error rate or a legal seed test.
    """
    return lot_asked_about(**view).decide(confidence, more, costs)


@command("predict lot-meridian --next 300", "predict lot-meridian --want 50")
@one_lot
@option("--next N", "Forecast how many of N new seeds will germinate.")
@option("--want K", "Find the fewest seeds to sow for K plants.")
@option("--confidence RATE", "With --want, how sure to be of getting them. Default: 0.95.")
@printed_or_drawn
def predict(next: int | None, want: int | None, confidence: str | None, **view: Any) -> "Result":
    """Find how many seeds to sow, or forecast a new tray."""
    if want is not None and next is None:
        return lot_or_prior(**view).sow(want, confidence or 0.95)
    if want is not None or next is None:
        raise InputError(
            "Ask one question: --next 300 for a forecast, or --want 50 for how many to sow."
        )
    if confidence is not None:
        raise InputError("--confidence is for --want. Set a forecast's interval with --level.")
    return lot_or_prior(**view).predict(next)


@command(
    "compare lot-meridian campus-poll",
    "compare warm cold soaked --against control",
    "compare 'Groundnut/*'",
    "compare --counts 26/40 --counts 260/400",
)
@lot_argument("lots", nargs=-1)
@repeatable("--counts 14/20,12/20", "Counts in place of a lot. They come after any LOT.")
@option("--against LOT", "Compare each lot with this one, and not with every other.")
@view_options
@printed_or_drawn
def compare(
    lots: tuple[str, ...], counts: tuple[str, ...], against: str | None, **view: Any
) -> "Result":
    """Compare lots: which is best, and by how much.

    A pattern stands for the lots that it matches, where * is any text.
    """
    if not lots and len(counts) + (against is not None) < 2:
        raise InputError("Name two lots, or give --counts for each: --counts 26/40 --counts 31/40")
    as_of = None if lots or against else view["as_of"]  # which plain counts alone refuse
    plain = [lot_asked_about(None, (each,), as_of) for each in counts]
    return ledger().compare(*lots, *plain, against=against, **view)


@command("due", "due 'Groundnut/*' --by 2030-12-31 --format csv")
@patterns_argument
@option("--by DATE", "List what is due by this day. Default: a year from today.")
@view_options
@options.confidence_option
@printed_or_drawn
def due(patterns: tuple[str, ...], **view: Any) -> "Result":
    """List the lots to retest or regrow, the most urgent first.

    A lot is due on the first day on which it is not accepted, and ten years after its newest test
    at the latest. A lot with no target is held to 85% of its first test's rate. A PATTERN chooses
    lots by name, where * stands for any text.
    """
    return ledger().due(*patterns, **view)


@command("trend onion --plot onion.png")
@lot_argument()
@view_options
@options.confidence_option
@printed_or_drawn
def trend(lot: str, confidence: str, **view: Any) -> "Result":
    """Show how a lot's rate has changed, and the years ahead."""
    return ledger().lot(lot, **view).trend(confidence)


@command("tolerance rye --label 92%", "tolerance --counts 82/100,90/100,93/100,96/100")
@lot_or_counts
@option("--label RATE", "Also check the result against the rate claimed on a label.")
@repeatable("--credit OUTCOME", "Count this outcome as a success. Repeatable.")
@repeatable("--exclude OUTCOME", "Leave this outcome out of the total. Repeatable.")
@option("--unit NAME", "What is counted, if it is not seeds, as in valves.")
@option("--storage KIND", "How the seed is kept. It makes no difference to a tolerance.")
@window_options
@options.printed_in_a_format
def tolerance(label: str | None, **view: Any) -> "Result":
    """Check a lab test against the legal tolerances.

    It checks that the replicates of the newest test, which are the batches of one date, agree as
    closely as the US Federal Seed Act requires.
    """
    if view["storage"]:
        warn("--storage makes no difference here: a tolerance is about the day of the test.")
    return lot_asked_about(**view).tolerance(label)


@command("speed 'fir/*' --plot curves.pdf", "speed chilled control --per tray --format csv")
@patterns_argument
@option(
    "--per lot|tray|day",
    "Give a row for each lot, tray, or day of the curves. Default: lot.",
    default="lot",
)
@level_option
@batch_options
@options.as_of_option
@printed_or_drawn
def speed(patterns: tuple[str, ...], **view: Any) -> "Result":
    """Show how fast the seeds germinated.

    It gives the mean time and t50, the day by which half of the seeds that germinated had done so.
    It needs trays that were counted more than once, and the days from sowing.
    """
    return ledger().speed(*patterns, **view)


@command("report lot-meridian -o meridian.html")
@one_lot
@options.rival_option
@options.confidence_option
@option("-o --output FILE.html", "Where to write the page.", required=True)
@option("--plot FILE", "Also save the history's picture: .png, .svg, .pdf or .html.")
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
        made = lot_asked_about(lot, counts, **view).report(confidence)
    else:
        made = ledger().report(lot, confidence=confidence, **view)
    if plot:
        made.history.plot(plot)
    made.plot(output)
    say(f"Wrote {click.format_filename(output)}")
