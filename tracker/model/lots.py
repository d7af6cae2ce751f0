"""The rules for finding, opening and changing a lot."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from tracker.errors import InputError, command, quoted
from tracker.model import names, parse
from tracker.model.events import LOT_CHANGED, LOT_OPENED, Draft, LotEvent
from tracker.model.priors import Prior
from tracker.model.terms import TermOptions, Terms


def find(name: str, lots: Iterable[LotEvent]) -> LotEvent | None:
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
    fix = f"Did you mean {near}?" if near else "See them all with: tracker lots"
    return InputError(f"There is no lot {quoted(name)}. {fix}")


def check_no_slip(name: str, known: Collection[str]) -> None:
    if near := names.slips([name], known).get(name):
        raise InputError(
            f"There is no lot {quoted(name)}. Did you mean {quoted(near)}? "
            f"If it is a new lot, open it first:\n  {command('new', name)}"
        )


def check_prior_is_kept(lot: LotEvent, prior: Prior) -> None:
    if prior != lot.terms.prior:
        shapes = f"{prior.shapes.alpha:.12g},{prior.shapes.beta:.12g}"
        raise InputError(
            f"{quoted(lot.name)} has the prior {lot.terms.prior}. Leave out --prior, or change it "
            f"first:\n  {command('set', lot.name, options=['--prior', shapes])}"
        )


def case_clash(name: str, other: str) -> InputError:
    return InputError(
        f"{quoted(name)} differs from {quoted(other)} only in letter case. "
        "If they are one lot, spell them alike; if they are two, add --keep-case."
    )


def opened(
    lot: int, name: str, terms: Terms, note: str | None, others: Iterable[LotEvent], keep_case: bool
) -> Draft:
    _check_name_is_free(name, others, keep_case)
    return Draft([LotEvent(lot, LOT_OPENED, name, terms, parse.text(note))])


def changed(
    lot: LotEvent,
    others: Iterable[LotEvent],
    given: TermOptions,
    *,
    name: str | None,
    note: str | None,
    no_target: bool,
    keep_case: bool,
) -> Draft:
    terms = (replace(lot.terms, target=None) if no_target else lot.terms).changed(given)
    if name is not None and name != lot.name:
        _check_name_is_free(name, (each for each in others if each.lot != lot.lot), keep_case)
    note = lot.note if note is None else parse.text(note)
    event = LotEvent(lot.lot, LOT_CHANGED, name or lot.name, terms, note)
    if (event.name, terms.stored, note) == (lot.name, lot.terms.stored, lot.note):
        raise InputError(
            f"That changes nothing in {quoted(lot.name)}. "
            "Give a new --prior, --above, --below, --rival, --name or --note."
        )
    return Draft([event])


def _check_name_is_free(name: str, others: Iterable[LotEvent], keep_case: bool) -> None:
    alike = [other.name for other in others if names.key(other.name) == names.key(name)]
    if name in alike:
        raise InputError(
            f"The lot {quoted(name)} exists already. Choose another name, or look at it:"
            f"\n  {command('show', name)}"
        )
    if alike and not keep_case:
        raise case_clash(name, alike[0])
