"""The page of `history`."""

from tracker.analysis.history import History
from tracker.model.beta import Beta
from tracker.model.table import Row
from tracker.views import formatting
from tracker.views.blocks import Line, Page, Span, listing
from tracker.views.formatting import rate
from tracker.views.pages import phrases


def history(history: History) -> Page:
    evidence, last = history.evidence, history.steps[-1]
    level, target = formatting.percent(evidence.scope.level), evidence.terms.target

    def line(step: Row) -> Line:
        cells = [
            f"{step['batch'] or ''}{'*' * step['amended']}",
            str(step["date"] or "") if step["batch"] else "prior",
            step["tray"] or "",
            phrases.count(step),
            formatting.seen(step["successes"], step["trials"]),
            str(Beta(step["alpha"], step["beta"])),
            rate(step["mean"]),
            formatting.interval(step["low"], step["high"], "-"),
        ]
        return Line(cells, Span(step["low"], step["mean"], step["high"]), step["note"])

    yield from phrases.heading(evidence)
    headings = [">#", "date", "tray", ">count", ">seen", "posterior", ">mean", f"{level} interval"]
    yield listing(headings, history.steps, line, spare=["seen"])
    if history.steps["amended"].any():
        yield "* amended: `tracker events` says from what, when and why."
    summary = phrases.summary(last["mean"], last["low"], last["high"], evidence.scope.level)
    yield f"Posterior {summary}."
    if target:
        yield phrases.probability(target, evidence.posterior)
    yield from phrases.beside_the_fold(evidence)
    yield from phrases.open_trays(evidence)
