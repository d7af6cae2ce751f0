"""The lots that a stream of calls keeps folded, and catches up on when others write to them."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from tracker.ledger.lookup import namesakes
from tracker.model.columns import events_in
from tracker.model.events import Event, Recorded, Settings
from tracker.model.fold import Fold
from tracker.model.rules import lots
from tracker.model.state import State
from tracker.store.journal import Head, Journal

_MOST_LOTS = 1000
_MOST_EVENTS = 100_000  # after this many new ones a lot is read afresh, which takes less memory


class Folded(NamedTuple):
    fold: Fold
    new_events: int  # how many of a kept lot's are in it


class KeptLot:
    """One lot's events, and the state that they come to."""

    def __init__(self, fold: Fold, others: Sequence[Settings] = (), next_lot: int = 1) -> None:
        self.state = State(fold, others, next_lot)
        self.head = Head()  # where the ledger ended when this was last up to date
        self.new_events: list[Recorded[Event]] = []  # since it was read
        self._folded = Folded(fold, 0)  # one attribute, so that no thread sees half a change

    def note_stored(self, recorded: Sequence[Recorded[Event]], head: Head) -> None:
        """Of events that the state has taken in already."""
        self.new_events += recorded
        self.head = head

    def fold_at(self, event: int) -> Fold:
        """For a receipt, which may be read long after further writes."""
        fold, included = self._folded
        more = self.new_events[included:]
        self._folded = folded = Folded(fold.after(more), included + len(more))
        return folded.fold.as_of(event)

    def catch_up(self, journal: Journal) -> bool:
        """Takes in other writers' batch events. False if the lot has to be read afresh."""
        if self.head == journal.head():
            return True
        news = journal.news(self.state.lot, self.head)
        if news.has_batch_events and not news.must_reload:
            events = journal.batch_events([self.state.lot.number], since=self.head.last_event)
            if len(events) > _MOST_EVENTS:
                return False
            for recorded in events_in(events):
                self.state.apply(recorded.event)
                self.new_events.append(recorded)
        return not news.must_reload


class Session:
    def __init__(self) -> None:
        self._lots: OrderedDict[str, KeptLot] = OrderedDict()

    def take(self, journal: Journal, name: str) -> KeptLot:
        """The lot of that name, up to date, for the caller alone until `keep` hands it back."""
        kept = self._lots.pop(name, None)
        if not (kept and kept.catch_up(journal)):
            if found := lots.find(name, namesakes(journal, name)):
                kept = KeptLot(journal.fold([found.number]))
            else:
                kept = KeptLot(Fold(), journal.lots(), journal.next_lot())
        kept.head = journal.head()
        return kept

    def keep(self, name: str, kept: KeptLot) -> None:
        if kept.state.settings and len(kept.new_events) < _MOST_EVENTS:
            kept.state.others = ()
            self._lots[name] = kept
        if len(self._lots) > _MOST_LOTS:
            self._lots.popitem(last=False)  # the one that was used longest ago
