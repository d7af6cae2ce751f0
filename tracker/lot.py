"""A lot to ask questions of, whether it came from a ledger or from plain counts.

Each question imports its own analysis, since loading them all would slow every command.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

import numpy as np

from tracker.analysis.estimate.one_lot import Estimate
from tracker.analysis.evidence import Evidence
from tracker.errors import InputError, option
from tracker.model import limits, parse
from tracker.model.batches import check_lot_trials
from tracker.model.beta import Beta
from tracker.model.columns import EVENT_COLUMNS
from tracker.model.keywords import with_keywords
from tracker.model.table import Table
from tracker.model.terms import DEFAULT
from tracker.view_options import (
    CostsLike,
    ViewOptions,
    confidence_of,
    costs_of,
    groups_of,
    label_of,
    orders_of,
    seen_with,
)

if TYPE_CHECKING:
    from tracker.analysis.comparison import Comparison
    from tracker.analysis.decision import Decision
    from tracker.analysis.description import Description
    from tracker.analysis.forecasts import Forecast, Sowing
    from tracker.analysis.history import History
    from tracker.analysis.replay import Replay
    from tracker.analysis.report import Report
    from tracker.analysis.sensitivity import Sensitivity
    from tracker.analysis.tolerance import Tolerance
    from tracker.analysis.trend import Trend

TOO_FEW_TO_COMPARE = (
    "A comparison needs two lots. Name another, or a pattern that matches two or more."
)
viewed = with_keywords(ViewOptions, without=["rivals"])
viewed_with_rivals = with_keywords(ViewOptions)


class Lot:
    """A snapshot: get it from `Ledger.lot` or `Lot.from_counts`.

    Each question takes the options of its command, which replace those that the lot was given.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    @classmethod
    @viewed_with_rivals
    def from_counts(
        cls,
        counts: str | Iterable[parse.CountLike] = (),
        name: str | None = None,
        **options: Unpack[ViewOptions],
    ) -> Lot:
        """Counts with no ledger, such as "14/20,12/20", [(14, 20), (12, 20)] or [1, 0, 1]."""
        successes, trials = np.array(parse.counts(counts), np.int64).reshape(-1, 2).T
        check_lot_trials(int(trials.sum()))
        kinds = EVENT_COLUMNS | {"amended": "?"}
        batches = Table.blank(kinds, len(trials)).with_columns(
            batch=np.arange(1, len(trials) + 1), successes=successes, trials=trials
        )
        return cls(seen_with(Evidence(name, DEFAULT, batches, Table.blank(kinds)), options))

    def __repr__(self) -> str:
        return f"<Lot {self.name!r}: {self.prior} to {self.posterior}>"

    def _repr_html_(self) -> str:
        return self.show()._repr_html_()

    @property
    def name(self) -> str | None:
        return self._evidence.name

    @property
    def prior(self) -> Beta:
        return self._evidence.prior

    @property
    def posterior(self) -> Beta:
        """The exact Beta of every batch, as one rate."""
        return self._evidence.posterior

    @property
    def estimate(self) -> Estimate:
        """What the rate is on the day asked about, allowing for trays and time."""
        return self._evidence.estimate

    @viewed
    def history(self, **options: Unpack[ViewOptions]) -> History:
        """The prior, then the posterior after each batch."""
        from tracker.analysis.history import history

        return history(seen_with(self._evidence, options))

    @viewed
    def show(self, hdi: bool = False, **options: Unpack[ViewOptions]) -> Description:
        """The prior beside the posterior, the estimate, and the odds of meeting the target."""
        from tracker.analysis.description import describe

        return describe(seen_with(self._evidence, options), hdi)

    @viewed
    def replay(
        self,
        order: str | Sequence[str | int] = (),
        group: str | int | Sequence[str | int] = (),
        seed: int | None = None,
        **options: Unpack[ViewOptions],
    ) -> Replay:
        """Every order crossed with every group. An order of batches is "2,1,3" or [2, 1, 3]."""
        from tracker.analysis.replay import replay

        orders, groups = orders_of(order), groups_of(group)
        seed = None if seed is None else parse.whole(seed, option("seed"), least=0)
        return replay(seen_with(self._evidence, options), orders, groups, seed)

    @viewed_with_rivals
    def sensitivity(
        self,
        skeptic: parse.RateLike | None = None,
        confidence: parse.RateLike = 0.95,
        **options: Unpack[ViewOptions],
    ) -> Sensitivity:
        """The same counts under the lot's prior and its rivals."""
        from tracker.analysis.sensitivity import sensitivity

        mean = None if skeptic is None else parse.rate(skeptic, "A skeptic's mean")
        sure = parse.rate(confidence, "A confidence")
        return _worded(sensitivity(seen_with(self._evidence, options), mean, sure))

    @viewed_with_rivals
    def decide(
        self,
        confidence: parse.RateLike = 0.95,
        more: int | Sequence[int] = (),
        costs: CostsLike | None = None,
        **options: Unpack[ViewOptions],
    ) -> Decision:
        """The verdict, and the chances that more trials would give one.

        `costs` are those of accepting wrongly and of rejecting wrongly.
        """
        from tracker.analysis.decision import decide

        sizes = [
            parse.whole(n, option("more"), limits.FORECAST_TRIALS) for n in parse.several(more)
        ]
        if_wrong = None if costs is None else costs_of(costs)
        evidence = seen_with(self._evidence, options)
        return decide(evidence, confidence_of(confidence), sizes, if_wrong)

    @viewed
    def predict(self, next: int, **options: Unpack[ViewOptions]) -> Forecast:
        """The forecast for one new tray of that many trials."""
        from tracker.analysis.forecasts import forecast

        trials = parse.whole(next, option("next"), limits.FORECAST_TRIALS)
        return forecast(seen_with(self._evidence, options), trials)

    @viewed
    def sow(
        self, want: int, confidence: parse.RateLike = 0.95, **options: Unpack[ViewOptions]
    ) -> Sowing:
        """The fewest trials that give `want` successes with that confidence."""
        from tracker.analysis.forecasts import sowing

        want = parse.whole(want, option("want"), limits.FORECAST_TRIALS)
        sure = parse.rate(confidence, "A confidence")
        return sowing(seen_with(self._evidence, options), want, sure)

    @viewed
    def trend(self, confidence: parse.RateLike = 0.95, **options: Unpack[ViewOptions]) -> Trend:
        """The rate against the calendar, from the first test to the years ahead."""
        from tracker.analysis.trend import trend

        return trend(seen_with(self._evidence, options), confidence_of(confidence))

    @viewed
    def tolerance(
        self, label: parse.RateLike | None = None, **options: Unpack[ViewOptions]
    ) -> Tolerance:
        """The newest test, held to the tolerances between replicates and against a label."""
        from tracker.analysis.tolerance import tolerance

        claimed = None if label is None else label_of(label)
        return tolerance(seen_with(self._evidence, options), claimed)

    @viewed
    def compare(
        self, *others: Lot, against: Lot | None = None, **options: Unpack[ViewOptions]
    ) -> Comparison:
        """Each lot's chance of being best, and each difference; or only those `against` one lot."""
        from tracker.analysis.comparison import compare

        lots = [self, *others]
        if not all(isinstance(each, Lot) for each in (*lots, against or self)):
            raise InputError("Compare with other Lots, as in lot.compare(ledger.lot(name)).")
        if against and against.name:  # it may be one of them, read from the ledger once more
            against = next((each for each in lots if each.name == against.name), against)
        if against and against not in lots:
            lots.append(against)
        if len(lots) < 2:
            raise InputError(TOO_FEW_TO_COMPARE)
        control = None if against is None else lots.index(against)
        return compare([seen_with(each._evidence, options) for each in lots], control)

    @viewed_with_rivals
    def report(self, confidence: parse.RateLike = 0.95, **options: Unpack[ViewOptions]) -> Report:
        """The lot's whole case. `Ledger.report` adds the corrections and the event to cite."""
        from tracker.analysis.report import report

        made = report(seen_with(self._evidence, options), confidence_of(confidence))
        return replace(made, sensitivity=_worded(made.sensitivity))


def _worded(result: Sensitivity) -> Sensitivity:
    from tracker.views.pages.sensitivity import paragraph, tipping_sentence

    return replace(result, text=paragraph(result), tipping_text=tipping_sentence(result))
