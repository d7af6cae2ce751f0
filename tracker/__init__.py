"""Track a rate as the counts come in.

The public names are listed in __init__.pyi. Each is loaded on first use, so that `tracker --help`
waits for neither SQLAlchemy nor scipy.
"""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

from tracker import showing
from tracker.views import methods

showing.views = methods
_STUB = Path(__file__).with_suffix(".pyi").read_text("utf-8")
_HOMES = {name: home for home, name in re.findall(r"from (\S+) import (\w+)", _STUB)}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tracker' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
