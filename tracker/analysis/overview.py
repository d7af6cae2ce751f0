"""Every lot at once: how each stands, and which are due for a test."""

import datetime as dt
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from tracker.analysis.estimate.fit import Fit
from tracker.analysis.estimate.record import Record
from tracker.analysis.evidence import COUNT_COLUMNS, of_lots, under_terms
from tracker.analysis.scope import Scope
from tracker.analysis.verdicts import Judge, Targets, is_plainly_poor
from tracker.model.beta import updated
from tracker.model.events import Settings
from tracker.model.fold import Fold
from tracker.model.groups import sums
from tracker.model.table import Index, Table, is_present, objects
from tracker.model.terms import TermOptions, Terms
from tracker.result import Result

BY_NEED = ("reject", "retest", "undecided", "untested", "accept", None)
_LOTS_AT_ONCE = 1000  # enough to keep NumPy busy, and few enough to stay in the processor's cache
_UNPUBLISHED = ("need", "margin")
_DUE_COLUMNS = (
    *("lot", "last_test", "mean", "low", "high", "verdict", "due", "reason", "probability"),
    *("basis", "on", "target", "mark", "latest_successes", "latest_trials", "misdated"),
    *("plainly_poor", "unit"),
)


@dataclass(frozen=True)
class Collection:
    """Some lots of a ledger. In both tables a lot's number is its place in `names`."""

    ledger: str
    names: Sequence[str]
    terms: Sequence[Terms]
    batches: Table  # finished, inside the window and as the terms count them, by lot
    open_trays: Table
    scope: Scope
    confidence: float

    @classmethod
    def of(
        cls,
        ledger: str,
        fold: Fold,
        lots: Sequence[Settings],
        given: TermOptions,
        scope: Scope,
        confidence: float,
    ) -> "Collection":
        """With whichever terms are `given` in place of each lot's own."""
        changed = cache(lambda stored: Terms.from_stored(stored).changed(given))
        numbers, terms = [lot.number for lot in lots], [changed(lot.terms.stored) for lot in lots]
        finished = under_terms(of_lots(fold.finished, numbers), terms).only(*COUNT_COLUMNS)
        batches = scope.window(finished.sorted_by("lot"))
        open_trays = of_lots(fold.open_trays, numbers)
        names = [lot.name for lot in lots]
        return cls(ledger, names, terms, batches, open_trays, scope, confidence)


@dataclass(frozen=True)
class Overview(Result):
    rows_field = "lots"

    lots: Table  # in order of need, and then of severity
    collection: Collection = field(repr=False)


@dataclass(frozen=True)
class WorkList(Result):
    rows_field = "lots"

    lots: Table  # the earliest due first
    by: dt.date = field(repr=False)
    undated: int = field(repr=False)  # lots that cannot be due, since they have no dated test
    misdated: list[str] = field(repr=False)
    collection: Collection = field(repr=False)


def overview(collection: Collection) -> Overview:
    lots = _standings(collection).sorted_by("need", "margin")
    return Overview(lots.only(*(c for c in lots.columns if c not in _UNPUBLISHED)), collection)


def work_list(collection: Collection, by: dt.date) -> WorkList:
    """Here a lot with no target is judged against its mark."""
    lots = _standings(collection)
    due = lots.with_columns(verdict=lots["against_mark"]).take(lots["due"] <= np.datetime64(by))
    undated = int((~is_present(lots["due"])).sum())
    misdated = lots["lot"][lots["misdated"] > 0].tolist()
    due = due.sorted_by("due", "margin").only(*_DUE_COLUMNS)
    return WorkList(due, by, undated, misdated, collection)


def _standings(collection: Collection) -> Table:
    size, by_lot = len(collection.names), Index(collection.batches, by="lot")

    def block(first: int) -> Table:
        end = first + _LOTS_AT_ONCE
        own = by_lot.between(first, end)
        own = own.with_columns(lot=own["lot"] - first)
        return _block(own, collection.terms[first:end], collection.scope, collection.confidence)

    # Nearly all of the time is spent inside NumPy and scipy, where threads do run side by side.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as threads:
        blocks = list(threads.map(block, range(0, size or 1, _LOTS_AT_ONCE)))
    open_trays = np.bincount(collection.open_trays["lot"], minlength=size)
    return Table(
        lot=objects(collection.names), **Table.joined(*blocks).columns, open_trays=open_trays
    )


def _block(batches: Table, terms: Sequence[Terms], scope: Scope, confidence: float) -> Table:
    size, is_misdated = len(terms), scope.is_misdated(batches)
    record = Record(batches.take(~is_misdated), size)
    fit, newest = Fit(record, terms, scope.pooled), record.tests.newest
    days, targets = scope.days(newest.date), Targets.of([each.target for each in terms])
    judge = Judge(fit, targets.or_marks(record.tests.first.rate), confidence)
    rates, found, has_target = fit.on(days), judge.verdicts(days), is_present(targets.rate)
    low, high = rates.interval(scope.level)
    verdict = np.where(has_target, found.verdict, objects([None]))
    # With no target there is no verdict, but a lot that fails its mark is in just as much need.
    need = np.where(found.verdict == "reject", found.verdict, verdict)
    successes, trials = (sums(batches[c], batches["lot"], size) for c in ("successes", "trials"))
    alpha, beta = updated(*fit.prior, successes, trials)
    spelled = {target: target and str(target) for target in {each.target for each in terms}}
    return Table(
        batches=np.bincount(batches["lot"], minlength=size),
        successes=successes,
        trials=trials,
        alpha=alpha,
        beta=beta,
        mean=rates.mean,
        low=low,
        high=high,
        target=objects([spelled[each.target] for each in terms]),
        verdict=verdict,
        probability=np.where(has_target, found.probability, np.nan),
        batches_disagree=record.agreement.differ,
        disagreement=record.agreement.kind,
        latest_date=newest.date,
        latest_successes=newest.successes,
        latest_trials=newest.trials,
        last_test=newest.date,
        due=judge.due(),
        reason=found.reason,
        basis=fit.basis(days),
        on=days,
        mark=np.where(has_target | (newest.trials > 0), judge.targets.rate, np.nan),
        misdated=sums(is_misdated, batches["lot"], size),
        unit=objects([each.units for each in terms]),
        against_mark=found.verdict,
        plainly_poor=~has_target & fit.is_seed & is_plainly_poor(newest.rate, high),
        need=np.array([BY_NEED.index(each) for each in need], int),
        margin=judge.targets.margin(rates.mean),
    )
