"""The page of `compare`."""

from tracker.analysis.comparison import Comparison
from tracker.analysis.evidence import Evidence
from tracker.model.table import Row
from tracker.views import formatting
from tracker.views.blocks import Line, Listing, Page, listing
from tracker.views.formatting import chance, percent, rate
from tracker.views.pages import phrases


def comparison(result: Comparison) -> Page:
    scope = result.evidence[0].scope
    interval = f"{percent(scope.level)} interval"
    yield from phrases.window(scope, sum(each.outside_window for each in result.evidence))
    lines = [_lot(row, lot) for row, lot in zip(result.lots, result.evidence, strict=True)]
    yield Listing(["lot", ">count", ">estimate", interval, ">chance best", "basis"], lines)
    if len(result.pairs) == 1:
        yield from pair_sentences(result)
    else:
        headings = ["first", "second", ">P(first higher)", ">difference", interval]
        yield listing(headings, result.pairs, _pair)


def pair_sentences(result: Comparison) -> list[str]:
    pair, level = result.pairs[0], percent(result.evidence[0].scope.level)
    difference, low, high = _signed(pair)
    return [
        f"The probability that {pair['first']} has a higher rate than {pair['second']} is "
        f"{chance(pair['p_first_higher'])}.",
        f"The first less the second is {difference}, with a {level} interval of {low} to {high}.",
    ]


def _lot(row: Row, lot: Evidence) -> Line:
    cells = [
        row["lot"],
        f"{lot.successes}/{lot.trials}",
        rate(row["mean"]),
        formatting.interval(row["low"], row["high"], "-"),
        chance(row["p_best"]),
        "pooled" if lot.scope.pooled else row["basis"],
    ]
    remarks = [phrases.in_a_growers_words(lot)] if row["last_test"] or not lot.trials else []
    if target := lot.terms.target:
        remarks.append(phrases.probability(target, lot.estimate))
    remarks += map(str, [*phrases.on_what_terms(lot), *phrases.notices(lot)])
    return Line(cells, remark=" ".join(remarks))


def _pair(pair: Row) -> Line:
    difference, low, high = _signed(pair)
    names = [pair["first"], pair["second"]]
    return Line([*names, chance(pair["p_first_higher"]), difference, f"{low} to {high}"])


def _signed(pair: Row) -> list[str]:
    decimals = max(formatting.places(pair["high"] - pair["low"]), 4)
    return [f"{pair[key]:+.{decimals}f}" for key in ("difference", "low", "high")]
