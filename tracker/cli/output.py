"""Results go to standard output; everything else goes to standard error."""

import errno
import itertools
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from tracker.result import Result


def print_result(result: "Result", format: str = "table", plot: str | None = None) -> None:
    if plot is not None:
        result.plot(plot)
    if format == "table":
        from tracker.views.terminal import Screen, as_text

        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 80
        unicode = (sys.stdout.encoding or "").lower().startswith("utf") and not _ascii_locale()
        colour = (
            sys.stdout.isatty()
            and not os.environ.get("NO_COLOR")
            and os.environ.get("TERM") != "dumb"
        )
        say(as_text(result, Screen(width, unicode, colour)))
    else:
        from tracker.views.data import csv_parts, json_parts

        emit(
            csv_parts(result.rows)
            if format == "csv"
            else itertools.chain(json_parts(result), [b"\n"])
        )
    if plot is not None:
        warn(f"Wrote {plot}")


def _ascii_locale() -> bool:
    """Python writes UTF-8 even where the locale says that the terminal has only ASCII."""
    return os.environ.get("LC_ALL") in ("C", "POSIX") and not os.environ.get("PYTHONIOENCODING")


def say(text: str) -> None:
    with _writing():
        click.echo(text)


def emit(parts: Iterable[bytes]) -> None:
    """Data is UTF-8 whatever the locale, so that it is always complete."""
    with _writing():
        if sys.stdout.isatty():
            click.echo(_harmless(b"".join(parts).decode()), nl=False)
        else:
            for part in parts:
                sys.stdout.buffer.write(part)
            sys.stdout.buffer.flush()


@contextmanager
def _writing() -> Iterator[None]:
    """The work is done by now, so output that fails must not look like a refusal."""
    try:
        yield
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows reports a closed pipe as an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            warn(f"Error: the command was carried out, but its output was lost: {error.strerror}.")
            sys.exit(3)


def warn(message: str) -> None:
    with suppress(OSError):
        click.echo(_harmless(message), err=True)


def _harmless(text: str) -> str:
    from tracker.views.blocks import escape_controls

    return "\n".join(map(escape_controls, text.split("\n")))


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Shows each stage on a terminal, once the work has taken long enough to wonder about."""
    started, shown = time.monotonic(), False

    def show(stage: str) -> None:
        nonlocal shown
        if sys.stderr.isatty() and time.monotonic() - started > 0.3:
            click.echo(f"\r{stage:60}\r", err=True, nl=False)
            shown = True

    try:
        yield show
    finally:
        if shown:
            show("")
