"""The verdict on one lot: under its own prior and its rivals, and with more trials."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypedDict

from tracker.analysis.estimate.fit import Fit
from tracker.analysis.estimate.one_lot import Estimate
from tracker.analysis.evidence import Evidence
from tracker.analysis.outlook import outlook, usual_outlook
from tracker.analysis.unanswerable import NoTarget
from tracker.analysis.verdicts import Judge, Targets
from tracker.model.priors import Prior
from tracker.model.table import Table
from tracker.model.terms import Target
from tracker.result import Result


class UnderRival(TypedDict):
    prior: str
    verdict: str
    reason: str | None
    probability: float
    chosen_after_data: bool


@dataclass(frozen=True)
class Costs:
    """The expected cost of each choice, and the cheaper one."""

    accept: float
    reject: float
    choice: str

    @classmethod
    def of(cls, estimate: Estimate, target: Target, if_wrong: tuple[float, float]) -> "Costs":
        wrongly_accepting, wrongly_rejecting = if_wrong
        accept = wrongly_accepting * target.opposite.chance(estimate)
        reject = wrongly_rejecting * target.chance(estimate)
        return cls(accept, reject, "accept" if accept <= reject else "reject")


@dataclass(frozen=True)
class Decision(Result):
    verdict: str
    reason: str | None  # why the verdict is not the one that its probability alone would give
    probability: float
    confidence: float
    estimate: Estimate
    last_test: dt.date | None
    due: dt.date | None
    priors_agree: bool
    rivals: list[UnderRival]
    batches_disagree: bool
    costs: Costs | None
    more: Table
    evidence: Evidence = field(repr=False)

    @property
    def rows(self) -> Table:
        row = {key: getattr(self, key) for key in ("verdict", "probability", "priors_agree")}
        added = {key: getattr(self.estimate, key) for key in ("mean", "low", "high", "on", "basis")}
        added |= {"last_test": self.last_test, "due": self.due, "reason": self.reason}
        if self.costs:
            added |= {f"costs_{key}": value for key, value in vars(self.costs).items()}
        outlooks = list(self.more) or [dict.fromkeys(self.more.columns)]
        return Table.of([row | each | added for each in outlooks])


def judge_of(evidence: Evidence, confidence: float) -> Judge:
    """Of one lot, against its target or else the seed banks' mark."""
    targets = Targets.of([evidence.terms.target]).or_marks(evidence.record.tests.first.rate)
    return Judge(evidence.fit, targets, confidence)


def decide(
    evidence: Evidence,
    confidence: float,
    more: Sequence[int] = (),
    costs: tuple[float, float] | None = None,
) -> Decision:
    terms, judge = evidence.terms, judge_of(evidence, confidence)
    if terms.target is None:
        raise NoTarget(evidence.name)
    verdict, probability, reason = (column.item() for column in judge.verdicts(evidence.days))
    rivals = [_under(prior, evidence, judge) for prior in terms.priors()[1:]]
    return Decision(
        verdict=verdict,
        reason=reason,
        probability=probability,
        confidence=confidence,
        estimate=evidence.estimate,
        last_test=evidence.newest.date,
        due=judge.due().item(),
        priors_agree=all(rival["verdict"] == verdict for rival in rivals),
        rivals=rivals,
        batches_disagree=evidence.batches_disagree,
        costs=Costs.of(evidence.estimate, terms.target, costs) if costs else None,
        more=outlook(evidence, confidence, more) if more else usual_outlook(evidence, confidence),
        evidence=evidence,
    )


def _under(prior: Prior, evidence: Evidence, judge: Judge) -> UnderRival:
    fit = Fit(evidence.record, [replace(evidence.terms, prior=prior)], evidence.scope.pooled)
    found = replace(judge, fit=fit).verdicts(evidence.days)
    return UnderRival(
        prior=str(prior),
        verdict=found.verdict.item(),
        reason=found.reason.item(),
        probability=found.probability.item(),
        chosen_after_data=prior in evidence.chosen_after_data,
    )
