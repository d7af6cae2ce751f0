"""The report as a web page."""

from dataclasses import replace

from tracker.analysis.estimate.fit import CHANGES_WITH_TIME
from tracker.analysis.report import Report
from tracker.views.pages import phrases
from tracker.views.pages.report import answer
from tracker.views.pages.report_sections import sections
from tracker.views.pictures.estimate import batch_by_batch, likely_rates
from tracker.views.pictures.style import Panel
from tracker.views.pictures.trend import over_time
from tracker.views.web.page import render


def report(report: Report) -> str:
    evidence = report.evidence
    return render(
        "report.html",
        title=f"{phrases.name(evidence)}: test report",
        name=phrases.name(evidence),
        evidence=evidence,
        answer=answer(report),
        panel=_figure(report),
        sections=list(sections(report)),
    )


def _figure(report: Report) -> Panel | None:
    """The one that shows what this lot's estimate rests on."""
    evidence = report.evidence
    if report.trend and evidence.estimate.basis == CHANGES_WITH_TIME:
        return replace(over_time(report.trend), height=280)
    if evidence.batches_disagree:
        return batch_by_batch(evidence)
    return likely_rates(evidence) if evidence.newest.trials else None
