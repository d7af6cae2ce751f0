"""The rules for finding, opening and changing a lot."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from tracker.errors import Refusal
from tracker.model import names
from tracker.model.commands import ChangeLot, OpenLot, OpenLotIfNew
from tracker.model.events import LotChanged, LotOpened, Settings
from tracker.model.priors import Prior
from tracker.model.state import State
from tracker.model.terms import DEFAULT


class UnknownLot(Refusal):
    name: str
    known: Collection[str]


class SeveralLots(Refusal):
    name: str
    alike: list[str]


class NameIsTaken(Refusal):
    name: str


class CaseClash(Refusal):
    name: str
    other: str


class NearMiss(Refusal):
    name: str
    other: str


class HasAnotherPrior(Refusal):
    lot: Settings
    given: Prior


class LotUnchanged(Refusal):
    name: str


def find(name: str, lots: Iterable[Settings]) -> Settings | None:
    """The lot of that name in any letter case. An exact match wins."""
    key = names.key(name)
    alike = {lot.name: lot for lot in lots if names.key(lot.name) == key}
    if name not in alike and len(alike) > 1:
        raise SeveralLots(name, list(alike))
    return alike.get(name) or next(iter(alike.values()), None)


def open_lot(state: State, command: OpenLot) -> LotOpened:
    _check_name_is_free(command.name, state.others, command.keep_case)
    return LotOpened(Settings(state.next_lot, command.name, command.terms, command.note))


def open_lot_if_new(state: State, command: OpenLotIfNew) -> LotOpened | None:
    name, prior = command
    if lot := state.settings:
        if prior and prior != lot.terms.prior:
            raise HasAnotherPrior(lot, prior)
        return None
    if near := names.near_misses([name], [other.name for other in state.others]).get(name):
        raise NearMiss(name, near)
    return open_lot(state, OpenLot(name, replace(DEFAULT, prior=prior or DEFAULT.prior)))


def change_lot(state: State, command: ChangeLot) -> LotChanged:
    lot = state.lot
    terms = replace(lot.terms, target=None) if command.no_target else lot.terms
    terms, name = terms.changed(command.terms), command.name or lot.name
    note = lot.note if command.note is None else command.note or None
    if name != lot.name:
        others = (other for other in state.others if other.number != lot.number)
        _check_name_is_free(name, others, command.keep_case)
    if (name, terms.stored, note) == (lot.name, lot.terms.stored, lot.note):
        raise LotUnchanged(lot.name)
    return LotChanged(Settings(lot.number, name, terms, note))


def _check_name_is_free(name: str, others: Iterable[Settings], keep_case: bool) -> None:
    alike = [other.name for other in others if names.key(other.name) == names.key(name)]
    if name in alike:
        raise NameIsTaken(name)
    if alike and not keep_case:
        raise CaseClash(name, alike[0])
