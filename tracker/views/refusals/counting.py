"""Why a count was not logged."""

from tracker.errors import Choice, InputError, option, quoted
from tracker.model.batches import CannotFollow
from tracker.model.rules import counting

_MOST_OFFERED = 4  # open trays, in one question
_NEW_SEEDS = Choice("these are new seeds", {"again": True})
_WHOLE_COUNT = "Give its whole count, as in 12/40."


def pass_is_ambiguous(why: counting.PassIsAmbiguous) -> InputError:
    return InputError(
        f"{quoted(why.lot.name)} needs a rate {why.lot.terms.target}, so it may be counting "
        "failures. Give 1/1 for what that rate counts, and 0/1 otherwise."
    )


def several_open_trays(why: counting.SeveralOpenTrays) -> InputError:
    return InputError(f"Several open trays are called {quoted(why.label)}. Rename one with amend.")


def not_counted_yet(why: counting.NotCountedYet) -> InputError:
    fix = f"Leave out {option('amend')}." if why.command.amend else _WHOLE_COUNT
    return InputError(f"Tray {quoted(why.command.tray)} has no count yet. {fix}")


def tray_is_open(why: counting.TrayIsOpen) -> InputError:
    return InputError(
        f"Tray {quoted(why.tray.tray)} is still open at {why.tray.count}. Finish it before you use "
        "its label again, or give these seeds another."
    )


def tray_is_finished(why: counting.TrayIsFinished) -> InputError:
    said = f"Tray {quoted(why.tray.tray)} is finished, as batch {why.tray.number}."
    if why.now is None:
        return InputError(f"{said} {_WHOLE_COUNT}")
    same_seeds = Choice("you counted the same seeds again", {"amend": True})
    if why.now.look.is_later_than(why.tray.look):
        later = {"amend": True, "on": str(why.now.date)}
        same_seeds = Choice("this is a later look at the same seeds", later)
    return InputError(said, same_seeds, _NEW_SEEDS)


def may_be_a_recount(why: counting.MayBeARecount) -> InputError:
    trays, choices = why.open_trays[:_MOST_OFFERED], []
    for label in (tray.tray for tray in trays if tray.tray):
        choices += [
            Choice(f"it is the last count of tray {quoted(label)}", {"tray": label}),
            Choice(f"tray {quoted(label)} is still growing", {"tray": label, "open": True}),
        ]
    names = (quoted(t.tray) if t.tray else f"{t.number} (name it with amend)" for t in trays)
    said = f"{why.count} may be a recount of open tray {' or '.join(names)}."
    return InputError(said, *choices, _NEW_SEEDS)


def not_the_next_look(why: counting.NotTheNextLook) -> InputError:
    before, now, choices = why.before.count, why.now.count, []
    has_room = now.trials == before.trials >= now.successes + before.successes
    if has_room and now.successes < before.successes:
        choices.append(Choice("that many more came up", {"partial": True}))
    if not why.is_increase:
        choices.append(Choice("the last look was wrong", {"amend": True}))
    cause = CannotFollow(why.before.tray, why.before.look, why.now.look).message
    return InputError(f"{cause} If this is another tray, give it another label.", *choices)
