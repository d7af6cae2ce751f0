"""The sections of the report."""

from collections.abc import Iterator

from tracker.analysis.report import Report
from tracker.errors import command
from tracker.result import Result
from tracker.views import page
from tracker.views.blocks import Block, Page, Paste, Title
from tracker.views.pages import phrases
from tracker.views.pages.replay import conclusion
from tracker.views.pages.verdicts import verdict_sentence


def answer(report: Report) -> Page:
    evidence, posterior = report.evidence, report.description.posterior
    if report.decision:
        yield verdict_sentence(report.decision)
        yield from phrases.guards(evidence, report.decision.footing)
    else:
        yield from phrases.doubts(evidence)
    yield (
        f"With {phrases.counted(evidence)}, the posterior is {posterior.shapes}: "
        f"{phrases.estimate(posterior, evidence.scope.level)}."
    )
    yield from phrases.window(evidence.scope, evidence.outside_window)


def pictured(report: Report) -> list[Result]:
    counted = [report.history, report.replay] if report.replay else []
    return [report.description, *counted, report.sensitivity]


def sections(report: Report) -> Iterator[tuple[str, list[Block]]]:
    heading = list(phrases.heading(report.evidence))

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
        options = [*report.options, "-o", "report.html"]
        yield (
            "Reproducing this",
            [last, Paste(command("report", report.evidence.name, options=options))],
        )


def report(report: Report) -> Page:
    yield Title(report.evidence.title)
    yield from answer(report)
    for title, blocks in sections(report):
        yield Title(title)
        yield from blocks
