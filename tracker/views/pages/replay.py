"""The page of `replay`."""

from collections.abc import Iterator

import numpy as np

from tracker.analysis.curves import spaced, steps_at, thinned
from tracker.analysis.replay import Replay, Route
from tracker.model.beta import Beta
from tracker.views.blocks import ROUTE_MARKS, Line, Listing, Page, Paths
from tracker.views.formatting import numbered, rate
from tracker.views.pages import phrases

_SHORT = 12


def route_names(replay: Replay) -> list[str]:
    names, one = [], replay.evidence.terms.units.removesuffix("s")
    for route in replay.routes:
        order = route.order if len(route.order) <= 20 else route.order[:17] + "..."
        group = {"pooled": "pooled", "batches": "by batch", "seeds": f"by {one}"}
        names.append(f"{order}, {group.get(route.group, f'{route.group} a step')}")
    return numbered(names)


def replay(replay: Replay) -> Page:
    routes, evidence = replay.routes, replay.evidence
    marks = [ROUTE_MARKS[place % len(ROUTE_MARKS)] for place in range(len(routes))]
    names = [f"{mark} {name}" for mark, name in zip(marks, route_names(replay), strict=True)]
    yield from phrases.heading(evidence)
    kept = [thinned(route.steps["mean"], 600) for route in routes]
    paths = [(r.seen[at], r.steps["mean"][at]) for r, at in zip(routes, kept, strict=True)]
    yield Paths(paths, str(routes[0].final))
    yield Listing(
        ["route", ">steps", "lowest mean", "highest mean", "ends on"],
        [
            Line([name, f"{len(route.steps) - 1:,}", *_extremes(route), str(route.final)])
            for name, route in zip(names, routes, strict=True)
        ],
    )
    for start in range(0, len(routes), 6):
        yield _side_by_side(routes[start : start + 6], marks[start : start + 6])
    if lines := [line for pair in zip(names, routes, strict=True) for line in _steps(*pair)]:
        yield Listing(["route", ">step", ">count", "posterior", ">mean"], lines)
    if any(route.inner_order_made_up for route in routes):
        yield "The order inside a batch is made up: its successes are spread evenly through it."
    if replay.seed is not None:
        yield f"Repeat this shuffle with --seed {replay.seed}."
    yield conclusion(replay)
    if evidence.batches_disagree:
        yield (
            "The batches give evidence of differing. Order is irrelevant only to a model with "
            "one rate, and here it is the model that is wrong."
        )
    yield from phrases.beside_the_fold(evidence)


def conclusion(replay: Replay) -> str:
    if not replay.same_final:
        return "The routes do NOT end on the same Beta."
    final = f"{replay.routes[0].final}, mean {rate(replay.final['mean'])}"
    if len(replay.routes) == 1:
        return (
            f"The route ends on {final}; the order as logged ends on {replay.evidence.posterior}."
        )
    return f"Every route ends on {final}."


def _steps(name: str, route: Route) -> Iterator[Line]:
    for place, step in enumerate(route.steps if len(route.steps) - 1 <= _SHORT else []):
        numbers = [phrases.count(step), str(Beta(step["alpha"], step["beta"])), rate(step["mean"])]
        yield Line(["", str(place), *numbers] if place else [name, "", *numbers])


def _extremes(route: Route) -> list[str]:
    means = route.steps["mean"]
    return [f"{rate(means[at])} at {route.seen[at]:,}" for at in (means.argmin(), means.argmax())]


def _side_by_side(routes: list[Route], marks: list[str]) -> Listing:
    """Each route's running mean at some of the trials where a step ends."""
    stops = {int(trial) for route in routes for trial in route.seen[spaced(len(route.steps), 5)]}
    stops |= {int(r.seen[pick(r.steps["mean"])]) for r in routes for pick in (np.argmin, np.argmax)}
    at = np.array(sorted(stops))
    means = [map(rate, steps_at(route, at)["mean"]) for route in routes]
    lines = [Line([f"{stop:,}", *each]) for stop, *each in zip(at, *means, strict=True)]
    return Listing([">trials seen", *(f">mean {mark}" for mark in marks)], lines)
