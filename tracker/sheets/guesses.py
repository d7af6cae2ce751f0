"""What unknown headings suggest. A guess is only ever proposed, and never acted on."""

import itertools
import re
from collections.abc import Iterator
from contextlib import suppress

from tracker.errors import Blank, InputError, Options
from tracker.model.outcomes import OUTCOMES
from tracker.sheets import cells, dates
from tracker.sheets.grid import Column
from tracker.sheets.layout import COLUMN_OPTIONS, COUNTS, PLAIN, SIZES, key, layout_of, pattern
from tracker.sheets.recounts import names_a_time

_LOT = r"(?<!p)lot|access|species|variet|cult|geno|^gen$|crop|sorte|esp[eè]c|name|individ"
_COUNT = r"germ|sprout|emerg|success|keim|^count$|^normal|^up$|result"
_PERCENT = r"%|perc|pct|^pg$"
_REMAINING = r"remain|ungerm|^n(ot|on).?germ|left|rotten|mou?ld|" + "|".join(OUTCOMES)
_SOWN = r"sown|tot|trials|planted|tested|ges[aä]t|sembr|^n$|^(n|no|nb|num\w*)?[\W_]*(of )?seeds$"
_SOMETHING_ELSE = r"rate|index|prop|mean|speed|weight|mass|length|temp|fail|\bid\b"
_REPLICATE = r"rep|tray|dish|plate|box|^r0"


def guesses(columns: list[Column], given: Options, sheet_name: str) -> Iterator[Options]:
    """Each way to fill the roles that neither an option nor a plain heading fills."""
    layout = layout_of(given)
    named = {key(heading) for role in COLUMN_OPTIONS for heading in layout.named(role)}
    plain = {role: c for c in columns for role, names in PLAIN.items() if key(c.heading) in names}
    free = [c for c in columns if key(c.heading) not in named and c not in plain.values()]

    lots: list[Options] = [{"lot": [heading]} for heading in _headed(free, _LOT, _COUNT)[:1]]
    if "lot" in plain or given.keys() & {"lot", "into"}:
        lots = [{}]
    counts = [{}] if given.keys() & COUNTS else _counts(free, plain.get("germinated"))
    dated = [column for column in free if dates.is_date(first_value(column))]
    date = _headed(dated, r"date|datum|fecha|data", r"sow|harvest|collect|start")
    extras = {"date": date[0]} if len(date) == 1 and "date" not in plain else {}
    for lot, count in itertools.product(lots or [{"into": sheet_name}], counts):
        guess = extras | given | lot | count
        has_size = "sown" in plain or given.keys() & SIZES
        yield from (guess | size for size in ([{}] if has_size else _sizes(free, columns, guess)))


def _counts(free: list[Column], plain: Column | None) -> list[Options]:
    if plain:  # named all the same, so that the proposal replaces any remembered layout
        return [{"germinated": [plain.heading]}]
    alike = (
        list(run) for _, run in itertools.groupby(free, lambda column: pattern(column.heading))
    )
    if runs := [run for run in alike if len(run) > 1 and _is_numeric(run[0])]:
        return [_run(f"{run[0].heading}..{run[-1].heading}") for run in runs]
    numeric = [c for c in free if _is_numeric(c) or _is_by_the_seed(c)]
    timeless = [column for column in numeric if not names_a_time(key(column.heading))]
    counts = _headed(timeless, _COUNT, _PERCENT, _REMAINING, _SOMETHING_ELSE)
    percents = _headed(numeric, _PERCENT, _REMAINING)
    return [{"germinated": [h]} for h in counts] or [{"percent": [h]} for h in percents]


def _run(run: str) -> Options:
    role = "percent" if re.search(_PERCENT, key(run)) else "germinated"
    return {role: [run], "separate": bool(re.search(_REPLICATE, pattern(run)))}


def _sizes(free: list[Column], columns: list[Column], guess: Options) -> list[Options]:
    counted = [column for column in columns if column.heading in guess.get("germinated", ())]
    numeric = [column for column in free if _is_numeric(column) and column not in counted]
    # Beside other counts, "ngerm" is the seeds that did not germinate.
    remaining = _headed(numeric, _REMAINING + "|^n.?germ$", _PERCENT)
    rest = {"rest": [key(heading) for heading in remaining if key(heading) in OUTCOMES]}
    if sown := _headed(numeric, _SOWN, _COUNT, _PERCENT, _REMAINING, _SOMETHING_ELSE):
        return [{"sown": heading} | rest for heading in sown]
    if remaining and "percent" not in guess:
        return [{"remaining": remaining} | rest]
    return [{"sown": 1 if counted and _is_by_the_seed(counted[0]) else Blank("NUMBER")}]


def _headed(columns: list[Column], hint: str, *unless: str) -> list[str]:
    fitting = (column.heading for column in columns if re.search(hint, key(column.heading)))
    return [h for h in fitting if not any(re.search(other, key(h)) for other in unless)]


def first_value(column: Column) -> str:
    return next((text for text in column.texts if not cells.is_blank(text)), "")


def _is_numeric(column: Column) -> bool:
    return bool(re.fullmatch(r"[\d.,]+\s*%?", first_value(column)))


def _is_by_the_seed(column: Column) -> bool:
    with suppress(InputError):
        return {cells.seed(text) for text in column.texts} >= {0, 1}
    return False
