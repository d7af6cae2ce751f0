"""The page of `decide`."""

from tracker.analysis.verdicts import DISAGREE, Decision
from tracker.model.figures import chance
from tracker.views.blocks import Line, Page, listing
from tracker.views.pages import phrases


def verdict_sentence(decision: Decision) -> str:
    target, sure = decision.evidence.terms.target, decision.confidence
    found = f"probability of a rate {target} is {chance(decision.probability)}"
    reasons = {
        "accept": f"The {found}, and accepting takes {sure:.10g}",
        "reject": f"The {found}, and {1 - sure:.10g} or less rejects",
        "undecided": f"The {found}: short of {sure:.10g} to accept, over {1 - sure:.10g} to reject",
        "untested": f"Under the prior alone, the {found}",
        DISAGREE: f"Whether the rate is {target} depends on which batches you trust",
    }
    return f"Verdict: {decision.verdict}. {reasons[decision.verdict]}."


def decision(decision: Decision) -> Page:
    evidence = decision.evidence
    yield from phrases.heading(evidence)
    yield verdict_sentence(decision)
    yield from phrases.guards(evidence, decision.footing)
    if len(decision.answers) > 1:
        yield listing(
            ["basis", ">batches", ">count", f">P({evidence.terms.target})", "verdict"],
            decision.answers,
            lambda row: Line(
                [
                    row["basis"],
                    f"{row['batches']:,}",
                    phrases.count(row),
                    chance(row["probability"]),
                    row["verdict"],
                ]
            ),
        )
    for rival in decision.rivals:
        if rival["verdict"] != decision.verdict:
            yield (
                f"Under the prior {rival['prior']} the verdict would be {rival['verdict']} "
                f"({chance(rival['probability'])})."
            )
    if decision.rivals and decision.priors_agree and evidence.trials:
        yield "Every rival prior gives the same verdict."
    if len(decision.more):
        yield listing(
            [">more trials", ">chance of accept", ">chance of reject"],
            decision.more,
            lambda row: Line([f"{row['trials']:,}", chance(row["accept"]), chance(row["reject"])]),
        )
    else:
        yield "Without one rate, there is no telling what more trials would bring."
    yield from phrases.open_trays(evidence)
    yield "This is a statement of belief, not an error rate or a legal seed test."
