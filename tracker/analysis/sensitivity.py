"""The same counts under rival priors."""

import math
from dataclasses import asdict, dataclass, field
from enum import Enum, auto

import numpy as np

from tracker.analysis.description import Summary
from tracker.analysis.evidence import Evidence
from tracker.analysis.verdicts import Leaning, Targets
from tracker.model import limits
from tracker.model.beta import crossing, mass_above, mass_below, updated
from tracker.model.priors import Prior
from tracker.model.table import Array, Table
from tracker.model.terms import verdict_chances
from tracker.result import Result


class NoTipping(Enum):
    """Why there is no tipping point."""

    NO_TARGET = auto()
    NO_COUNTS = auto()
    NOT_A_SKEPTIC = auto()  # that mean is on the target's good side
    NOTHING_TO_TIP = auto()  # the target is not met even with no skeptic
    WEAKEST_IS_ENOUGH = auto()
    STRONGEST_IS_NOT_ENOUGH = auto()


@dataclass(frozen=True)
class UnderPrior:
    name: str
    chosen_after_data: bool
    prior: Summary
    posterior: Summary
    prior_weight: float
    probability: float | None
    verdict: str = field(repr=False)  # "accept", "reject" or "undecided", as one rate


@dataclass(frozen=True)
class Sensitivity(Result):
    readings: list[UnderPrior]
    mean_range: tuple[float, float]
    probability_range: tuple[float, float] | None
    tipping_strength: float | None
    no_tipping: NoTipping | None = field(repr=False)
    skeptic: float | None = field(repr=False)  # the mean of the skeptic's prior
    confidence: float = field(repr=False)
    evidence: Evidence = field(repr=False)
    # The API fills these in from the views.
    tipping_text: str = ""
    text: str = ""

    @property
    def rows(self) -> Table:
        return Table.of(
            [
                {
                    "name": each.name,
                    "chosen_after_data": each.chosen_after_data,
                    "prior_alpha": each.prior.alpha,
                    "prior_beta": each.prior.beta,
                    **asdict(each.posterior),
                    "prior_weight": each.prior_weight,
                    "probability": each.probability,
                }
                for each in self.readings
            ]
        )

    def data(self) -> object:
        fields = super().data()
        return {"rows": fields.pop("readings"), **fields}


def sensitivity(evidence: Evidence, skeptic: float | None, confidence: float) -> Sensitivity:
    readings = [_under(evidence, prior, confidence) for prior in evidence.terms.priors()]
    means = [each.posterior.mean for each in readings]
    chances = [each.probability for each in readings if each.probability is not None]
    if skeptic is None and evidence.terms.target:
        skeptic = evidence.terms.target.rate
    tipping = _tipping_point(evidence, skeptic, confidence)
    return Sensitivity(
        readings=readings,
        mean_range=(min(means), max(means)),
        probability_range=(min(chances), max(chances)) if chances else None,
        tipping_strength=None if isinstance(tipping, NoTipping) else tipping,
        no_tipping=tipping if isinstance(tipping, NoTipping) else None,
        skeptic=skeptic,
        confidence=confidence,
        evidence=evidence,
    )


def _under(evidence: Evidence, prior: Prior, confidence: float) -> UnderPrior:
    posterior = prior.shapes.after(evidence.successes, evidence.trials)
    target, level = evidence.terms.target, evidence.scope.level
    chance = target.chance(posterior) if target else None
    margin = Targets.of([target]).margin(np.array(evidence.successes / (evidence.trials or 1)))
    leaning = Leaning.of(np.array([chance], float), max(confidence, 1 - confidence), margin)
    return UnderPrior(
        name=prior.name or str(prior.shapes),
        chosen_after_data=prior in evidence.chosen_after_data,
        prior=Summary.of(prior.shapes, level),
        posterior=Summary.of(posterior, level),
        prior_weight=prior.shapes.strength / posterior.strength,
        probability=chance,
        verdict="accept" if leaning.accepts else "reject" if leaning.rejects else "undecided",
    )


def _tipping_point(evidence: Evidence, mean: float | None, confidence: float) -> float | NoTipping:
    """The least strength at which a prior with that mean brings the probability to `confidence`."""
    target, own = evidence.terms.target, evidence.posterior
    if target is None or mean is None:
        return NoTipping.NO_TARGET
    if not evidence.trials:
        return NoTipping.NO_COUNTS
    if mean > target.rate if target.side == "above" else mean < target.rate:
        return NoTipping.NOT_A_SKEPTIC
    if not verdict_chances(target.chance(own), confidence)[0]:
        return NoTipping.NOTHING_TO_TIP

    def chance(log_strength: Array | float) -> Array:
        strength = np.exp(log_strength)
        prior = mean * strength, (1 - mean) * strength
        tail = mass_above if target.side == "above" else mass_below
        return np.asarray(tail(*updated(*prior, evidence.successes, evidence.trials), target.rate))

    # The probability need not fall steadily, so find its first fall on a grid before bisecting.
    grid = np.linspace(math.log(1e-6), math.log(limits.LARGEST_SHAPE / max(mean, 1 - mean)), 120)
    chances = chance(grid)
    sure = chances > confidence
    short = ~verdict_chances(chances, confidence)[0] & np.maximum.accumulate(sure)
    if not sure.any():
        return NoTipping.WEAKEST_IS_ENOUGH
    if not short.any():
        return NoTipping.STRONGEST_IS_NOT_ENOUGH
    past = int(short.argmax())
    start = grid[np.flatnonzero(sure[:past])[-1]]
    return math.exp(crossing(lambda at: bool(chance(at) <= confidence), start, grid[past]))
