"""Why a lot was not found, opened or changed."""

from tracker.errors import Choice, InputError, call, option, quoted
from tracker.model import names
from tracker.model.rules import lots


def unknown_lot(no: lots.UnknownLot) -> InputError:
    near = " or ".join(map(quoted, names.nearest(no.name, no.known)))
    fix = f"Did you mean {near}?" if near else f"See them all with:{call('lots')}"
    return InputError(f"There is no lot {quoted(no.name)}. {fix}")


def several_lots(no: lots.SeveralLots) -> InputError:
    alike = " or ".join(map(quoted, no.alike))
    return InputError(f"{quoted(no.name)} could be {alike}. Type one of them exactly.")


def name_is_taken(no: lots.NameIsTaken) -> InputError:
    return InputError(
        f"The lot {quoted(no.name)} exists already. Choose another name, or look at it:"
        + call("show", no.name)
    )


def case_clash(no: lots.CaseClash) -> InputError:
    return InputError(
        f"{quoted(no.name)} differs from {quoted(no.other)} only in letter case or the like. "
        "If they are one lot, spell them alike.",
        Choice("they are two lots", {"keep_case": True}),
    )


def near_miss(no: lots.NearMiss) -> InputError:
    return InputError(
        f"There is no lot {quoted(no.name)}. Did you mean {quoted(no.other)}? "
        f"If it is a new lot, open it first:{call('new', no.name)}"
    )


def has_another_prior(no: lots.HasAnotherPrior) -> InputError:
    shapes = f"{no.given.shapes.alpha:.12g},{no.given.shapes.beta:.12g}"
    return InputError(
        f"{quoted(no.lot.name)} has the prior {no.lot.terms.prior}. Leave out {option('prior')}, "
        f"or change it first:{call('set', no.lot.name, prior=shapes)}"
    )


def lot_unchanged(no: lots.LotUnchanged) -> InputError:
    return InputError(
        f"That changes nothing in {quoted(no.name)}. Give something new, such as "
        f"{option('above', '80%')} or {option('name')}."
    )
