"""Results as words, tables, data and pictures.

A result finds its views by name. For the class `History` in `analysis/history.py`, the page is the
function `history` in `pages/history.py`, and the picture the same in `pictures/history.py`. They
are loaded on first use, so that a command waits only for its own. A refusal finds its words in
`refusals/` in the same way.
"""

import re
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # it would load NumPy, for which --help must not wait
    from tracker.views.blocks import Page


def view_of(result: object, kind: str) -> Callable[[Any], Any] | None:
    """The function in the package `kind` that shows this result, if there is one."""
    module = f"{__name__}.{kind}.{type(result).__module__.rpartition('.')[2]}"
    function = re.sub(r"(?<=.)(?=[A-Z])", "_", type(result).__name__).lower()
    return getattr(import_module(module), function, None) if find_spec(module) else None


def page(result: object) -> "Page":
    words = view_of(result, "pages")
    assert words, "every result has a page"
    yield from words(result)
