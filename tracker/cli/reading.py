"""The commands that show what a ledger holds."""

from typing import TYPE_CHECKING, Any

from tracker.cli import options
from tracker.cli.options import command, ledger, lot_argument, option, printed_or_drawn, repeatable
from tracker.cli.viewing import (
    lot_asked_about,
    lot_or_prior,
    one_lot,
    patterns_argument,
    view_options,
)

if TYPE_CHECKING:
    from tracker.result import Result


@command("history lot-meridian", "history --counts 14/20,12/20 --prior flat --format csv")
@one_lot
@printed_or_drawn
def history(**view: Any) -> "Result":
    """Show the running posterior, batch by batch.

    The posterior is the Beta that the prior and the counts give, with every batch as one rate.
    """
    return lot_asked_about(**view).history()


@command("show lot-meridian --hdi", "show --prior mean=0.8,strength=20 --plot prior.png")
@one_lot
@option("--hdi", "Give the narrowest (highest-density) intervals, not equal-tailed ones.")
@printed_or_drawn
def show(hdi: bool, **view: Any) -> "Result":
    """Show the prior beside the posterior, or a prior alone."""
    return lot_or_prior(**view).show(hdi)


@command("lots", "lots 'Groundnut/*' --above 85% --format csv")
@patterns_argument
@view_options
@options.confidence_option
@printed_or_drawn
def lots(patterns: tuple[str, ...], **view: Any) -> "Result":
    """List every lot and its verdict, the neediest first.

    A PATTERN chooses lots by name, where * stands for any text.
    """
    return ledger().lots(*patterns, **view)


@command("events lot-meridian")
@lot_argument(required=False)
@options.as_of_option
@options.printed_in_a_format
def events(lot: str | None, as_of: str | None) -> "Result":
    """List what was recorded, when and by whom."""
    return ledger().events(lot, as_of=as_of)


@command(
    "replay lot-meridian",
    "replay lot-meridian --order adversarial --order flattering --plot paths.png",
)
@one_lot
@repeatable(
    "--order ORDER",
    "logged, reversed, date, adversarial (failures first), flattering (successes first), "
    "shuffle, or batch numbers such as 2,1,3. Repeatable.",
)
@repeatable(
    "--group GROUP",
    "What one step takes: batches, seeds, pooled (all at once), or a number of seeds. Repeatable.",
)
@option("--seed N", "Makes a shuffle repeatable.")
@printed_or_drawn
def replay(
    order: tuple[str, ...], group: tuple[str, ...], seed: int | None, **view: Any
) -> "Result":
    """Replay the same counts in other orders and groupings.

    You get one route for each pair of an --order and a --group. All end on the same posterior.
    With --plot FILE.html you get a page to play in class.
    """
    return lot_asked_about(**view).replay(order, group, seed)
