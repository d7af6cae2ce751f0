"""The options that make a report again: the same on any later day, and on the command line."""

from tracker.analysis.evidence import Evidence
from tracker.errors import Options
from tracker.model.priors import Prior
from tracker.model.terms import Rival

_DEFAULTS = {("level", "0.95"), ("confidence", "0.95")}


def pinned(given: Options, evidence: Evidence) -> Options:
    scope, terms = evidence.scope, evidence.terms
    options = {"as_of": scope.as_of} | given | {"since": scope.since, "on": scope.on}
    if not isinstance(given.get("prior"), str | None):
        options["prior"] = _spelled(terms.prior)
    if given.get("rivals"):
        options["rivals"] = list(map(_spelled, terms.rivals))
    return {key: value for key, value in options.items() if (key, str(value)) not in _DEFAULTS}


def _spelled(prior: Rival) -> str:
    if not isinstance(prior, Prior):
        return prior
    shapes = f"{prior.shapes.alpha!r},{prior.shapes.beta!r}"
    return f"{prior.name}:{shapes}" if prior.name else shapes
