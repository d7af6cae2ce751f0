"""Why a lot was not found, opened or changed."""

from tracker.errors import Choice, InputError, call, option, quoted
from tracker.model import names
from tracker.model.rules import lots


def unknown_lot(why: lots.UnknownLot) -> InputError:
    near = " or ".join(map(quoted, names.nearest(why.name, why.known)))
    fix = f"Did you mean {near}?" if near else f"See them all with:{call('lots')}"
    return InputError(f"There is no lot {quoted(why.name)}. {fix}")


def several_lots(why: lots.SeveralLots) -> InputError:
    alike = " or ".join(map(quoted, why.alike))
    return InputError(f"{quoted(why.name)} could be {alike}. Type one of them exactly.")


def name_is_taken(why: lots.NameIsTaken) -> InputError:
    return InputError(
        f"The lot {quoted(why.name)} exists already. Choose another name, or look at it:"
        + call("show", why.name)
    )


def case_clash(why: lots.CaseClash) -> InputError:
    return InputError(
        f"{quoted(why.name)} differs from {quoted(why.other)} only in letter case or the like. "
        "If they are one lot, spell them alike.",
        Choice("they are two lots", {"keep_case": True}),
    )


def near_miss(why: lots.NearMiss) -> InputError:
    return InputError(
        f"There is no lot {quoted(why.name)}. Did you mean {quoted(why.other)}? "
        f"If it is a new lot, open it first:{call('new', why.name)}"
    )


def has_another_prior(why: lots.HasAnotherPrior) -> InputError:
    shapes = f"{why.given.shapes.alpha:.12g},{why.given.shapes.beta:.12g}"
    return InputError(
        f"{quoted(why.lot.name)} has the prior {why.lot.terms.prior}. Leave out {option('prior')}, "
        f"or change it first:{call('set', why.lot.name, prior=shapes)}"
    )


def lot_unchanged(why: lots.LotUnchanged) -> InputError:
    return InputError(
        f"That changes nothing in {quoted(why.name)}. Give something new, such as "
        f"{option('above', '80%')} or {option('name')}."
    )
