"""The page of `decide`."""

import datetime as dt

from tracker.analysis.decision import Decision
from tracker.analysis.evidence import Evidence
from tracker.analysis.verdicts import AGED, OUT_OF_TOLERANCE, PRIOR_ALONE, REJECTED_WHEN_TESTED
from tracker.views.blocks import Line, Page, listing
from tracker.views.formatting import amount, chance
from tracker.views.pages import phrases


def decision(decision: Decision) -> Page:
    evidence, unit = decision.evidence, decision.evidence.terms.units
    yield from phrases.heading(evidence)
    yield from phrases.lead(evidence)
    yield ""
    yield verdict_sentence(decision)
    if decision.due and (decision.verdict == "accept" or decision.reason == AGED):
        yield due_sentence(decision.due, evidence)
    yield from _rivals(decision)
    if costs := decision.costs:
        yield (
            f"The expected cost of accepting is {amount(costs.accept)}, and of rejecting "
            f"{amount(costs.reject)}: if you must choose now, {costs.choice}."
        )
    if decision.reason == OUT_OF_TOLERANCE:
        yield "Until the test is repeated, no chances of a verdict are shown."
    else:
        yield listing(
            [f">more {unit}", ">chance of accept", ">chance of reject"],
            decision.more,
            lambda row: Line([f"{row['trials']:,}", chance(row["accept"]), chance(row["reject"])]),
        )
    yield from phrases.open_trays(evidence)
    legal = " or a legal seed test" if unit == "seeds" else ""
    yield f"This is a statement of belief, not an error rate{legal}."


def verdict_sentence(decision: Decision) -> str:
    target, sure = decision.evidence.terms.target, decision.confidence
    found = f"probability of a rate {target} is {chance(decision.probability)}"
    why = {
        "accept": f"The {found}, and accepting takes {sure:.10g}",
        "reject": f"The {found}, and {1 - sure:.10g} or less rejects",
        "undecided": f"The {found}: short of {sure:.10g} to accept, over {1 - sure:.10g} to reject",
        "untested": f"Under the prior alone, the {found}",
        AGED: f"It was accepted at its last test, but now the {found}, short of {sure:.10g}",
        REJECTED_WHEN_TESTED: f"It was rejected at its last test. The {found} now, but only "
        "because an old test is less sure: age does not raise the rate",
        PRIOR_ALONE: f"The {found}, but the observed rate is on the other side of the target, "
        "and a prior alone gives no verdict",
        OUT_OF_TOLERANCE: "The replicates of the newest test differ by more than 7 CFR 201.55 "
        "allows, as `tracker tolerance` shows, so the test must be repeated",
    }
    return f"Verdict: {decision.verdict}. {why[decision.reason or decision.verdict]}."


def due_sentence(due: dt.date, evidence: Evidence) -> str:
    if due > evidence.estimate.on:
        return f"It is due for a retest on {due}."
    return f"It has been due for a retest since {due}."


def _rivals(decision: Decision) -> Page:
    for rival in decision.rivals:
        late = ", chosen after the first count was seen," * rival["chosen_after_data"]
        alone = ", on that prior alone" * (rival["reason"] == PRIOR_ALONE)
        if late or rival["verdict"] != decision.verdict:
            yield (
                f"Under the prior {rival['prior']}{late} the verdict would be {rival['verdict']} "
                f"({chance(rival['probability'])}{alone})."
            )
    if decision.rivals and decision.priors_agree and decision.verdict != "untested":
        yield "Every rival prior gives the same verdict."
