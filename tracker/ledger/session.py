"""The lots that a stream of calls keeps folded, and catches up on when others write to them."""

from collections.abc import Sequence

from tracker.ledger.lookup import namesakes
from tracker.model.columns import events_in
from tracker.model.events import Event, Recorded, Settings
from tracker.model.fold import Fold
from tracker.model.rules import lots
from tracker.model.state import State
from tracker.store.journal import Head, Journal

_MOST_LOTS = 1000
_MOST_EVENTS = 100_000  # carried on one at a time. Past that, folding afresh takes less memory


class KeptLot:
    """One lot's events, and the state that they come to."""

    def __init__(self, fold: Fold, others: Sequence[Settings] = (), next_lot: int = 1) -> None:
        self.state = State(fold, others, next_lot)
        self.head = Head()  # where the ledger ended when this was last up to date
        self.since: list[Recorded[Event]] = []
        self._folded = fold, 0  # with how many of `since` are in it: one value, for threads' sake

    def has_stored(self, recorded: Sequence[Recorded[Event]], head: Head) -> None:
        """Notes the events that the state has taken in."""
        self.since += recorded
        self.head = head

    def fold_at(self, event: int) -> Fold:
        """For a receipt, which may be read long after further writes."""
        fold, included = self._folded
        more = self.since[included:]
        fold = fold.after(more)
        self._folded = fold, included + len(more)
        return fold.as_of(event)


class Session:
    def __init__(self) -> None:
        self._lots: dict[str, KeptLot] = {}

    def take(self, journal: Journal, name: str) -> KeptLot:
        """The lot of that name, up to date, for the caller alone until `keep` hands it back."""
        lot = self._lots.pop(name, None)
        if not (lot and _caught_up(lot, journal)):
            if found := lots.find(name, namesakes(journal, name)):
                lot = KeptLot(journal.fold([found.lot]))
            else:
                lot = KeptLot(Fold(), journal.lots(), journal.next_lot())
        lot.head = journal.head()
        return lot

    def keep(self, name: str, lot: KeptLot) -> None:
        if lot.state.settings and len(lot.since) < _MOST_EVENTS:
            lot.state.others = ()
            self._lots[name] = lot
        if len(self._lots) > _MOST_LOTS:  # keeps the half that was used last
            self._lots = dict(list(self._lots.items())[-_MOST_LOTS // 2 :])


def _caught_up(lot: KeptLot, journal: Journal) -> bool:
    """Applies the batch events of other writers. After any other change the lot is read afresh."""
    if lot.head == journal.head():
        return True
    news = journal.news(lot.state.lot, lot.head)
    if news.is_unsettled:
        return False
    if news.has_batch_events:
        events = journal.batch_events([lot.state.lot.lot], since=lot.head.last_event)
        if len(events) > _MOST_EVENTS:
            return False
        for recorded in events_in(events):
            lot.state.apply(recorded.event)
            lot.since.append(recorded)
    return True
