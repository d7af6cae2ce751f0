"""A lot to ask questions of, whether it came from a ledger or from plain counts.

Each question imports its own analysis, since loading them all would slow every command.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

import numpy as np

from tracker.analysis import asking
from tracker.analysis.asking import ViewOptions, confidence_of, rescoped, several
from tracker.analysis.estimate.one_lot import Estimate
from tracker.analysis.evidence import Evidence, counted
from tracker.analysis.scope import Scope
from tracker.errors import InputError, Refusal, option
from tracker.model import limits, parse
from tracker.model.batches import check_lot_trials
from tracker.model.beta import Beta
from tracker.model.columns import table_of
from tracker.model.events import Settings
from tracker.model.fold import Fold
from tracker.model.keywords import with_keywords
from tracker.model.priors import Prior
from tracker.model.table import Table, unfilled
from tracker.model.terms import DEFAULT
from tracker.result import Result
from tracker.views.presenter import Presenter, refusal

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

Result.presenter, Refusal.words = Presenter(), refusal
viewed = with_keywords(ViewOptions, without=["rivals"])
viewed_with_rivals = with_keywords(ViewOptions)


class Lot:
    """A snapshot: get it from `Ledger.lot` or `Lot.from_counts`.

    Each question takes the options of its command, which replace those that the lot was given.
    """

    def __init__(self, whole: Evidence, in_a_ledger: bool) -> None:
        self._whole = whole  # with every batch as it was counted, before any window
        self._in_a_ledger = in_a_ledger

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
        size = len(trials)
        batches = Table(
            batch=np.arange(1, size + 1),
            successes=successes,
            trials=trials,
            date=unfilled("M8[D]", size),
            tray=unfilled("O", size),
            note=unfilled("O", size),
            amended=np.zeros(size, bool),
        )
        return cls(Evidence(name, DEFAULT, batches, table_of([])), False)._with(options)

    @classmethod
    def from_fold(
        cls, fold: Fold, today: Settings, options: ViewOptions, scope: Scope | None = None
    ) -> Lot:
        """For `Ledger`: the lot that is called so `today`, as `fold` has it."""
        number, scope = today.lot, scope or Scope()
        if (lot := fold.lots.get(number)) is None:
            raise InputError(
                f"That lot was opened after event {scope.as_of}. Give a later {option('as_of')}."
            )
        batches, trays = (t.take(t["lot"] == number) for t in (fold.finished, fold.open_trays))
        late = set.union(*fold.chosen_after_data(number))
        whole = Evidence(today.name, lot.terms, batches, trays, scope, 0, lot.note, late)
        return cls(whole, True)._with(options)

    def _with(self, options: ViewOptions) -> Lot:
        if all(value is None for value in options.values()):
            return self
        whole = self._whole
        terms, late = whole.terms.changed(options), whole.chosen_after_data
        if not self._in_a_ledger and (terms.credit or terms.exclude):
            raise InputError(
                f"Plain counts have no outcomes for {option('credit')} or {option('exclude')}. "
                f"Log them in a lot, with {option('rest', 'hard=8')}."
            )
        if self._in_a_ledger and (len(whole.batches) or len(whole.open_trays)):
            given = {each for each in (terms.prior, *terms.rivals) if isinstance(each, Prior)}
            late = late | given - {whole.terms.prior, *whole.terms.rivals}
        scope = rescoped(whole.scope, options)
        return Lot(
            replace(whole, terms=terms, scope=scope, chosen_after_data=late), self._in_a_ledger
        )

    @cached_property
    def _evidence(self) -> Evidence:
        whole = self._whole
        batches = whole.batches.with_columns(lot=np.zeros(len(whole.batches), np.int64))
        batches = counted(batches, [whole.terms])
        chosen = whole.scope.window(batches)
        return replace(whole, batches=chosen, outside_window=len(batches) - len(chosen))

    def __repr__(self) -> str:
        return f"<Lot {self.name!r}: {self.prior} to {self.posterior}>"

    def _repr_html_(self) -> str:
        return self.show()._repr_html_()

    @property
    def name(self) -> str | None:
        return self._whole.name

    @property
    def prior(self) -> Beta:
        return self._whole.prior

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

        return history(self._with(options)._evidence)

    @viewed
    def show(self, hdi: bool = False, **options: Unpack[ViewOptions]) -> Description:
        """The prior beside the posterior, the estimate, and the odds of meeting the target."""
        from tracker.analysis.description import describe

        return describe(self._with(options)._evidence, hdi)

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

        if all(isinstance(each, int) for each in several(order)) and order:
            order = ",".join(map(str, several(order)))
        orders, groups = (
            ["".join(str(each).lower().split()) for each in several(typed)]
            for typed in (order, group)
        )
        return replay(self._with(options)._evidence, orders, groups, seed)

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
        return _worded(sensitivity(self._with(options)._evidence, mean, sure))

    @viewed_with_rivals
    def decide(
        self,
        confidence: parse.RateLike = 0.95,
        more: int | Sequence[int] = (),
        costs: asking.CostsLike | None = None,
        **options: Unpack[ViewOptions],
    ) -> Decision:
        """The verdict, and the chances that more trials would give one.

        `costs` are those of accepting wrongly and of rejecting wrongly.
        """
        from tracker.analysis.decision import decide

        sizes = [parse.whole(n, option("more"), limits.FORECAST_TRIALS) for n in several(more)]
        if_wrong = None if costs is None else asking.costs_of(costs)
        evidence = self._with(options)._evidence
        return decide(evidence, confidence_of(confidence), sizes, if_wrong)

    @viewed
    def predict(self, next: int, **options: Unpack[ViewOptions]) -> Forecast:
        """The forecast for one new tray of that many trials."""
        from tracker.analysis.forecasts import forecast

        trials = parse.whole(next, option("next"), limits.FORECAST_TRIALS)
        return forecast(self._with(options)._evidence, trials)

    @viewed
    def sow(
        self, want: int, confidence: parse.RateLike = 0.95, **options: Unpack[ViewOptions]
    ) -> Sowing:
        """The fewest trials that give `want` successes with that confidence."""
        from tracker.analysis.forecasts import sowing

        want = parse.whole(want, option("want"), limits.FORECAST_TRIALS)
        sure = parse.rate(confidence, "A confidence")
        return sowing(self._with(options)._evidence, want, sure)

    @viewed
    def trend(self, confidence: parse.RateLike = 0.95, **options: Unpack[ViewOptions]) -> Trend:
        """The rate against the calendar, from the first test to the years ahead."""
        from tracker.analysis.trend import trend

        return trend(self._with(options)._evidence, confidence_of(confidence))

    @viewed
    def tolerance(
        self, label: parse.RateLike | None = None, **options: Unpack[ViewOptions]
    ) -> Tolerance:
        """The newest test, held to the tolerances between replicates and against a label."""
        from tracker.analysis.tolerance import tolerance

        claimed = None if label is None else asking.label_of(label)
        return tolerance(self._with(options)._evidence, claimed)

    @viewed
    def compare(
        self, *others: Lot, against: Lot | None = None, **options: Unpack[ViewOptions]
    ) -> Comparison:
        """Each lot's chance of being best, and each difference; or only those `against` one lot."""
        if not all(isinstance(each, Lot) for each in (*others, against or self)):
            raise InputError("Compare with other Lots, as in lot.compare(ledger.lot(name)).")
        lots = {each: each._with(options) for each in (self, *others, against or self)}
        return compared([lots[each] for each in (self, *others)], against and lots[against])

    @viewed_with_rivals
    def report(self, confidence: parse.RateLike = 0.95, **options: Unpack[ViewOptions]) -> Report:
        """The lot's whole case. `Ledger.report` adds the corrections and the event to cite."""
        from tracker.analysis.report import report

        made = report(self._with(options)._evidence, confidence_of(confidence))
        return replace(made, sensitivity=_worded(made.sensitivity))


def compared(lots: Sequence[Lot], against: Lot | None) -> Comparison:
    """`against` may be one of the lots, or another of the same name, or else it joins them."""
    from tracker.analysis.comparison import compare

    if against and against.name:
        against = next((each for each in lots if each.name == against.name), against)
    every = list(lots) if against is None or against in lots else [*lots, against]
    if len(every) < 2:
        raise InputError("A comparison needs two lots or more. Name another.")
    control = None if against is None else every.index(against)
    return compare([each._evidence for each in every], control)


def _worded(result: Sensitivity) -> Sensitivity:
    from tracker.views.pages.sensitivity import paragraph, tipping_sentence

    return replace(result, text=paragraph(result), tipping_text=tipping_sentence(result))
