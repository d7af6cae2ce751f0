"""The two guards on pooling: old tests are left out, and the batches must agree."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tracker.analysis import agreement, windows
from tracker.analysis.evidence import Evidence, Scope
from tracker.model.beta import Beta
from tracker.model.table import Array, Row, Table, firsts, is_present, lasts, repeated, sums

EVERY_BATCH = "every batch"


def totals(batches: Table, size: int) -> Table:
    lot = batches["lot"]
    return Table(
        lot=np.arange(size),
        batches=np.bincount(lot, minlength=size),
        successes=sums(batches["successes"], lot, size),
        trials=sums(batches["trials"], lot, size),
    )


@dataclass(frozen=True)
class Footing:
    """The counts on which decisions about some lots stand."""

    everything: Table  # a row for each lot, with `left_out` and `disagreement`
    bases: Table  # each lot's pooled row first; then the others of lots that disagree

    @classmethod
    def of(cls, batches: Table, size: int, scope: Scope) -> "Footing":
        batches = batches.only("lot", "successes", "trials", "date")
        everything = totals(batches, size)
        if not (scope.pooled or scope.since or scope.last):
            batches = windows.recent(batches)
        pooled = totals(batches, size).with_columns(basis=repeated("pooled", size))
        disagreement = agreement.disagreements(batches, everything["batches"])
        left_out = everything["batches"] - pooled["batches"]
        unlike = batches.take(is_present(disagreement)[batches["lot"]] & (not scope.pooled))
        return cls(
            everything.with_columns(left_out=left_out, disagreement=disagreement),
            Table.joined(pooled, *_other_bases(unlike, size)),
        )

    @classmethod
    def of_lot(cls, evidence: Evidence) -> "Footing":
        return cls.of(evidence.batches, 1, evidence.scope)

    @property
    def left_out(self) -> int:
        return int(self.everything["left_out"].sum())

    @property
    def disagreement(self) -> str | None:
        found: str | None = self.everything["disagreement"][0]
        return found

    def posteriors(self, prior: Beta) -> dict[str, Beta]:
        return {row["basis"]: prior.after(row["successes"], row["trials"]) for row in self.bases}


def doubts(batches: Table, footing: Footing) -> Array:
    """Each lot's disagreement: among its recent batches, or else between those and older ones."""
    lots = footing.everything
    aged = batches.take(lots["left_out"][batches["lot"]] > 0)
    over_the_years = agreement.disagreements(aged, lots["batches"])
    return np.where(is_present(lots["disagreement"]), lots["disagreement"], over_the_years)


def _other_bases(batches: Table, size: int) -> list[Table]:
    """The latest batches; or, with only one date or none, the lowest and the highest batch."""
    latest = totals(windows.latest(batches), size)
    dated = np.bincount(batches["lot"][is_present(batches["date"])], minlength=size)
    several_dates = dated > latest["batches"]
    others = batches.take(~several_dates[batches["lot"]])
    others = others.take(np.lexsort((others["successes"] / others["trials"], others["lot"])))
    others = others.with_columns(batches=np.ones(len(others), np.int64))
    starts = firsts(others["lot"])
    found = {
        "latest": latest.take(several_dates),
        "lowest batch": others.take(starts),
        "highest batch": others.take(lasts(starts)),
    }
    return [rows.with_columns(basis=repeated(basis, len(rows))) for basis, rows in found.items()]


def guarded(answers: dict[str, Row], pooled: Row | None) -> Row:
    """A result's fields: the one answer, or else nulls beside an answer for each basis."""
    first, *others = answers.values()
    return {
        **(dict.fromkeys(first) if others else first),
        "answers": [{"basis": basis, **row} for basis, row in answers.items() if others],
        "pooled": pooled and {"basis": EVERY_BATCH, **pooled},
    }


def answered(evidence: Evidence, footing: Footing, answer: Callable[[Beta], Row]) -> Row:
    posteriors = footing.posteriors(evidence.prior)
    pooled = answer(evidence.posterior) if footing.left_out else None
    return guarded({basis: answer(each) for basis, each in posteriors.items()}, pooled)
