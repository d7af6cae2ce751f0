"""Everything about one lot, for a page to hand in."""

from dataclasses import dataclass, field

from tracker.analysis.decision import Decision, decide
from tracker.analysis.description import Description, describe
from tracker.analysis.event_log import EventLog
from tracker.analysis.evidence import Evidence
from tracker.analysis.forecasts import Forecast, forecast
from tracker.analysis.history import History, history
from tracker.analysis.replay import Replay, replay
from tracker.analysis.sensitivity import Sensitivity, sensitivity
from tracker.analysis.trend import Trend, trend
from tracker.errors import Options
from tracker.model.table import Table
from tracker.result import Result


@dataclass(frozen=True)
class Report(Result):
    description: Description
    decision: Decision | None
    trend: Trend | None  # where the lot has a dated test
    history: History
    replay: Replay | None
    sensitivity: Sensitivity
    forecast: Forecast
    story: EventLog | None
    options: Options | None  # the keywords that make this report again
    evidence: Evidence = field(repr=False)

    @property
    def rows(self) -> Table:
        return self.history.rows


def report(evidence: Evidence, confidence: float) -> Report:
    return Report(
        description=describe(evidence),
        decision=decide(evidence, confidence) if evidence.terms.target else None,
        trend=trend(evidence, confidence) if evidence.newest.date else None,
        history=history(evidence),
        replay=replay(evidence, (), (), None) if evidence.trials else None,
        sensitivity=sensitivity(evidence, None, confidence),
        forecast=forecast(evidence, 100),
        story=None,
        options=None,
        evidence=evidence,
    )
