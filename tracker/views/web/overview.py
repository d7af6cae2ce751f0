"""The collection's page, for `lots` and `due`."""

from collections import Counter

from tracker.analysis.overview import BY_NEED, Overview, WorkList
from tracker.errors import plural
from tracker.model.table import Row
from tracker.views import formatting
from tracker.views.blocks import Block
from tracker.views.pages import overview as words
from tracker.views.pictures.style import anchored_domain
from tracker.views.web.page import render

_MOST_LOTS = 10_000  # past this, a browser is slow to sort the page


def overview(result: Overview) -> str:
    return _page(result, f"{plural(len(result.lots), 'lot')}, in order of need", [])


def work_list(result: WorkList) -> str:
    title = f"{len(result.lots):,} of {plural(len(result.collection.names), 'lot')}"
    return _page(result, f"{title} due by {result.by}", list(words.footnotes(result)))


def _page(result: Overview | WorkList, title: str, footnotes: list[Block]) -> str:
    collection, lots = result.collection, list(result.lots.take(slice(_MOST_LOTS)))
    marks = [lot["mark"] for lot in lots if lot["verdict"] and lot["mark"]]
    ends = [lot[end] for lot in lots for end in ("low", "high")] + marks
    start, end = anchored_domain(min(ends, default=0), max(ends, default=1))
    found = Counter(lot["verdict"] for lot in lots)
    return render(
        "collection.html",
        title=title,
        collection=collection,
        is_work_list=isinstance(result, WorkList),
        lots=lots,
        left_out=len(result.lots) - len(lots),
        verdicts={verdict or "no target": found[verdict] for verdict in BY_NEED if found[verdict]},
        axis=[start, (start + end) / 2, end],
        along=lambda rate: f"{(rate - start) / (end - start):.1%}",
        notes=[*words.how_they_are_seen(collection), *footnotes],
        goal=_goal,
        to_do=words.to_do,
        against_mark=words.against_mark,
        formatting=formatting,
    )


def _goal(lot: Row) -> str:
    if lot["target"]:
        return f"{lot['target'].partition(' ')[0]} {formatting.percent(lot['mark'])}"
    return f"above {formatting.round_percent(lot['mark'])}*"  # the footnote explains the mark
