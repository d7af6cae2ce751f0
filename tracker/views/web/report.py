"""The report as a web page."""

from tracker.analysis.report import Report
from tracker.views.pages import report as words
from tracker.views.pictures.panels import panels_of
from tracker.views.web.page import render


def report(report: Report) -> str:
    panels = [panel for each in words.pictured(report) for panel in panels_of(each)]
    blocks = list(words.report(report))[1:]
    return render("picture.html", title=report.evidence.title, panels=panels, blocks=blocks)
