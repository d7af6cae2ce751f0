"""When two names are the same, and when one is probably a slip for the other."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

# Numbers and lone letters count off a series: lot-7 is no slip for lot-8, nor bed-a for bed-b.
_SERIES = re.compile(r"\d+|(?<![^\W\d_])[^\W\d_](?![^\W\d_])")
_WHOLE = re.compile(r"(?<![^/])0*(\d+)(?:[.,]0+)?(?![^/])")
_MOST_NEW = 1000  # a slip is only a hint, and not worth quadratic time


def key(name: str) -> str:
    """The form under which a name is found in any letter case."""
    return unicodedata.normalize("NFC", name.casefold())


def loose_key(name: str) -> str:
    """The same for names that differ only in case, in the width of a letter or by a full stop."""
    return _loose(name).rstrip(".")


@lru_cache(4096)
def tray_key(label: str | None) -> str:
    """A tray is the same in any case or width, and as 01, 1 or 1.0. But 1.10 is not 1.1."""
    return _WHOLE.sub(lambda number: number[1], _loose(label)) if label else ""


def as_number(name: str) -> str:
    """A name as a spreadsheet would leave it: 007 is 7, and 1.0 is 1."""
    number = re.fullmatch(r"0*(\d+)(?:\.0*|(\.\d*[1-9])0*)?", name)
    return number[1] + (number[2] or "") if number else name


def near_misses(new: Sequence[str], known: Collection[str]) -> dict[str, str]:
    """The new names that are a keystroke or two from a known or earlier one, each with that one."""
    if len(new) + len(known) < 2:
        return {}
    from rapidfuzz import distance, process

    series: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for name in known:
        numbers, letters = _parts(name)
        series[numbers][letters] = name
    found = {}
    for name in new[:_MOST_NEW]:
        numbers, letters = _parts(name)
        others = series[numbers]
        keystrokes = 2 if len(letters) >= 8 else 1 if len(letters) >= 3 else 0
        if match := process.extractOne(
            letters, others.keys(), scorer=distance.OSA.distance, score_cutoff=keystrokes
        ):
            found[name] = others[match[0]]
        others.setdefault(letters, name)
    return found


def nearest(name: str, known: Collection[str]) -> list[str]:
    """Names to offer in place of an unknown one."""
    from rapidfuzz import process

    matches = process.extract(name, list(known), processor=key, limit=3, score_cutoff=70)
    return [match for match, score, _ in matches if score >= matches[0][1] - 3]


def _loose(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _parts(name: str) -> tuple[tuple[str, ...], str]:
    folded = _loose(name)
    numbers = tuple(part.lstrip("0") for part in _SERIES.findall(folded))
    return numbers, re.sub(r"[\s\d._/-]", "", folded)
