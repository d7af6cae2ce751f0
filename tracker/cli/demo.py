"""The story of lot-meridian, told with the real commands."""

import os
import tempfile
from pathlib import Path

import click

from tracker.cli.options import command, db_option
from tracker.cli.output import say
from tracker.errors import InputError, quoted
from tracker.views import commands

_STORY = {
    "Open a lot with a mild prior, and log two batches as they are counted.": (
        "new lot-meridian --prior 2,2 --above 0.5",
        "log lot-meridian 14/20",
        "log lot-meridian 12/20",
    ),
    "The posterior is never stored. It is folded from those events.": ("history lot-meridian",),
    "Now take the same 40 seeds as logged, worst first and best first.": (
        "replay lot-meridian --order logged --order adversarial --order flattering",
    ),
}
_MORE_LOTS = {
    "Two more lots to explore.": (
        "new valve-pilot --prior flat --rival bench:2,20 --below 0.1",
        "log valve-pilot 1/12",
        "log campus-poll 6/10 3/10 15/20 --prior 1,4",
    )
}


@command("demo", "demo class.db")
@click.argument("file", required=False, type=click.Path())
@db_option
@click.pass_context
def demo(ctx: click.Context, file: str | None) -> None:
    """Watch a short tour of the commands.

    The tour uses a ledger of its own. Name a new FILE to keep that ledger and explore it.
    """
    if file is not None:
        from tracker.ledger import Ledger

        if "://" in file or os.path.lexists(Ledger(file).location):
            raise InputError(
                f"The demo needs a new file, and {quoted(file)} is not one. Name another."
            )
        _play(ctx, _STORY | _MORE_LOTS, file)
        say("# To carry on in this ledger, name it with --db or in TRACKER_DB:")
        say(commands.command("history", "lot-meridian", db=file))
    else:
        with tempfile.TemporaryDirectory() as folder:
            _play(ctx, _STORY, str(Path(folder, "demo.db")))
        say("# That ledger is gone. To make the lot in your own, paste:")
        say("tracker new lot-meridian --prior 2,2 --above 0.5")
        say("tracker log lot-meridian 14/20 12/20")
        say("tracker history lot-meridian")


def _play(ctx: click.Context, story: dict[str, tuple[str, ...]], ledger: str) -> None:
    root = ctx.find_root().command
    for narration, lines in story.items():
        say(f"# {narration}")
        for line in lines:
            say(f"$ tracker {line}")
            if root.main(["--db", ledger, *line.split()], "tracker", standalone_mode=False):
                ctx.exit(1)
            say("")
