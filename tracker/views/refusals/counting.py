"""Why a count was not logged."""

from tracker.errors import Choice, InputError, option, quoted
from tracker.model.batches import CannotFollow
from tracker.model.rules import counting

_MOST_OFFERED = 4  # open trays, in one question
_NEW_SEEDS = Choice("these are new seeds", {"again": True})
_WHOLE_COUNT = "Give its whole count, as in 12/40."


def pass_is_ambiguous(no: counting.PassIsAmbiguous) -> InputError:
    return InputError(
        f"{quoted(no.lot.name)} needs a rate {no.lot.terms.target}, so it may be counting "
        "failures. Give 1/1 for what that rate counts, and 0/1 otherwise."
    )


def several_open_trays(no: counting.SeveralOpenTrays) -> InputError:
    return InputError(f"Several open trays are called {quoted(no.label)}. Rename one with amend.")


def not_counted_yet(no: counting.NotCountedYet) -> InputError:
    fix = f"Leave out {option('amend')}." if no.command.amend else _WHOLE_COUNT
    return InputError(f"Tray {quoted(no.command.tray)} has no count yet. {fix}")


def tray_is_open(no: counting.TrayIsOpen) -> InputError:
    return InputError(
        f"Tray {quoted(no.tray.tray)} is still open at {no.tray.count}. Finish it before you use "
        "its label again, or give these seeds another."
    )


def tray_is_finished(no: counting.TrayIsFinished) -> InputError:
    said = f"Tray {quoted(no.tray.tray)} is finished, as batch {no.tray.number}."
    if no.now is None:
        return InputError(f"{said} {_WHOLE_COUNT}")
    same_seeds = Choice("you counted the same seeds again", {"amend": True})
    if no.now.look.is_later_than(no.tray.look):
        later = {"amend": True, "on": str(no.now.date)}
        same_seeds = Choice("this is a later look at the same seeds", later)
    return InputError(said, same_seeds, _NEW_SEEDS)


def may_be_a_recount(no: counting.MayBeARecount) -> InputError:
    trays, choices = no.open_trays[:_MOST_OFFERED], []
    for label in (tray.tray for tray in trays if tray.tray):
        choices += [
            Choice(f"it is the last count of tray {quoted(label)}", {"tray": label}),
            Choice(f"tray {quoted(label)} is still growing", {"tray": label, "open": True}),
        ]
    names = (quoted(t.tray) if t.tray else f"{t.number} (name it with amend)" for t in trays)
    said = f"{no.count} may be a recount of open tray {' or '.join(names)}."
    return InputError(said, *choices, _NEW_SEEDS)


def not_the_next_look(no: counting.NotTheNextLook) -> InputError:
    before, now, choices = no.before.count, no.now.count, []
    has_room = now.trials == before.trials >= now.successes + before.successes
    if has_room and now.successes < before.successes:
        choices.append(Choice("that many more came up", {"partial": True}))
    if not no.is_increase:
        choices.append(Choice("the last look was wrong", {"amend": True}))
    why = CannotFollow(no.before.tray, no.before.look, no.now.look).message
    return InputError(f"{why} If this is another tray, give it another label.", *choices)
