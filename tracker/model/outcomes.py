"""What became of the seeds that did not germinate, and how a lot's terms count them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tracker.errors import InputError, quoted
from tracker.model import parse


class Outcomes(NamedTuple):
    abnormal: int = 0
    hard: int = 0
    dormant: int = 0
    dead: int = 0
    empty: int = 0

    def __str__(self) -> str:
        return ",".join(f"{name}={seeds}" for name, seeds in self._asdict().items() if seeds)


OUTCOMES, NO_OUTCOMES = Outcomes._fields, Outcomes()
OutcomesLike = str | Mapping[str, int] | Sequence[str]


def outcome(typed: object) -> str:
    return parse.one_of(typed, OUTCOMES, "an outcome")


def named(typed: str | Iterable[str]) -> tuple[str, ...]:
    """Outcomes by name, as in "hard,dormant" or ["hard", "dormant"]. "none" is none of them."""
    given = _parts(typed)
    found = set() if given == ["none"] else set(map(outcome, given))
    return tuple(name for name in OUTCOMES if name in found)


def with_numbers(typed: OutcomesLike) -> Outcomes:
    """Outcomes with their numbers, as in "abnormal=5,hard=8" or {"hard": 8}, or "none"."""
    given = _parts([f"{k}={v}" for k, v in typed.items()] if isinstance(typed, Mapping) else typed)
    found: dict[str, int] = {}
    for part in [] if given == ["none"] else given:
        pair = re.fullmatch(r"(\w+)\s*=\s*(\d{1,12})", part)
        if not pair or pair[1] in found:
            raise InputError(
                f"{quoted(part)} cannot be read. Give each outcome once, as in abnormal=5,hard=8."
            )
        found[outcome(pair[1])] = int(pair[2])
    return Outcomes(**found)


def _parts(typed: str | Iterable[str]) -> list[str]:
    joined = typed if isinstance(typed, str) else ",".join(map(str, typed))
    return [part.strip() for part in joined.lower().split(",") if part.strip()]
