"""The sections of the report."""

from collections.abc import Iterator

from tracker.analysis.report import Report
from tracker.result import Result
from tracker.views import page
from tracker.views.blocks import Block, Page, Paste, Title
from tracker.views.commands import command
from tracker.views.pages import phrases
from tracker.views.pages.decision import due_sentence, verdict_sentence
from tracker.views.pages.replay import conclusion


def answer(report: Report) -> Page:
    evidence = report.evidence
    yield from phrases.lead(evidence)
    if report.decision:
        yield verdict_sentence(report.decision)
    if report.trend and report.trend.due:
        yield due_sentence(report.trend.due, evidence)
    yield from phrases.on_what_terms(evidence)
    yield from phrases.window(evidence.scope, evidence.outside_window)


def pictured(report: Report) -> list[Result]:
    counted = [report.history, report.replay] if report.replay else []
    over_time = [report.trend] if report.trend and not report.description.estimate.is_exact else []
    return [*over_time, report.description, *counted, report.sensitivity]


def sections(report: Report) -> Iterator[tuple[str, list[Block]]]:
    heading = [*phrases.heading(report.evidence), *phrases.lead(report.evidence)]

    def body(result: Result) -> list[Block]:
        return [block for block in page(result) if block not in heading]

    yield "History", body(report.history)
    if report.story:
        yield "Settings and corrections", body(report.story)
    yield "Prior and posterior", body(report.description)
    if report.decision:
        yield "Decision", body(report.decision)
    yield "Forecast", body(report.forecast)
    yield "Sensitivity to the prior", body(report.sensitivity)
    if report.replay:
        yield "Order of the counts", [conclusion(report.replay)]
    if report.options is not None and report.evidence.name:
        last = f"This is the ledger as of event {report.evidence.scope.as_of}. To make it again:"
        yield (
            "Reproducing this",
            [
                last,
                Paste(
                    command("report", report.evidence.name, **report.options, output="report.html")
                ),
            ],
        )


def report(report: Report) -> Page:
    yield Title(report.evidence.title)
    yield from answer(report)
    for title, blocks in sections(report):
        yield Title(title)
        yield from blocks
