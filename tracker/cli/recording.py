"""The commands that record."""

import sys
from typing import TYPE_CHECKING, Any

import click

from tracker.cli import options
from tracker.cli.options import command, ledger, lot_argument, option, why_option

if TYPE_CHECKING:
    from tracker.result import Result


@command(
    "new lot-meridian --prior 2,2 --above 0.5",
    "new onion --above 75% --storage cool",
    "new valve-pilot --unit valves --prior flat --below 10%",
)
@click.argument("lot")
@options.terms_options
@options.rival_option
@option("--note TEXT", "What the lot is.")
@options.keep_case_option
@options.printed
def new(lot: str, **given: Any) -> "Result":
    """Open a lot, with its prior and target.

    The prior is mild, Beta(2, 2), unless you give another. A lot needs a target to get a verdict.
    """
    return ledger().new(lot, **given)


@command(
    "log lot-meridian 14/20 12/20",
    "log fir 12/40 --tray A --open   # still being counted",
    "log fir +8 --tray A --open      # 8 more have come up",
    "log fir 26/40 --tray A          # the last count",
)
@lot_argument()
@click.argument("counts", nargs=-1)
@options.entry_options
@option("--id KEY", "Makes a script safe to retry: a repeat with this key stores nothing.")
@option("--prior PRIOR", "The prior, if this count opens the lot. See new --help.")
@options.printed
def log(
    lot: str, counts: tuple[str, ...], id: str | None, prior: str | None, **entry: Any
) -> "Result | None":
    """Log counts, as germinated/sown.

    Each count is a batch of new seeds, unless it names an open tray. A single trial can be pass
    or fail. A lot that does not exist yet is opened.

    With no COUNTS it prompts for one count a line, and stores each at once. Piped lines are
    stored together or not at all. A line may have options of its own, such as --tray A --open.
    """
    if counts:
        return ledger().log(lot, *counts, id=id, prior=prior, **entry)
    from tracker.cli import prompt

    if sys.stdin.isatty():
        prompt.converse(ledger(), lot, entry, prior, id)
        return None
    return ledger().log(lot, *prompt.piped_entries(entry), id=id, prior=prior)


@command("amend lot-meridian 1 15/20 --why miscount")
@lot_argument()
@click.argument("batch")
@click.argument("count", required=False)
@option("--on DATE", "The date counted.")
@option("--sown-on DATE", "The date of sowing.")
@options.rest_option
@option("--note TEXT", "A new note; '' removes it.")
@option("--tray NAME", "A new label for the tray.")
@options.by_option
@why_option
@options.printed
def amend(lot: str, batch: str, count: str | None, **given: Any) -> "Result":
    """Correct a batch or an open tray.

    BATCH is its number, which history shows, or its tray's label. COUNT is the right count.
    """
    return ledger().amend(lot, batch, count, **given)


@command("void lot-meridian 2 --why 'dried out'")
@lot_argument()
@click.argument("batch")
@options.by_option
@why_option
@options.printed
def void(lot: str, batch: str, **given: Any) -> "Result":
    """Take a batch or an open tray out of the count.

    BATCH is its number, which history shows, or its tray's label.
    """
    return ledger().void(lot, batch, **given)


@command("set lot-meridian --above 60% --name meridian-2026", name="set")
@lot_argument()
@options.terms_options
@option("--no-target", "Remove the target.")
@options.rival_option
@option("--name NEW", "A new name.")
@option("--note TEXT", "A new note; '' removes it.")
@options.keep_case_option
@why_option
@options.printed
def set_(lot: str, **given: Any) -> "Result":
    """Change a lot's prior, target, storage, name or other settings."""
    return ledger().set(lot, **given)


@command("undo", "undo lot-meridian")
@lot_argument(required=False)
@why_option
@options.printed
def undo(lot: str | None, why: str | None) -> "Result":
    """Take back your last change.

    With LOT, it takes back your last change to that lot. Repeat it to go further back. You are
    TRACKER_USER, or else your login name.
    """
    return ledger().undo(lot, why=why)
