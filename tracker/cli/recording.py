"""The commands that record."""

import sys
from typing import Any

import click

from tracker.cli import options
from tracker.cli.options import command, db_option, flag, ledger, lot_argument, option, why_option
from tracker.cli.output import print_result


@command(
    "new lot-meridian --prior 2,2 --above 0.5",
    "new valves --prior flat --rival bench:2,20 --below 10%",
)
@click.argument("lot")
@options.terms_options
@options.rival_option
@option("--note", "TEXT", "What the lot is.")
@options.keep_case_flag
@db_option
def new(lot: str, **given: Any) -> None:
    """Open a lot. The prior is mild, Beta(2, 2), unless given."""
    print_result(ledger().new(lot, **given))


@command(
    "log lot-meridian 14/20 12/20",
    "log fir 12/40 --tray A --open   # still being counted",
    "log fir +8 --tray A --open      # 8 more have come up",
    "log fir 26/40 --tray A          # the last count",
)
@lot_argument()
@click.argument("counts", nargs=-1)
@options.entry_options
@option("--id", "KEY", "Makes a script safe to retry: a repeat with this key stores nothing.")
@option("--prior", "PRIOR", "For a lot that this opens.")
@db_option
def log(lot: str, counts: tuple[str, ...], id: str | None, prior: str | None, **entry: Any) -> None:
    """Log counts, as germinated/sown.

    With no COUNTS it prompts for one a line, each stored at once. Piped lines are one write. A
    line may have options of its own, such as --tray A --open.
    """
    if counts:
        return print_result(ledger().log(lot, *counts, id=id, prior=prior, **entry))
    from tracker.cli import prompt

    if sys.stdin.isatty():
        return prompt.converse(ledger(), lot, entry, prior, id)
    return print_result(ledger().log(lot, *prompt.piped_entries(entry), id=id, prior=prior))


@command("amend lot-meridian 1 15/20 --why miscount")
@lot_argument()
@click.argument("batch")
@click.argument("count", required=False)
@option("--on", "DATE", "The date counted.")
@option("--sown-on", "DATE", "The date of sowing.")
@options.rest_option
@option("--note", "TEXT", "A new note; '' removes it.")
@option("--tray", "NAME", "A new label for the tray.")
@options.by_option
@why_option
@db_option
def amend(lot: str, batch: str, count: str | None, **given: Any) -> None:
    """Correct a batch or an open tray. It keeps its place."""
    print_result(ledger().amend(lot, batch, count, **given))


@command("void lot-meridian 2 --why 'dried out'")
@lot_argument()
@click.argument("batch")
@options.by_option
@why_option
@db_option
def void(lot: str, batch: str, **given: Any) -> None:
    """Take a batch or an open tray out of the count."""
    print_result(ledger().void(lot, batch, **given))


@command("set lot-meridian --above 60% --name meridian-2026", name="set")
@lot_argument()
@options.terms_options
@flag("--no-target", "Remove the target.")
@options.rival_option
@option("--name", "NEW", "A new name.")
@option("--note", "TEXT", "A new note; '' removes it.")
@options.keep_case_flag
@why_option
@db_option
def set_(lot: str, **given: Any) -> None:
    """Change a lot's prior, target, rivals, name or note."""
    print_result(ledger().set(lot, **given))


@command("undo", "undo lot-meridian")
@lot_argument(required=False)
@why_option
@db_option
def undo(lot: str | None, why: str | None) -> None:
    """Reverse your newest write. Repeat it to go further back."""
    print_result(ledger().undo(lot, why=why))
