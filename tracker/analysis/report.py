"""Everything about one lot, for a page to hand in."""

from dataclasses import dataclass, field

from tracker.analysis.decision import Decision, decide, judge_of
from tracker.analysis.estimate.fit import CHANGES_WITH_TIME
from tracker.analysis.event_log import EventLog
from tracker.analysis.evidence import Evidence
from tracker.analysis.forecasts import Forecast, forecast
from tracker.analysis.history import History, history
from tracker.analysis.sensitivity import Sensitivity, sensitivity
from tracker.analysis.trend import Trend, trend
from tracker.errors import Options
from tracker.model.table import Table
from tracker.result import Result


@dataclass(frozen=True)
class Report(Result):
    decision: Decision | None
    trend: Trend | None  # where the lot has a dated test
    has_declined: bool  # with no target: whether it has aged to below the seed banks' mark
    history: History
    sensitivity: Sensitivity
    forecast: Forecast
    evidence: Evidence = field(repr=False)
    corrections: EventLog | None = None  # these two are for a lot in a ledger
    options: Options | None = None  # the keywords that make this report again

    @property
    def rows(self) -> Table:
        return self.history.rows


def report(evidence: Evidence, confidence: float) -> Report:
    judged = judge_of(evidence, confidence).verdicts(evidence.days).verdict.item()
    has_aged = evidence.estimate.basis == CHANGES_WITH_TIME
    return Report(
        decision=decide(evidence, confidence) if evidence.terms.target else None,
        trend=trend(evidence, confidence) if evidence.newest.date else None,
        has_declined=not evidence.terms.target and has_aged and judged == "reject",
        history=history(evidence),
        sensitivity=sensitivity(evidence, None, confidence),
        forecast=forecast(evidence, 100),
        evidence=evidence,
    )
