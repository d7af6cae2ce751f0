"""A lot to ask questions of, whether it came from a ledger or from plain counts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from tracker.analysis import description, forecasts, history, replay, report, sensitivity, verdicts
from tracker.analysis.evidence import Evidence, Scope
from tracker.errors import InputError
from tracker.model import limits, parse
from tracker.model.beta import Beta
from tracker.model.events import LotEvent, batch_events
from tracker.model.fold import State, check_lot_trials
from tracker.model.table import Table, repeated
from tracker.model.terms import DEFAULT, TermOptions
from tracker.result import Result
from tracker.views.presenter import Presenter

Result.presenter = Presenter()


class ViewOptions(TermOptions, total=False):
    """Ways to look at a lot. None of them writes anything."""

    level: parse.RateLike
    since: parse.DateLike | None
    last: int | None
    pooled: bool


def scope_of(options: ViewOptions, as_of: int | None = None) -> Scope:
    check_options(options, ViewOptions)
    since, last = options.get("since"), options.get("last")
    return Scope(
        level=parse.rate(options.get("level", 0.95), "A level"),
        since=None if since is None else parse.date(since),
        last=None if last is None else parse.whole(last, "--last"),
        pooled=options.get("pooled", False),
        as_of=as_of,
    )


def check_options(given: Iterable[str], known: type) -> None:
    if unknown := set(given) - set(known.__annotations__):
        choices = ", ".join(known.__annotations__)
        raise InputError(f"There is no option {unknown.pop()!r}. Choose from {choices}.")


def confidence_of(typed: parse.RateLike) -> float:
    if (confidence := parse.rate(typed, "A confidence")) < 0.5:
        raise InputError("A verdict needs a confidence of 0.5 or more, such as 0.95.")
    return confidence


class Lot:
    """A snapshot: get it from `Ledger.lot` or `Lot.from_counts`."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    @classmethod
    def from_counts(
        cls,
        counts: str | Iterable[parse.CountLike] = (),
        name: str | None = None,
        **options: Unpack[ViewOptions],
    ) -> "Lot":
        """Plain counts, such as "14/20,12/20" or [(14, 20), (12, 20)], with no ledger."""
        successes, trials = np.array(parse.counts(counts), np.int64).reshape(-1, 2).T
        check_lot_trials(int(trials.sum()))
        size = len(trials)
        batches = Table(
            batch=np.arange(1, size + 1),
            successes=successes,
            trials=trials,
            date=np.full(size, None, "M8[D]"),
            tray=repeated(None, size),
            note=repeated(None, size),
            amended=np.zeros(size, bool),
        )
        return cls._viewed(Evidence(name, DEFAULT, batches, batch_events([])), options, None)

    @classmethod
    def from_state(
        cls, state: State, today: LotEvent, options: ViewOptions, as_of: int | None = None
    ) -> "Lot":
        """For `Ledger`: the lot that is called so `today`, as `state` has it."""
        number, name = today.lot, today.name
        if (lot := state.lots.get(number)) is None:
            raise InputError(f"That lot was opened after event {as_of}. Give a later --as-of.")
        batches, trays = (t.take(t["lot"] == number) for t in (state.finished, state.open_trays))
        late_prior, late_rivals = state.chosen_after_data(number)
        own = lot.terms.changed(options).prior
        late = (late_prior if own == lot.terms.prior else set()) | late_rivals
        evidence = Evidence(name, lot.terms, batches, trays, note=lot.note, chosen_after_data=late)
        return cls._viewed(evidence, options, as_of)

    @classmethod
    def _viewed(cls, evidence: Evidence, options: ViewOptions, as_of: int | None) -> "Lot":
        scope, total = scope_of(options, as_of), len(evidence.batches)
        batches = scope.window(evidence.batches.with_columns(lot=np.zeros(total, np.int64)))
        terms = evidence.terms.changed(options)
        return cls(
            replace(
                evidence,
                terms=terms,
                batches=batches,
                scope=scope,
                outside_window=total - len(batches),
            )
        )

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
        return self._evidence.posterior

    def history(self) -> history.History:
        """The prior, then the posterior after each batch."""
        return history.history(self._evidence)

    def show(self, hdi: bool = False) -> description.Description:
        """The prior beside the posterior, and the odds of meeting the target."""
        return description.describe(self._evidence, hdi)

    def replay(
        self,
        order: str | Sequence[str | int] = (),
        group: str | int | Sequence[str | int] = (),
        seed: int | None = None,
    ) -> replay.Replay:
        """Every order crossed with every group. An order of batches is "2,1,3" or [2, 1, 3]."""
        if all(isinstance(each, int) for each in _several(order)) and order:
            order = ",".join(map(str, _several(order)))
        orders, groups = (
            ["".join(str(each).lower().split()) for each in _several(typed)]
            for typed in (order, group)
        )
        return replay.replay(self._evidence, orders, groups, seed)

    def sensitivity(
        self, skeptic: parse.RateLike | None = None, confidence: parse.RateLike = 0.95
    ) -> sensitivity.Sensitivity:
        """The same counts under the lot's prior and its rivals."""
        mean = None if skeptic is None else parse.rate(skeptic, "A skeptic's mean")
        return sensitivity.sensitivity(self._evidence, mean, parse.rate(confidence, "A confidence"))

    def decide(
        self, confidence: parse.RateLike = 0.95, more: int | Sequence[int] = ()
    ) -> verdicts.Decision:
        """The verdict, and the chances that more trials would give one."""
        sizes = [parse.whole(each, "--more", limits.FORECAST_TRIALS) for each in _several(more)]
        return verdicts.decide(self._evidence, confidence_of(confidence), sizes)

    def predict(self, next: int) -> forecasts.Forecast:
        """The forecast for that many new trials."""
        return forecasts.forecast(
            self._evidence, parse.whole(next, "--next", limits.FORECAST_TRIALS)
        )

    def sow(self, want: int, confidence: parse.RateLike = 0.95) -> forecasts.Sowing:
        """The fewest trials that give `want` successes with that confidence."""
        want = parse.whole(want, "--want", limits.FORECAST_TRIALS)
        return forecasts.sowing(self._evidence, want, parse.rate(confidence, "A confidence"))

    def compare(self, other: "Lot") -> forecasts.Comparison:
        """The probability that this lot has the higher rate."""
        if not isinstance(other, Lot):
            raise InputError("Compare with another Lot, as in lot.compare(ledger.lot(name)).")
        return forecasts.compare(self._evidence, other._evidence)

    def report(self, confidence: parse.RateLike = 0.95) -> report.Report:
        """All of the above. `Ledger.report` adds the corrections and the event to cite."""
        return report.report(self._evidence, confidence_of(confidence))


def _several(typed: str | int | Iterable[str | int]) -> list[str | int]:
    return list(typed) if isinstance(typed, Iterable) and not isinstance(typed, str) else [typed]
