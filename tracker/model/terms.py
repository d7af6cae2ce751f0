"""The terms on which a lot is judged: its priors, its target, and what is being counted."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, Protocol, TypedDict

from tracker.errors import InputError, option
from tracker.model import outcomes, parse
from tracker.model.beta import Beta
from tracker.model.priors import Prior, PriorLike, prior

Rival = Prior | Literal["standard"]
STORAGES = ("room", "cool", "frozen", "unknown", "none")
_OPTIONAL = ("storage", "unit", "credit", "exclude")
ROUNDING = 1e-12  # a probability this close to a threshold is at it


class Distribution(Protocol):
    """What is believed of a rate: a `Beta` or an `Estimate`."""

    def cdf(self, rate: Any) -> Any: ...
    def sf(self, rate: Any) -> Any: ...


class Target(NamedTuple):
    side: str
    rate: float

    def __str__(self) -> str:
        return f"{self.side} {Decimal(repr(self.rate)):{'f' if self.rate > 1e-9 else 'g'}}"

    def chance(self, rate: Distribution) -> float:
        """The probability that a rate meets the target."""
        return float(rate.sf(self.rate) if self.side == "above" else rate.cdf(self.rate))

    @property
    def opposite(self) -> "Target":
        return Target("below" if self.side == "above" else "above", self.rate)


def least_to_accept(confidence: float) -> float:
    return confidence - min(ROUNDING, (1 - confidence) / 1000)


def verdict_chances(chance: Any, confidence: float) -> tuple[Any, Any]:
    """Whether the chance of meeting a target accepts the lot, and whether it rejects it."""
    least = least_to_accept(confidence)
    return chance >= least, (chance <= 1 - least) & (chance < least)


class TermOptions(TypedDict, total=False):
    prior: PriorLike | None
    above: parse.RateLike | None
    below: parse.RateLike | None
    rivals: Iterable[PriorLike] | None
    storage: str | None
    unit: str | None
    credit: str | Iterable[str] | None
    exclude: str | Iterable[str] | None


@dataclass(frozen=True)
class Terms:
    prior: Prior
    target: Target | None = None
    rivals: tuple[Rival, ...] = ()
    storage: str | None = None  # as given; `ageing` is what applies
    unit: str | None = None  # as given; `units` is what applies
    credit: tuple[str, ...] = ()  # outcomes that count as successes
    exclude: tuple[str, ...] = ()  # outcomes that are taken out of the number sown

    @property
    def should_be_low(self) -> bool:
        """Whether the target is a rate to stay below, as for defects."""
        return self.target is not None and self.target.side == "below"

    @property
    def units(self) -> str:
        """What is counted, in the plural."""
        return self.unit or ("trials" if self.should_be_low else "seeds")

    @property
    def is_seed(self) -> bool:
        return self.units == "seeds"

    @property
    def ageing(self) -> str:
        """One of STORAGES. Unless told otherwise, only seed that should germinate ages."""
        return self.storage or ("unknown" if self.is_seed and not self.should_be_low else "none")

    def as_counted(self, counts: Any) -> tuple[Any, Any]:
        """Successes and trials, from the totals or the columns of those and of the outcomes."""
        successes = counts["successes"] + sum(counts[outcome] for outcome in self.credit)
        return successes, counts["trials"] - sum(counts[outcome] for outcome in self.exclude)

    def changed(self, given: TermOptions) -> "Terms":
        """These terms, with whichever are given in their place."""
        terms = self
        if (typed := given.get("prior")) is not None:
            terms = replace(terms, prior=prior(typed))
        above, below = given.get("above"), given.get("below")
        if above is not None and below is not None:
            raise InputError(
                f"A lot has one target. Give {option('above')} or {option('below')}, not both."
            )
        for side, rate in (("above", above), ("below", below)):
            if rate is not None:
                terms = replace(terms, target=Target(side, parse.rate(rate, "A target")))
        if rivals := given.get("rivals"):
            terms = replace(terms, rivals=tuple(map(_rival, parse.several(rivals))))
        if (storage := given.get("storage")) is not None:
            terms = replace(terms, storage=parse.one_of(storage, STORAGES, "a kind of storage"))
        if (unit := given.get("unit")) is not None:
            terms = replace(terms, unit=_unit(unit))
        if credit := given.get("credit"):
            terms = replace(terms, credit=outcomes.named(credit))
        if exclude := given.get("exclude"):
            terms = replace(terms, exclude=outcomes.named(exclude))
        if both := [outcome for outcome in terms.credit if outcome in terms.exclude]:
            raise InputError(
                f"Seeds that are {both[0]} cannot be both credited and excluded. "
                f"Clear one with {option('credit', 'none')} or {option('exclude', 'none')}."
            )
        return terms

    def priors(self) -> list[Prior]:
        """The lot's prior and then its rivals, each once."""
        names = "flat jeffreys mild" if self.should_be_low else "flat mild optimistic skeptical"
        found = [self.prior]
        for rival in self.rivals or ("standard",):
            found += [rival] if isinstance(rival, Prior) else map(prior, names.split())
        return list(dict.fromkeys(found))

    @cached_property
    def stored(self) -> str:
        def fields(each: Rival) -> object:
            return {"name": each.name, **vars(each.shapes)} if isinstance(each, Prior) else each

        return json.dumps(
            {
                "prior": fields(self.prior),
                "target": self.target and self.target._asdict(),
                "rivals": [fields(rival) for rival in self.rivals],
                **{name: value for name in _OPTIONAL if (value := getattr(self, name))},
            }
        )

    @staticmethod
    @lru_cache(1024)  # a hundred thousand lots mostly share a few sets of terms
    def from_stored(stored: str) -> "Terms":
        def read(each: Any) -> Prior:
            return Prior(Beta(float(each["alpha"]), float(each["beta"])), each["name"])

        fields = json.loads(stored)
        target = fields["target"]
        return Terms(
            read(fields["prior"]),
            target and Target(target["side"], float(target["rate"])),
            tuple("standard" if each == "standard" else read(each) for each in fields["rivals"]),
            fields.get("storage"),
            fields.get("unit"),
            tuple(fields.get("credit", ())),
            tuple(fields.get("exclude", ())),
        )


DEFAULT = Terms(Prior(Beta(2.0, 2.0), "mild"))


def _rival(typed: PriorLike) -> Rival:
    return "standard" if str(typed).strip().lower() == "standard" else prior(typed)


def _unit(typed: str) -> str:
    if (unit := parse.label(typed, "A unit")) is None:
        raise InputError("A unit names what is counted, in the plural, as in seeds or valves.")
    return "seeds" if unit.lower() in ("seed", "seeds") else unit
