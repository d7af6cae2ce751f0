"""A remembered layout must neither miss nor swallow a new column that changes the counts."""

import re
from collections.abc import Sequence

from tracker.errors import Choice, InputError, Options, quoted
from tracker.sheets.cells import is_blank
from tracker.sheets.grid import Grid
from tracker.sheets.layout import Layout
from tracker.sheets.roles import PLAIN, Roles, count_role, heading_key, heading_pattern, roles_of


def check_no_column_is_missed(grid: Grid, layout: Layout, headings_before: Sequence[str]) -> None:
    roles = roles_of(layout, grid.headings)
    other_roles = roles.keys() - {count_role(roles), "remaining"}
    settled = {*headings_before, *(column.heading for column in grid.in_roles(roles, *other_roles))}
    for heading in grid.filled_headings:
        if heading not in settled and (choices := _meanings(heading, grid, roles, layout)):
            raise InputError(
                f"Since its last import the sheet has gained the column {quoted(heading)}.",
                *choices,
            )


def _meanings(heading: str, grid: Grid, roles: Roles, layout: Layout) -> list[Choice]:
    """What a new column may be. There are no choices if it is in no doubt."""
    role = count_role(roles)
    counts = [column.heading for column in grid.in_roles(roles, role)]
    remaining = [column.heading for column in grid.in_roles(roles, "remaining")]
    other_counts = [each for each in counts if each != heading]
    other_remaining = [each for each in remaining if each != heading]
    is_like_the_counts = heading_pattern(heading) in map(heading_pattern, other_counts)
    if heading in counts and is_like_the_counts:  # such as D10, within the run D7..D21
        return []
    texts = grid.columns[grid.headings.index(heading)].texts
    holds_seeds = all(text.isdecimal() or is_blank(text) for text in texts)
    without: Options = {role: other_counts, "remaining": other_remaining}

    choices = []
    if holds_seeds and (is_like_the_counts or (len(counts) > 1 and re.search(r"\d", heading))):
        choices.append(Choice("it is another count", without | {role: [*other_counts, heading]}))
    if holds_seeds and remaining and not is_like_the_counts:
        as_remaining = without | {"remaining": [*other_remaining, heading]}
        choices.append(Choice("those seeds did not germinate", as_remaining))
    if layout.into and heading_key(heading) in PLAIN["lot"]:
        choices.append(Choice("it names the lots", {"into": None, "lot": [heading]}))
    if "sown" not in roles and heading_key(heading) in PLAIN["sown"]:
        choices = [Choice("it is the number sown", {"remaining": None, "sown": heading})]
    if choices or heading in counts:
        ignored = without | {"ignore": [*layout.ignore, heading]}
        choices.append(Choice("it is something else", ignored))
    return choices
