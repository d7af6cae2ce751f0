"""The class page. Python gives it counts; its script adds them to whichever prior is chosen."""

import math

from scipy import special

from tracker.analysis.curves import steps_at, stops
from tracker.analysis.estimate.fit import CHANGES_WITH_TIME
from tracker.analysis.evidence import Evidence
from tracker.analysis.replay import Replay
from tracker.model import limits
from tracker.model.priors import NAMED
from tracker.model.table import Row, Table, is_present
from tracker.views.pages import phrases
from tracker.views.pages.replay import route_names
from tracker.views.pictures.style import COLOURS, DASHES, standing
from tracker.views.web.page import render

_MADE_UP_TESTS = [
    {"when": f"year {year}", "successes": successes, "trials": 20}
    for year, successes in ((0, 19), (2, 17), (4, 12), (6, 5), (8, 1))
]


def replay(replay: Replay) -> str:
    evidence, target = replay.evidence, replay.evidence.terms.target
    at, own_tests = stops(replay.routes, 400), _falling_tests(evidence)
    routes = []
    for name, route in zip(route_names(replay), replay.routes, strict=True):
        counts = steps_at(route, at).only("successes", "trials")
        routes.append({"name": name} | {key: counts[key].tolist() for key in counts.columns})
    lesson = {
        "prior": {"alpha": evidence.prior.alpha, "beta": evidence.prior.beta},
        "target": target and {"rate": target.rate, "label": f"target: {target}"},
        "unit": evidence.terms.units,
        "stops": at.tolist(),
        "routes": routes,
        "tests": own_tests or _MADE_UP_TESTS,
        "colours": COLOURS,
        "dashes": DASHES,
    }
    return render(
        "class.html",
        title=f"{evidence.name}: does the order matter?" if evidence.name else "Does order matter?",
        evidence=evidence,
        lesson=lesson,
        window=[
            *phrases.window(evidence.scope, evidence.outside_window),
            *phrases.outcomes(evidence.terms),
        ],
        estimate="" if evidence.estimate_is_the_fold else standing(evidence),
        is_order_made_up=any(route.inner_order_made_up for route in replay.routes),
        seed=replay.seed,
        orders=_orders(evidence.successes, evidence.trials),
        has_own_tests=bool(own_tests),
        priors=NAMED,
        limits=limits,
    )


def _falling_tests(evidence: Evidence) -> list[Row]:
    """The lot's tests by date, if they are few enough to deal by hand and show it ageing."""
    found = evidence.record.tests
    tests = Table(when=found.date.astype(str), successes=found.successes, trials=found.trials)
    if evidence.estimate.basis != CHANGES_WITH_TIME or not is_present(found.date).all():
        return []
    has_fallen = found.first.rate.item() - found.newest.rate.item() > 0.25
    return list(tests) if has_fallen and len(tests) <= 8 else []


def _orders(successes: int, trials: int) -> str:
    """In how many orders the trials could have come."""
    digits = -(special.betaln(successes + 1, trials - successes + 1) + math.log(trials + 1))
    digits /= math.log(10)
    if digits < 15:
        return f"{math.comb(trials, successes):,}"
    return f"about 10 to the power {digits:,.0f}"
