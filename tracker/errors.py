"""The one family of errors, and what their messages are made with.

A message names its fix with `option` or `call`. Those leave a mark in the text, which Python
spells as keywords, and the command line as flags.
"""

import json
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, dataclass_transform

from tracker import showing

Options = dict[str, Any]
Spell = Callable[[str | None, Sequence[object], Options], str]  # a verb, arguments and options
_MARK = "\0"  # which no user's text can hold
_MARKED = re.compile(rf"{_MARK}(\[[ -~]*\}}\]){_MARK}")
_ASKED_OF_A_LOT = ("history", "show", "replay", "sensitivity", "decide", "trend", "tolerance")


class Blank(str):
    """In a choice's options, a value that only the user knows, such as NUMBER."""


class Choice(NamedTuple):
    """One answer to a refusal: make the same call again with these keywords."""

    meaning: str
    options: Options

    @property
    def blanks(self) -> list[str]:
        return [name for name, value in self.options.items() if isinstance(value, Blank)]


class TrackerError(Exception):
    """A request was not carried out, and nothing was written. The message names the fix."""

    wants_preview = False  # its choices are guesses, to be looked over before they are stored

    def __init__(self, message: str, *offers: Choice) -> None:
        super().__init__(message, *offers)
        self.message = message
        self.offers: Sequence[Choice] = offers

    @property
    def choices(self) -> list[Choice]:
        """The answers that can be followed as they are."""
        return [choice for choice in self.offers if not choice.blanks]

    def worded(self, spell: Spell) -> str:
        return _MARKED.sub(lambda mark: spell(*json.loads(mark[1])), self.message)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __str__(self) -> str:
        answers = (f"\nIf {meaning}: {_keywords(given)}" for meaning, given in self.offers)
        return self.worded(_in_python) + "".join(answers)


class InputError(TrackerError):
    """What was asked breaks a rule: a bad count, an unknown lot, an ambiguous sheet."""


@dataclass_transform(eq_default=False)
class Refusal(InputError):
    """A rule's refusal, as data: a subclass lists its facts, and is given them in that order."""

    def __init__(self, *facts: object) -> None:
        # Made by hand, since dozens of real dataclasses would slow the start of every command.
        vars(self).update(zip(type(self).__annotations__, facts, strict=True))

    @cached_property
    def message(self) -> str:  # type: ignore[override]
        return self._in_words.message

    @cached_property
    def offers(self) -> Sequence[Choice]:  # type: ignore[override]
        return self._in_words.offers

    @cached_property
    def _in_words(self) -> InputError:
        error: InputError = showing.views.words(self)
        return error


class LedgerError(TrackerError):
    """The ledger cannot be found, reached, read or written."""


class DamageError(LedgerError):
    """The ledger no longer holds what was written to it."""


def option(name: str, value: object = None) -> str:
    """For a message: an option by its keyword, and with a value if one is given."""
    return _MARK + json.dumps([None, [], {name: value}], default=str) + _MARK


def call(verb: str, /, *arguments: object, **options: object) -> str:
    """For a message: a whole command, on a line of its own."""
    return f"\n  {_MARK}{json.dumps([verb, arguments, options], default=str)}{_MARK}"


def _in_python(verb: str | None, arguments: Sequence[object], options: Options) -> str:
    if verb is None and None in options.values():
        return f"`{next(iter(options))}`"
    keywords = [_keywords(options)] if options else []
    if verb in _ASKED_OF_A_LOT:
        return f"ledger.lot({arguments[0]!r}).{verb}({', '.join(keywords)})"
    given = ", ".join([*map(repr, arguments), *keywords])
    return f"ledger.{verb}({given})" if verb else given


def _keywords(options: Options) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def given_only(options: Options) -> Options:
    """Without those left at None, False or empty. A zero is a value."""
    return {name: value for name, value in options.items() if _is_given(value)}


def _is_given(value: object) -> bool:
    return bool(value) if isinstance(value, bool | tuple | list) else value is not None


def quoted(text: object) -> str:
    """A user's text for a message, cut short if it is long."""
    text = str(text)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def plural(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}{ending}"


def listed(lines: Sequence[str], total: int | None = None, most: int = 20) -> str:
    """Indented lines for a message, saying how many more there are."""
    shown = list(lines[:most])
    if (more := (len(lines) if total is None else total) - len(shown)) > 0:
        shown.append(f"and {more:,} more")
    return "".join(f"\n  {line}" for line in shown)


def without_passwords(text: str) -> str:
    text = re.sub(r"(://[^:/\s]*):\S*@", r"\1:***@", text)
    return re.sub(r"(?i)(password=)[^&\s]+", r"\1***", text)


def missing_extra(extra: str, need: str) -> TrackerError:
    return TrackerError(
        f"{need} needs the '{extra}' extra. In the folder that you installed tracker from, "
        f'run: pip install ".[{extra}]"'
    )
