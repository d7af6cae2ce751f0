"""One lot as it stands: its prior beside its posterior, and its target."""

import datetime as dt
import math
from dataclasses import asdict, dataclass, field

from tracker.analysis.chances import chance_of_enough
from tracker.analysis.estimate.one_lot import Estimate
from tracker.analysis.evidence import Evidence
from tracker.model.beta import Beta
from tracker.model.table import Table
from tracker.model.terms import Target
from tracker.result import Result

TINY = 1e-300  # a tail below this has underflowed, or is about to


@dataclass(frozen=True)
class Summary:
    alpha: float
    beta: float
    mean: float
    median: float
    mode: float | None
    variance: float
    sd: float
    low: float
    high: float
    interval: str

    @classmethod
    def of(cls, shapes: Beta, level: float, hdi: bool = False) -> "Summary":
        densest = shapes.hdi(level) if hdi else None
        low, high = densest or shapes.interval(level)
        kind = "highest-density" if densest else "equal-tailed"
        return cls(
            shapes.alpha,
            shapes.beta,
            shapes.mean,
            shapes.median,
            shapes.mode,
            shapes.variance,
            shapes.sd,
            low,
            high,
            kind,
        )

    @property
    def shapes(self) -> Beta:
        return Beta(self.alpha, self.beta)


@dataclass(frozen=True)
class TargetOdds:
    side: str
    rate: float
    probability: float
    miss_probability: float
    prior_probability: float
    bayes_factor: float | None
    # Where the factor is None: whether it lies "above" or "below" which power of ten, if known.
    bound: tuple[str, int] | None = field(repr=False)

    @classmethod
    def of(cls, target: Target, prior: Beta, posterior: Beta) -> "TargetOdds":
        meets, misses, prior_meets, prior_misses = tails = [
            side.chance(each) for each in (posterior, prior) for side in (target, target.opposite)
        ]
        up_1, down_1, down_2, up_2 = (math.log10(max(tail, TINY)) for tail in tails)
        power = up_1 - down_1 - down_2 + up_2
        too_large = min(misses, prior_meets) < TINY or power > 300
        too_small = min(meets, prior_misses) < TINY or power < -300
        factor = None if too_large or too_small else meets / misses / (prior_meets / prior_misses)
        bound = ("above", math.floor(power)) if too_large else ("below", math.ceil(power))
        known = too_large != too_small
        return cls(*target, meets, misses, prior_meets, factor, bound if known else None)


@dataclass(frozen=True)
class Description(Result):
    lot: str | None
    batches: int
    successes: int
    trials: int
    prior: Summary
    posterior: Summary
    estimate: Estimate
    last_test: dt.date | None
    prior_weight: float
    prior_conflict: bool
    target: TargetOdds | None
    batches_disagree: bool
    disagreement: str | None
    open_trays: Table
    evidence: Evidence = field(repr=False)

    @property
    def rows(self) -> Table:
        odds = self.target
        chances = (odds.prior_probability, odds.probability) if odds else (None, None)
        return Table.of(
            [
                {"lot": self.lot, "of": name, **asdict(getattr(self, name)), "probability": chance}
                for name, chance in zip(("prior", "posterior"), chances, strict=True)
            ]
        )


def _astonishes(prior: Beta, successes: int, trials: int) -> bool:
    """Whether the prior gave under 1% to a count as high as this, or to one as low."""
    as_high = chance_of_enough(prior, successes, trials)
    as_low = 1 - chance_of_enough(prior, successes + 1, trials)
    return min(as_high, as_low) < 0.01


def describe(evidence: Evidence, hdi: bool = False) -> Description:
    prior, posterior, target = evidence.prior, evidence.posterior, evidence.terms.target
    return Description(
        lot=evidence.name,
        batches=len(evidence.batches),
        successes=evidence.successes,
        trials=evidence.trials,
        prior=Summary.of(prior, evidence.scope.level, hdi),
        posterior=Summary.of(posterior, evidence.scope.level, hdi),
        estimate=evidence.estimate,
        last_test=evidence.newest.date,
        prior_weight=prior.strength / posterior.strength,
        prior_conflict=_astonishes(prior, evidence.successes, evidence.trials),
        target=TargetOdds.of(target, prior, posterior) if target else None,
        batches_disagree=evidence.batches_disagree,
        disagreement=evidence.disagreement,
        open_trays=evidence.open_counts,
        evidence=evidence,
    )
