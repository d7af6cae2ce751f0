"""What unknown headings suggest. A guess is only ever proposed, and never acted on."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from tracker.errors import Blank, InputError, Options
from tracker.model.outcomes import OUTCOMES
from tracker.model.table import Array
from tracker.sheets import cells, dates
from tracker.sheets.grid import Column
from tracker.sheets.layout import COLUMN_OPTIONS, COUNTS, SIZES, layout_of
from tracker.sheets.recounts import has_never, names_a_time
from tracker.sheets.roles import PLAIN, columns_named, heading_key, heading_pattern

_LOT = r"(?<!p)lot|access|species|variet|cult|geno|^gen$|crop|sorte|espec|name|individ"
_COUNT = r"germ|sprout|emerg|success|keim|^count$|^normal|^up$|result"
_PERCENT = r"%|perc|pct|^pg$"
_REMAINING = (
    r"remain|ungerm|^n(ot|on|icht).?(ge)?(germ|keim)|no germinad|fresh|left|rotten|mou?ld|"
    + "|".join(OUTCOMES)
)
_SOWN = r"sown|tot|trials|planted|tested|ges[aä]t|sembr|^n$|^(n|no|nb|num\w*)?[\W_]*(of )?seeds$"
_SOMETHING_ELSE = r"rate|index|prop|mean|speed|weight|mass|length|temp|fail|\bid\b"
_REPLICATE = r"rep|tray|dish|plate|box|^r0"
_IN_A_RUN = rf"^\W*\w?\W*\d+\W*\w?$|da|dia|jour|tag|week|hour|count|{_COUNT}|{_REPLICATE}"


def guesses(columns: list[Column], given: Options, sheet_name: str) -> Iterator[Options]:
    """Each way to fill the roles that neither an option nor a plain heading fills."""
    layout = layout_of(given)
    named = {heading_key(heading) for role in COLUMN_OPTIONS for heading in layout.named(role)}
    plain = {
        role: c for c in columns for role, names in PLAIN.items() if heading_key(c.heading) in names
    }
    free = [c for c in columns if heading_key(c.heading) not in named and c not in plain.values()]

    names = _headed(free, _LOT, _COUNT)
    lots: list[Options] = [{"lot": names} if names else {"into": sheet_name}]
    if len(names) > 1:
        lots.append({"lot": names[:1]})
    if "lot" in plain or given.keys() & {"lot", "into"}:
        lots = [{}]
    counts = [{}] if given.keys() & COUNTS else _counts(free, plain.get("germinated"))
    dated = [column for column in free if dates.is_date(first_value(column))]
    date = _headed(dated, r"date|datum|fecha|data", r"sow|harvest|collect|start")
    extras: Options = {"date": date[0]} if len(date) == 1 and "date" not in plain else {}
    if never := [column.heading for column in columns if has_never(column)]:
        extras |= {"day": never[0], "partial": True}  # as R's drcte has it
        counts = counts or [{"germinated": [heading]} for heading in _headed(free, "seeds")]
    for lot, count in itertools.product(lots, counts):
        guess = extras | given | lot | count
        has_size = never or "sown" in plain or given.keys() & SIZES
        yield from (guess | size for size in ([{}] if has_size else _sizes(free, columns, guess)))


def _counts(free: list[Column], plain: Column | None) -> list[Options]:
    if plain:  # named all the same, so that the proposal replaces any remembered layout
        return [{"germinated": [plain.heading]}]
    numeric = [c for c in free if _is_numeric(c) or _is_by_the_seed(c)]
    alike = (list(run) for _, run in itertools.groupby(free, lambda c: heading_pattern(c.heading)))
    runs = [run for run in alike if len(run) > 1 and _headed(run[:1], _IN_A_RUN, _SOMETHING_ELSE)]
    if runs := [run for run in runs if run[0] in numeric]:
        return [_run(f"{run[0].heading}..{run[-1].heading}") for run in runs]
    timeless = [column for column in numeric if not names_a_time(heading_key(column.heading))]
    counts = _headed(timeless, _COUNT, _PERCENT, _REMAINING, _SOMETHING_ELSE)
    percents = _headed(numeric, _PERCENT, _REMAINING)
    return [{"germinated": [h]} for h in counts] or [{"percent": [h]} for h in percents]


def _run(run: str) -> Options:
    role = "percent" if re.search(_PERCENT, heading_key(run)) else "germinated"
    return {role: [run], "separate": bool(re.search(_REPLICATE, heading_pattern(run)))}


def _sizes(free: list[Column], columns: list[Column], guess: Options) -> list[Options]:
    headings = [column.heading for column in columns]
    named = (*guess.get("germinated", ()), *guess.get("percent", ()))
    counted = [columns[place] for place in columns_named(named, headings)]
    numeric = [column for column in free if _is_numeric(column) and column not in counted]
    # Beside other counts, "ngerm" is the seeds that did not germinate.
    remaining = _headed(numeric, _REMAINING + "|^n.?germ$", _PERCENT)
    rest = {
        "rest": [heading_key(heading) for heading in remaining if heading_key(heading) in OUTCOMES]
    }
    sown = _headed(numeric, _SOWN, _COUNT, _PERCENT, _REMAINING, _SOMETHING_ELSE)
    sown = [h for h in sown if not _is_their_total(columns[headings.index(h)], counted)]
    if sown:
        return [{"sown": heading} | rest for heading in sown]
    # Any other numbers after the count may be seeds too, which the sum would leave out.
    later = [column for column in columns[columns.index(counted[0]) :] if column in numeric]
    unexplained = set(_headed(later, "", _PERCENT, _SOMETHING_ELSE)) - set(remaining)
    if remaining and not unexplained and "percent" not in guess:
        return [{"remaining": remaining} | rest]
    return [{"sown": 1 if len(counted) == 1 and _is_by_the_seed(counted[0]) else Blank("NUMBER")}]


def _is_their_total(column: Column, counts: list[Column]) -> bool:
    """A "Total" after a run of looks may be all that germinated, and not all that were sown."""
    total, *looks = (seeds_or_zero(each) for each in (column, *counts))
    return len(looks) > 1 and bool((total == sum(looks)).all() or (total == looks[-1]).all())


def _headed(columns: list[Column], hint: str, *unless: str) -> list[str]:
    """The headings that have the hint, and none of the others, whatever their accents."""

    def has(column: Column, words: str) -> bool:
        decomposed = unicodedata.normalize("NFD", heading_key(column.heading))
        return bool(re.search(words, re.sub("[\u0300-\u036f]", "", decomposed)))

    return [c.heading for c in columns if has(c, hint) and not any(has(c, u) for u in unless)]


def seeds_or_zero(column: Column) -> Array:
    return column.read(lambda text: int(text) if re.fullmatch(r"\d{1,9}", text) else 0, np.int64)


def first_value(column: Column) -> str:
    return next((text for text in column.texts if not cells.is_blank(text)), "")


def _is_numeric(column: Column) -> bool:
    return bool(re.fullmatch(r"[\d.,]+\s*%?", first_value(column)))


def _is_by_the_seed(column: Column) -> bool:
    with suppress(InputError):
        return {cells.seed(text) for text in column.texts} >= {0, 1}
    return False
