"""What a ledger holds. Each event carries the whole of its lot's settings, or of its batch."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from tracker.model.batches import Batch
from tracker.model.terms import Terms


class Settings(NamedTuple):
    """All that there is to a lot, apart from its batches."""

    number: int  # by which events know it, so that a new name changes nothing else
    name: str
    terms: Terms
    note: str | None = None


@dataclass(frozen=True)
class LotEvent:
    settings: Settings


class LotOpened(LotEvent):
    """Every lot begins with one of these."""


class LotChanged(LotEvent):
    """Its name, its terms or its note."""


@dataclass(frozen=True)
class WriteUndone(LotEvent):
    """The events of `write` no longer count. Each lot that it touched gets one of these."""

    write: int


@dataclass(frozen=True)
class BatchEvent:
    batch: Batch


class BatchCounted(BatchEvent):
    """A new batch, or a further look at one."""


class BatchAmended(BatchEvent):
    """Its newest look is replaced."""


class BatchVoided(BatchEvent):
    """It no longer counts."""


Event = LotEvent | BatchEvent
SomeEvent = TypeVar("SomeEvent", bound=Event, covariant=True)


class Recorded(NamedTuple, Generic[SomeEvent]):
    """An event at its place in the ledger."""

    number: int
    write: int
    event: SomeEvent


class Change(NamedTuple):
    """An event, beside what it replaced."""

    event: Event
    lot: str  # its name afterwards
    before: Settings | Batch | None


class Write(NamedTuple):
    """One command's events: stored together or not at all, and undone together."""

    write: int
    first_event: int
    last_event: int
    recorded: str
    author: str
    command: str
    why: str | None = None
    retry_key: str | None = None
    request: str | None = None  # what was asked under that key
    sheet: str | None = None
    file: str | None = None
    layout: str | None = None  # how that sheet was read
    hash: str = ""


LOT_EVENT_TYPES = {LotOpened: "lot_opened", LotChanged: "lot_changed", WriteUndone: "write_undone"}
