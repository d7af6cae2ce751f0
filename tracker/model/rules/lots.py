"""The rules for finding, opening and changing a lot."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from tracker.errors import Choice, InputError, call, option, quoted
from tracker.model import names
from tracker.model.commands import ChangeLot, OpenLot
from tracker.model.events import LotChanged, LotOpened, Settings
from tracker.model.state import State


def find(name: str, lots: Iterable[Settings]) -> Settings | None:
    """The lot of that name in any letter case. An exact match wins."""
    key = names.key(name)
    alike = {lot.name: lot for lot in lots if names.key(lot.name) == key}
    if name not in alike and len(alike) > 1:
        raise InputError(
            f"{quoted(name)} could be {' or '.join(map(quoted, alike))}. Type one of them exactly."
        )
    return alike.get(name) or next(iter(alike.values()), None)


def unknown(name: str, known: Collection[str]) -> InputError:
    near = " or ".join(map(quoted, names.nearest(name, known)))
    fix = f"Did you mean {near}?" if near else f"See them all with:{call('lots')}"
    return InputError(f"There is no lot {quoted(name)}. {fix}")


def case_clash(name: str, other: str) -> InputError:
    return InputError(
        f"{quoted(name)} differs from {quoted(other)} only in letter case or the like. "
        "If they are one lot, spell them alike.",
        Choice("they are two lots", {"keep_case": True}),
    )


def open_lot(state: State, command: OpenLot) -> LotOpened:
    _check_name_is_free(command.name, state.others, command.keep_case)
    return LotOpened(Settings(state.next_lot, command.name, command.terms, command.note))


def change_lot(state: State, command: ChangeLot) -> LotChanged:
    lot = state.lot
    if command.no_target and (command.terms.get("above") or command.terms.get("below")):
        raise InputError(f"Give a new target or {option('no_target')}, not both.")
    terms = replace(lot.terms, target=None) if command.no_target else lot.terms
    terms, name = terms.changed(command.terms), command.name or lot.name
    note = lot.note if command.note is None else command.note or None
    if name != lot.name:
        others = (other for other in state.others if other.lot != lot.lot)
        _check_name_is_free(name, others, command.keep_case)
    if (name, terms.stored, note) == (lot.name, lot.terms.stored, lot.note):
        raise InputError(
            f"That changes nothing in {quoted(lot.name)}. Give something new, such as "
            f"{option('above', '80%')} or {option('name')}."
        )
    return LotChanged(Settings(lot.lot, name, terms, note))


def _check_name_is_free(name: str, others: Iterable[Settings], keep_case: bool) -> None:
    alike = [other.name for other in others if names.key(other.name) == names.key(name)]
    if name in alike:
        raise InputError(
            f"The lot {quoted(name)} exists already. Choose another name, or look at it:"
            + call("show", name)
        )
    if alike and not keep_case:
        raise case_clash(name, alike[0])
