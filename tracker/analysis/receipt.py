"""What one write did."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tracker.analysis.evidence import Evidence
from tracker.model.beta import Beta
from tracker.model.events import Change, Write
from tracker.model.table import Table
from tracker.result import Result


class Retry(NamedTuple):
    first: Write  # the one that used the key
    was_undone: bool


@dataclass(frozen=True)
class Receipt(Result):
    """Its `events` and `standing` are worked out when first asked for, as of that write."""

    rows_field = "events"

    write: int | None  # None for a retry, which stores nothing
    posterior: Beta | None
    new_trials: int
    changes: list[Change] = field(repr=False)  # none for an undo
    list_events: Callable[[], Table] = field(repr=False)
    read_lot: Callable[[], Evidence | None] = field(repr=False)
    undid: Write | None = field(default=None, repr=False)
    retry: Retry | None = field(default=None, repr=False)

    @cached_property
    def events(self) -> Table:
        """The events that the write added or, for an undo, reversed."""
        return self.list_events()

    @cached_property
    def standing(self) -> Evidence | None:
        """The lot afterwards, with its estimate."""
        return self.read_lot()
