"""Which column is what. A role is what a column is read as, such as "lot" or "sown"."""

import re
import unicodedata
from collections.abc import Sequence

from tracker.errors import InputError, option, quoted
from tracker.model.outcomes import OUTCOMES
from tracker.sheets.layout import COLUMN_OPTIONS, COUNTS, SIZES, Layout

Roles = dict[str, list[int]]  # each role's columns, by position
EXPORT_ID = "tracker_id"
# The headings that need no option.
PLAIN = {
    "lot": ("lot",),
    "germinated": ("germinated", "successes"),
    "sown": ("sown", "trials"),
    "date": ("date",),
    "tray": ("tray",),
    "note": ("note", "notes"),
    "export id": (EXPORT_ID,),
}


class MissingColumns(InputError):
    """The sheet lacks a column that is needed."""

    wants_preview = True


def roles_of(layout: Layout, headings: Sequence[str]) -> Roles:
    """The columns that options name, and for the other roles those with plain headings."""
    roles = {
        role: columns_named(layout.named(role), headings) for role in (*COLUMN_OPTIONS, *OUTCOMES)
    }
    taken, keys = columns_in(roles, *roles), list(map(heading_key, headings))
    plain = _plain_headings(layout, is_export=EXPORT_ID in keys)
    for role, names in plain.items():
        roles[role] = [at for at, key in enumerate(keys) if key in names and at not in taken]
    roles = {role: found for role, found in roles.items() if found}

    may_count_the_rest = layout.partial and "day" in roles  # in a row of day Inf
    needed = ("lot", "germinated") if may_count_the_rest else ("lot", "germinated", "sown")
    if lacking := [role for role in needed if role in plain and role not in roles]:
        raise MissingColumns(f"No column is headed {' or '.join(lacking)}.")
    for role in plain:
        if len(roles.get(role, [])) > 1:
            both = " and ".join(quoted(headings[place]) for place in roles[role])
            raise InputError(f"Both {both} could be {role}. Rename one, or give {option(role)}.")
    for once_each in ((*COUNTS, *SIZES, "ignore"), (*COUNTS, "sown", "ignore", *OUTCOMES)):
        used = columns_in(roles, *once_each)
        if twice := [place for place in used if used.count(place) > 1]:
            raise InputError(f"Column {quoted(headings[twice[0]])} is named twice. Name it once.")
    return roles


def _plain_headings(layout: Layout, is_export: bool) -> dict[str, tuple[str, ...]]:
    """The roles that no option settles, each with the headings that it goes by."""
    settled = {
        "lot": layout.into,
        "germinated": layout.percent or layout.fraction,
        "sown": layout.remaining or layout.seeds_a_row is not None,
        "sown_on": layout.sown_on,
    }
    plain = PLAIN | ({"day": ("day", "days")} if layout.has_looks else {})
    if is_export:
        plain |= {name: (name,) for name in ("sown_on", *OUTCOMES)}
    return {role: h for role, h in plain.items() if not (layout.named(role) or settled.get(role))}


def columns_in(roles: Roles, *wanted: str) -> list[int]:
    return [place for role in wanted for place in roles.get(role, [])]


def count_role(roles: Roles) -> str:
    return next(role for role in COUNTS if role in roles)


def columns_named(names: Sequence[str], headings: Sequence[str]) -> list[int]:
    """The columns of these names, each a heading or a run such as D7..D21."""
    keys = list(map(heading_key, headings)) if names else []
    return [place for name in names for place in _column_or_run(name, headings, keys)]


def _column_or_run(name: str, headings: Sequence[str], keys: list[str]) -> list[int]:
    wanted = heading_key(name)
    if wanted not in keys and ".." in name:
        first, last = sorted(_column_or_run(end, headings, keys)[0] for end in name.split("..", 1))
        return [place for place in range(first, last + 1) if keys[place]]
    found = [place for place, key in enumerate(keys) if key and key == wanted]
    found = [place for place in found if headings[place] == name.strip()] or found
    if not found:
        raise MissingColumns(f"No column is headed {quoted(name)}.")
    if len(found) > 1:
        raise InputError(f"Two columns are headed {quoted(name)}. Rename one in the sheet.")
    return found


def heading_key(heading: object) -> str:
    """The form under which a heading is found, in any case or spacing."""
    spelled = unicodedata.normalize("NFKC", str(heading)).casefold()
    return " ".join(spelled.split()).strip("\ufeff#* ")


def heading_pattern(heading: str) -> str:
    """What headings such as D7 and D14 have in common."""
    return re.sub(r"\d+(?:[.,]\d+)?", "0", heading_key(heading))
