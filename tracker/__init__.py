"""Track a rate as the counts come in."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tracker.errors import DamageError, InputError, LedgerError, TrackerError

if TYPE_CHECKING:
    from tracker.ledger import Ledger
    from tracker.lot import Lot
    from tracker.model.beta import Beta
    from tracker.model.commands import Entry

__all__ = [
    "Beta",
    "DamageError",
    "Entry",
    "InputError",
    "Ledger",
    "LedgerError",
    "Lot",
    "TrackerError",
]

# Loaded on first use, so that `tracker --help` waits for neither SQLAlchemy nor scipy.
_HOMES = {"Beta": "model.beta", "Entry": "model.commands", "Ledger": "ledger", "Lot": "lot"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tracker' has no attribute {name!r}")
    return getattr(import_module(f"tracker.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
