"""The command group, and the one place where an error becomes a message."""

import os
from typing import Any

import click

from tracker.cli import deciding, demo, files, reading, recording
from tracker.cli.options import db_option, example, ledger
from tracker.cli.output import warn
from tracker.cli.questions import worded
from tracker.errors import DamageError, TrackerError, without_passwords

_OUR_FAULT = (
    "tracker has a bug ({!r}). Look at `tracker events` before you repeat a write. "
    "Set TRACKER_DEBUG=1 for the details to report."
)
_SECTIONS = {
    "Record": (
        recording.new,
        recording.log,
        recording.amend,
        recording.void,
        recording.set_,
        recording.undo,
    ),
    "Read": (reading.history, reading.show, reading.lots, reading.events, reading.replay),
    "Decide": (
        deciding.sensitivity,
        deciding.decide,
        deciding.predict,
        deciding.compare,
        deciding.due,
        deciding.trend,
        deciding.tolerance,
        deciding.speed,
        deciding.report,
    ),
    "Files": (files.import_, files.export, files.verify, files.backup, demo.demo),
}


def _damage_behind_a_fault(ctx: click.Context) -> DamageError | None:
    """Damaged bytes can trip any code that reads them, in any way."""
    try:
        ledger(ctx).verify()
    except TrackerError as error:
        return error if isinstance(error, DamageError) else None
    return None


class Tracker(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            raise click.UsageError(without_passwords(error.format_message()), error.ctx) from None
        except (click.exceptions.Exit, click.Abort):
            raise
        except MemoryError:
            message, status = "there is not enough memory for that. Ask for less at a time.", 1
        except Exception as error:
            if damage := _damage_behind_a_fault(ctx):
                message, status = worded(damage), 1
            elif os.environ.get("TRACKER_DEBUG"):
                raise
            else:
                message, status = _OUR_FAULT.format(error), 3
        warn(f"Error: {without_passwords(message)}")
        raise click.exceptions.Exit(status)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{each.name:11}", each.get_short_help_str(64)) for each in commands]
                )


@click.group(
    cls=Tracker,
    commands=[command for commands in _SECTIONS.values() for command in commands],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=example(
        "log lot-meridian 14/20 12/20",
        "history lot-meridian",
        "predict lot-meridian --want 50",
        "demo",
    ),
)
@db_option
@click.version_option(package_name="germination-tracker")
@click.pass_context
def tracker(ctx: click.Context) -> None:
    """Track a rate as the counts come in.

    A lot is anything with one rate to learn, such as a packet of seed. A batch is one count from
    it, such as 14/20. Batches are kept in a ledger, which the first count creates. Each command
    has its own --help.
    """
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())
