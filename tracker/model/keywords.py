"""Options that many methods share, named in each one's signature."""

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

from tracker.errors import InputError, quoted

Given = ParamSpec("Given")
Returned = TypeVar("Returned")
Method = Callable[Given, Returned]


def check_keywords(given: Iterable[str], known: Iterable[str]) -> None:
    if unknown := set(given) - set(known):
        raise InputError(
            f"There is no option {quoted(unknown.pop())}. Choose from {', '.join(known)}."
        )


def with_keywords(
    options: type, without: Iterable[str] = ()
) -> Callable[[Method[Given, Returned]], Method[Given, Returned]]:
    """For a method with `**options: Unpack[options]`. `help()` names them; others are refused."""
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
        for name in options.__annotations__
        if name not in without
    ]

    def decorate(method: Method[Given, Returned]) -> Method[Given, Returned]:
        signature = inspect.signature(method)
        *own, _ = signature.parameters.values()
        known = [each.name for each in own[1:] + shared]

        @functools.wraps(method)
        def checked(*arguments: Given.args, **keywords: Given.kwargs) -> Returned:
            check_keywords(keywords, known)
            return method(*arguments, **keywords)

        vars(checked)["__signature__"] = signature.replace(parameters=own + shared)
        return checked

    return decorate
