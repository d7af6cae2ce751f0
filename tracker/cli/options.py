"""Options that several commands share. Their values stay text: the API parses them."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from tracker.cli.output import print_result, warn
from tracker.cli.questions import InteractiveCommand
from tracker.errors import LedgerError, TrackerError

if TYPE_CHECKING:
    from tracker.ledger import Ledger
    from tracker.result import Result

Decorator = Callable[[Any], Any]
PRIOR_HELP = (
    "What you believed before counting. Give a Beta's two shapes (2,2), a name (flat, jeffreys, "
    "mild, optimistic, skeptical), a mean and its weight in seeds (mean=0.8,strength=20), "
    "or a 95% interval (low=0.6,high=0.9)."
)


def example(*commands: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  tracker {each}" for each in commands)


def command(*examples: str, name: str | None = None) -> Callable[[Any], click.Command]:
    return click.command(name, InteractiveCommand, epilog=example(*examples))


def _printing(answer: Callable[..., "Result | None"]) -> Callable[..., None]:
    """Prints what a command's function returns."""

    @wraps(answer)
    def run(format: str = "table", plot: str | None = None, **given: Any) -> None:
        if (result := answer(**given)) is not None:
            print_result(result, format, plot)

    return run


def together(*decorators: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def option(usage: str, help: str, **settings: Any) -> Decorator:
    """As in "--hdi" or "--on DATE". A value that is called N, K or DAYS is a whole number."""
    *names, value = usage.split()
    if not names:
        return click.option(value, is_flag=True, help=help)
    kind = int if value in ("N", "K", "DAYS") else str
    return click.option(*names, metavar=value, type=kind, help=help, **settings)


def repeatable(usage: str, help: str) -> Decorator:
    return option(usage, help, multiple=True)


def _remember_db(ctx: click.Context, param: click.Parameter, value: str | None) -> None:
    if value is not None:
        ctx.meta["tracker.db"] = value


def ledger(ctx: click.Context | None = None) -> "Ledger":
    from tracker.ledger import Ledger

    location = (ctx or click.get_current_context()).meta.get("tracker.db")
    if location == ":memory:":
        raise LedgerError("A ledger in memory would be lost when this command ends. Name a file.")
    return Ledger(location, notify=warn)


def _lot_names(ctx: click.Context, param: click.Parameter, begun: str) -> list[str]:
    with suppress(TrackerError):
        names = ledger(ctx).names()
        return [
            name
            for name in names
            if name.casefold().startswith(begun.casefold()) and name.isprintable()
        ]
    return []


def lot_argument(name: str = "lot", **settings: Any) -> Decorator:
    return click.argument(name, shell_complete=_lot_names, **settings)


db_option = option(
    "--db PATH_OR_URL",
    "The ledger to use. Default: TRACKER_DB, or else a file in your data folder.",
    expose_value=False,
    is_eager=True,
    callback=_remember_db,
)
format_option = click.option(
    "--format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    help="Default: table.",
)
terms_options = together(
    option("--prior PRIOR", PRIOR_HELP),
    option("--above RATE", "The target: a good lot's rate is above this (0.8 or 80%)."),
    option("--below RATE", "The target: a good lot's rate is below this."),
    option(
        "--storage KIND",
        "How the seed is kept, which says how fast it may age: room, cool, frozen or unknown. "
        "Give none for what does not age.",
    ),
    option("--unit NAME", "What is counted, if it is not seeds, as in valves."),
    repeatable(
        "--credit OUTCOME",
        "Count seeds with this outcome, such as hard, as germinated. Repeatable; none clears it.",
    ),
    repeatable(
        "--exclude OUTCOME",
        "Leave seeds with this outcome, such as empty, out of the number sown. "
        "Repeatable; none clears it.",
    ),
)
rival_option = repeatable(
    "--rival rivals PRIOR",
    "A prior that someone else might hold, to see whether the verdict would change. Repeatable. "
    "The default is standard: flat, mild, optimistic and skeptical, or with --below, "
    "flat, jeffreys and mild.",
)
as_of_option = option(
    "--as-of EVENT_OR_TIME", "Read the ledger as it stood at this event number, date or time."
)
confidence_option = option(
    "--confidence RATE", "How probable a verdict must be. Default: 0.95.", default="0.95"
)
keep_case_option = option("--keep-case", "Keep apart names that differ only in letter case.")
why_option = option("--why TEXT", "The reason, kept with the correction.")
printed = together(db_option, _printing)
printed_in_a_format = together(format_option, printed)
printed_or_drawn = together(
    option("--plot FILE", "Also draw a picture: .png, .svg, .pdf or .html."), printed_in_a_format
)
rest_option = repeatable(
    "--rest OUTCOME=N,...",
    "What became of the other seeds: abnormal, hard, dormant, dead or empty.",
)
by_option = option(
    "--by number|tray",
    "Whether BATCH is a batch's number or a tray's label, if it could be either.",
)
entry_options = together(
    option("--tray NAME", "The tray's label, so that the same seeds can be counted again."),
    option("--open", "More may yet come up, so keep this tray out of the answers for now."),
    option("--again", "These are new seeds, though they may look like a tray counted before."),
    option("--amend", "This corrects the tray's last count."),
    option("--partial", "The count is only the seeds that came up since the last look, like +8."),
    option("--on DATE", "The date counted, as in 2026-03-06. Default: today."),
    option("--sown-on DATE", "The date of sowing, from which speed is measured."),
    rest_option,
    option("--note TEXT", "A note to keep with the count."),
)
