"""Is a lot good enough? One rule, for one lot or a hundred thousand."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tracker.analysis.chances import beta_binomial
from tracker.analysis.evidence import Evidence
from tracker.analysis.pooling import EVERY_BATCH, Footing
from tracker.errors import InputError, command
from tracker.model.beta import Beta, updated
from tracker.model.table import Array, Row, Table, objects, repeated
from tracker.model.terms import Target, Terms, verdict_chances
from tracker.result import Result

DISAGREE = "batches disagree"


def posteriors(counts: Table, terms: Sequence[Terms]) -> tuple[Array, Array]:
    alpha = np.array([each.prior.shapes.alpha for each in terms])[counts["lot"]]
    beta = np.array([each.prior.shapes.beta for each in terms])[counts["lot"]]
    return updated(alpha, beta, counts["successes"], counts["trials"])


def judged(counts: Table, terms: Sequence[Terms], confidence: float) -> Table:
    """Each row of counts, with the posterior, probability and verdict under its lot's terms."""
    lot = counts["lot"]
    alpha, beta = posteriors(counts, terms)
    aiming = defaultdict(list)
    for row, number in enumerate(lot.tolist()):
        aiming[terms[number].target].append(row)
    chance = np.full(len(counts), np.nan)
    for target, rows in aiming.items():
        if target:
            chance[rows] = target.chance(alpha[rows], beta[rows])
    cases = [np.isnan(chance), counts["trials"] == 0, *verdict_chances(chance, confidence)]
    verdicts = objects([None, "untested", "accept", "reject", "undecided"])
    verdict = verdicts[np.select(cases, range(4), 4)]
    return counts.with_columns(alpha=alpha, beta=beta, probability=chance, verdict=verdict)


def agreed(bases: Table, size: int) -> Array:
    """Each lot's verdict: that of its pooled batches, unless another basis gives another."""
    verdicts = bases["verdict"][:size].copy()
    verdicts[bases["lot"][bases["verdict"] != verdicts[bases["lot"]]]] = DISAGREE
    return verdicts


@dataclass(frozen=True)
class Decision(Result):
    verdict: str
    probability: float
    confidence: float
    priors_agree: bool
    rivals: list[Row]
    batches_left_out: int
    batches_disagree: bool
    answers: Table  # the verdict on each basis
    more: Table
    evidence: Evidence = field(repr=False)
    footing: Footing = field(repr=False)

    @property
    def rows(self) -> Table:
        keys = ("verdict", "probability", "priors_agree", "batches_left_out")
        outlooks = list(self.more) or [dict.fromkeys(self.more.columns)]
        return Table.of([{key: getattr(self, key) for key in keys} | each for each in outlooks])


def decide(evidence: Evidence, confidence: float, more: Sequence[int]) -> Decision:
    terms = evidence.terms
    if terms.target is None:
        keep = command("set", evidence.name, options=["--above", "80%"]) if evidence.name else ""
        raise InputError(
            "A verdict needs a target. Add --above 80% or --below 10%"
            + (f", or store one:\n  {keep}" if keep else ".")
        )
    footing = Footing.of_lot(evidence)
    priors = terms.priors()
    tables = [judged(footing.bases, [replace(terms, prior=each)], confidence) for each in priors]
    own, *rivals = [
        {
            "prior": str(prior),
            "verdict": agreed(bases, 1)[0],
            "probability": bases[0]["probability"],
        }
        for prior, bases in zip(priors, tables, strict=True)
    ]
    answers = tables[0]
    if footing.left_out:
        everything = footing.everything.with_columns(basis=repeated(EVERY_BATCH, 1))
        answers = Table.joined(answers, judged(everything, [terms], confidence))
    outlooks = []
    if len(footing.bases) == 1:  # with no one rate, there is nothing to forecast from
        rate = footing.posteriors(evidence.prior)["pooled"]
        for trials in more or [25 * 2**doublings for doublings in range(10)]:
            outlooks.append(_outlook(rate, terms.target, confidence, trials))
            if not more and outlooks[-1]["accept"] + outlooks[-1]["reject"] >= 0.5:
                break
    return Decision(
        verdict=own["verdict"],
        probability=own["probability"],
        confidence=confidence,
        priors_agree=all(rival["verdict"] == own["verdict"] for rival in rivals),
        rivals=rivals,
        batches_left_out=footing.left_out,
        batches_disagree=footing.disagreement is not None,
        answers=answers.only("basis", "batches", "successes", "trials", "probability", "verdict"),
        more=Table.of(outlooks, ("trials", "accept", "reject")),
        evidence=evidence,
        footing=footing,
    )


def outlook_curve(decision: Decision) -> Table:
    """The outlook at many sizes, up to the largest in the decision's table."""
    rate = decision.footing.posteriors(decision.evidence.prior)["pooled"]
    target, most = decision.evidence.terms.target, max(decision.more["trials"])
    assert target is not None
    sizes = np.unique(np.linspace(1, most, 100 if most <= 100_000 else 12).round().astype(int))
    return Table.of([_outlook(rate, target, decision.confidence, size) for size in sizes.tolist()])


def _outlook(rate: Beta, target: Target, confidence: float, trials: int) -> Row:
    """The chances that this many more trials end in accept, and in reject."""
    worst_first = slice(None, None, 1 if target.side == "above" else -1)
    outcomes, pmf = range(trials + 1)[worst_first], beta_binomial(rate, trials)[worst_first]

    def verdicts(successes: int) -> tuple[bool, bool]:
        after = rate.after(successes, trials)
        return verdict_chances(float(target.chance(after.alpha, after.beta)), confidence)

    accepted = bisect_left(outcomes, True, key=lambda successes: verdicts(successes)[0])
    spared = bisect_left(outcomes, True, key=lambda successes: not verdicts(successes)[1])
    accept, reject = (min(float(part.sum()), 1.0) for part in (pmf[accepted:], pmf[:spared]))
    return {"trials": trials, "accept": accept, "reject": reject}
