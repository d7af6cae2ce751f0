"""Options and commands as they are typed in a shell."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence

from tracker.errors import Options

_FLAGS = {"rivals": "--rival", "output": "-o"}


def flags(options: Mapping[str, object]) -> list[str]:
    """Keyword arguments as the command line takes them."""
    typed = []
    for name, given in options.items():
        flag = _FLAGS.get(name) or f"--{name.replace('_', '-')}"
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value is not False:
                typed += [flag] if value is True else [flag, str(value)]
    return typed


def command(verb: str, /, *arguments: object, **options: object) -> str:
    """A command to paste, in which a user's text stays one argument."""
    ledger = flags({"db": options.pop("db", None)})
    words = [str(each) for each in arguments]
    if any(word.startswith("-") and word != "-" for word in words):
        return shell_words(["tracker", *ledger, verb, *flags(options), "--", *words])
    return shell_words(["tracker", *ledger, verb, *words, *flags(options)])


def in_a_shell(verb: str | None, arguments: Sequence[object], options: Options) -> str:
    """Spells what an error's message mentions."""
    if verb:
        return command(verb, *arguments, **options)
    return shell_words(flags({k: True if v is None else v for k, v in options.items()}))


def shell_words(words: Sequence[str], windows: bool = os.name == "nt") -> str:
    return " ".join(map(_for_windows, words)) if windows else shlex.join(words)


def _for_windows(word: str) -> str:
    """cmd.exe knows no single quotes. It and PowerShell both take double ones."""
    if re.fullmatch(r"[\w./\\:+=-]+", word):
        return word
    return '"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", word) + '"'
