"""Counts a line at a time: typed at a prompt, or piped in."""

import gc
import io
import shlex
import sys
from contextlib import suppress
from functools import partial

import click

from tracker.analysis.receipt import Receipt
from tracker.cli.options import entry_options
from tracker.cli.output import print_result, warn
from tracker.cli.questions import answered, worded
from tracker.errors import InputError, Options, TrackerError, quoted
from tracker.ledger import Ledger
from tracker.ledger.entries import Entry
from tracker.model import parse

_HELP = "Type 14/20, or 12/40 --tray A --open, or +8 --tray A. Also: undo, quit."


@click.command(add_help_option=False)
@click.argument("counts", nargs=-1, required=True)
@entry_options
def _line() -> None:
    """What one line may say."""


def _entries(line: str, defaults: Options, number: int | None = None) -> list[Entry]:
    given: Options = {"counts": line.split()}
    if "--" in line:
        try:
            given = _line.make_context("", shlex.split(line)).params
        except (click.UsageError, ValueError) as error:
            place = f"Line {number}, so nothing was stored: " if number else ""
            raise InputError(f"{place}{quoted(line)} cannot be read ({error}). {_HELP}") from None
    counts = parse.split_counts(" ".join(given.pop("counts")))
    chosen = defaults | {key: value for key, value in given.items() if value}
    return [Entry(count, **chosen, line=number) for count in counts]


def piped_entries(defaults: Options) -> list[Entry]:
    lines = io.StringIO(sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape"), None)
    return [
        entry
        for number, line in enumerate(lines, 1)
        if not line.lstrip().startswith("#")
        for entry in _entries(line.strip(), defaults, number)
    ]


def converse(
    ledger: Ledger, lot: str, defaults: Options, prior: str | None, id: str | None
) -> None:
    if id is not None:
        raise InputError(
            "--id names one write, and the prompt makes many. Give the counts with it."
        )
    with suppress(ImportError):
        import readline  # noqa: F401 - gives input() its line editing
    gc.freeze()
    gc.enable()  # unlike the other commands, this may run all day
    warn(f"Logging to {quoted(lot)}; each line is stored at once.\n{_HELP}")
    own_writes: list[int | None] = []
    with ledger, suppress(EOFError, KeyboardInterrupt):
        while (line := _ask()).lower() not in ("q", "quit", "exit"):
            try:
                if line.lower() == "undo":
                    if not own_writes:
                        raise InputError("Nothing entered at this prompt is left to undo.")
                    receipt = ledger.undo(write=own_writes[-1])
                    own_writes.pop()
                elif line in ("", "?", "help"):
                    warn(_HELP)
                    continue
                else:
                    receipt = answered(partial(_log, ledger, lot, line, defaults, prior))
                    own_writes.append(receipt.write)
                print_result(receipt)
            except TrackerError as error:
                warn(f"Not stored: {worded(error)}")
    warn("")


def _log(
    ledger: Ledger, lot: str, line: str, defaults: Options, prior: str | None, answers: Options
) -> Receipt:
    return ledger.log(lot, *_entries(line, defaults), prior=prior, **answers)


def _ask() -> str:
    if not sys.stdout.isatty():
        click.echo("count> ", nl=False, err=True)
    return input("count> " if sys.stdout.isatty() else "").strip()
