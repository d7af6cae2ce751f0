"""A refusal that has choices: a numbered question at a terminal, and commands in a script."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from tracker.cli.output import warn
from tracker.errors import Blank, Choice, InputError, Options, TrackerError, without_passwords
from tracker.views.commands import command, flags, in_a_shell, shell_words

Done = TypeVar("Done")
_ASKED = "tracker.asked"


class InteractiveCommand(click.Command):
    """A command that puts its refusals' choices to the user, and goes on with the answer."""

    def invoke(self, ctx: click.Context) -> Any:
        def run(answers: Options) -> Any:
            ctx.params.update(answers)
            return click.Command.invoke(self, ctx)

        try:
            return answered(run) if is_a_terminal() else run({})
        except TrackerError as error:
            warn(f"Error: {worded(error)}{_as_commands(error, ctx)}")
            raise click.exceptions.Exit(1) from None


def is_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def answered(attempt: Callable[[Options], Done]) -> Done:
    """Makes the attempt again with each answer, until it asks nothing more."""
    answers: Options = {}
    asked = click.get_current_context().meta[_ASKED] = []
    while True:
        try:
            done = attempt(answers)
            break
        except InputError as error:
            if not error.offers:
                raise
            warn(worded(error))
            answers |= _filled_in(choose(error.offers).options)
            asked.append(error)
    if typed := flags(answers):
        warn(f"Your answers, as options: {shell_words(typed)}")
    return done


def wants_preview() -> bool:
    """Whether this run rests on a guess that was picked at the terminal."""
    return any(error.wants_preview for error in click.get_current_context().meta.get(_ASKED, []))


def choose(choices: Sequence[Choice]) -> Choice:
    for number, (meaning, options) in enumerate(choices, 1):
        typed = shell_words(flags(options))
        warn(f"  {number}. {meaning[0].upper()}{meaning[1:]}" + (f"  [{typed}]" if typed else ""))
    numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
    while (answer := _typed("Type a number, or just Enter to stop").rstrip(".")) not in numbered:
        warn(f"That is not one of the numbers 1 to {len(choices)}.")
    return numbered[answer]


def _filled_in(options: Options) -> Options:
    return {
        name: _typed(f"{flags({name: True})[0]} {value}") if isinstance(value, Blank) else value
        for name, value in options.items()
    }


def _typed(prompt: str) -> str:
    click.echo(f"{prompt}: ", nl=False, err=True)
    if not (answer := sys.stdin.readline().strip()):
        raise InputError("Stopped, and nothing was stored.")
    return answer


def worded(error: TrackerError) -> str:
    """The message, with commands that go to the ledger which the user named."""

    def spell(verb: str | None, arguments: Sequence[object], options: Options) -> str:
        return in_a_shell(verb, arguments, _on_the_same_ledger(options) if verb else options)

    return without_passwords(error.worded(spell))


def _as_commands(error: TrackerError, ctx: click.Context) -> str:
    """For each choice, the command that was typed with that answer added."""
    arguments: list[object] = []
    typed: Options = {}
    for parameter in ctx.command.params:
        value = ctx.params.get(name := parameter.name or "")
        if isinstance(parameter, click.Argument):
            arguments += value if isinstance(value, tuple) else [value] * (value is not None)
        elif ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            typed[name] = value
    # The last resort of naming every column is for a terminal, or for when there is no guess.
    offers = error.offers[:-1] if error.wants_preview and error.offers[1:] else error.offers
    return "".join(
        f"\nIf {choice.meaning}{' (fill in the CAPITALS)' * bool(choice.blanks)}:\n  "
        + command(ctx.command.name or "", *arguments, **_on_the_same_ledger(typed | choice.options))
        for choice in offers
    )


def _on_the_same_ledger(options: Options) -> Options:
    db = click.get_current_context().meta.get("tracker.db")
    return options | {"db": db and without_passwords(db)}
